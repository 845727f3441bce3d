// The rectangle around `center` whose half sides are `axes`.
uniform vec3 center;
uniform vec3 axes[2];

out vec2 corner; // -1 to 1
out vec3 position;

void main() {
    corner = square_corner(gl_VertexID);
    position = center + corner.x * axes[0] + corner.y * axes[1];
    gl_Position = world_to_clip * vec4(position, 1.0);
}
