// A capsule in the plane: a rectangle around it, with a pixel to spare for a smooth edge.
layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
layout(location = 2) in float radius;
layout(location = 3) in vec4 capsule_color;

uniform float pixel; // its size in the world

out vec2 offset;     // pixels from the middle, along and across
flat out vec2 shape; // half the length and the radius, in pixels
flat out vec4 color;

void main() {
    float half_length = 0.5 * distance(from.xy, to.xy);
    vec2 along = half_length > 0.0 ? normalize(to.xy - from.xy) : vec2(1, 0);
    vec2 corner = square_corner(gl_VertexID) * (vec2(half_length, 0.0) + radius + pixel);
    vec2 position = 0.5 * (from.xy + to.xy) + mat2(along, -along.y, along.x) * corner;

    offset = corner / pixel;
    shape = vec2(half_length, radius) / pixel;
    color = capsule_color;
    gl_Position = world_to_clip * vec4(position, 0.0, 1.0);
}
