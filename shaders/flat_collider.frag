// A collider in the plane, with an outline. It has quadrants in alternate tones, or stripes.
in vec3 position;

uniform Solid solid;
uniform bool is_plane;
uniform float pixel;   // its size in the world
uniform float outline; // pixels
uniform float grid_spacing;

out vec4 fragment;

const vec3 INK = vec3(0.17, 0.20, 0.24);

float signed_distance(vec2 local) {
    if (is_plane) return local.y;
    vec2 past = abs(local) - solid.half_size.xy;
    return length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - solid.radius;
}

void main() {
    vec2 local = (position - solid.center).xy * mat2(solid.axes[0].xy, solid.axes[1].xy);
    vec3 wave = is_plane ? vec3(sin(2.0 * PI * (local.x - local.y) / grid_spacing), 1, 1)
                         : vec3(local, 1);
    float outside = signed_distance(local) / pixel;
    vec3 color = mix(collider_color(checker(wave, fwidth(wave))), INK,
                     clamp(0.5 + outside + outline, 0.0, 1.0));
    fragment = vec4(color, clamp(0.5 - outside, 0.0, 1.0));
}
