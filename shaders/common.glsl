// Put before every other shader. Colours are sRGB unless they are called linear.
#version 330 core

uniform mat4 world_to_clip;
uniform vec3 eye;
uniform vec3 to_light;

// As render_solid.
struct Solid {
    vec3 center;
    vec3 axes[3];
    vec3 half_size;
    float radius;
};

const float PI = 3.14159265;

// The corners of a square from -1 to 1, in the order of a triangle strip.
vec2 square_corner(int vertex) {
    return vec2(vertex & 1, vertex >> 1) * 2.0 - 1.0;
}

// The share of a pixel that is covered by lines one pixel wide at whole values of p. `pixel` is
// the size of a pixel in units of p. Lines fade before they crowd.
float grid_lines(vec2 p, vec2 pixel) {
    vec2 cover = 1.0 - min(abs(fract(p + 0.5) - 0.5) / pixel, 1.0);
    cover *= 1.0 - smoothstep(0.05, 0.25, pixel);
    return max(cover.x, cover.y);
}

// 0 or 1 by the sign of the product of three waves, blended where one crosses zero within this
// pixel. `pixel` is how much each changes across it.
float checker(vec3 wave, vec3 pixel) {
    vec3 signs = clamp(2.0 * wave / max(pixel, 1e-20), -1.0, 1.0);
    return 0.5 + 0.5 * signs.x * signs.y * signs.z;
}

vec3 collider_color(float tone) {
    return mix(vec3(0.47, 0.62, 0.62), vec3(0.66, 0.78, 0.76), tone);
}

// A surface under ambient light, the key light and a lamp at the eye. The normal faces the eye.
vec3 shade(vec3 color, float gloss, vec3 position, vec3 normal) {
    vec3 to_eye = normalize(eye - position);
    float facing = max(dot(normal, to_eye), 0.0);
    float ambient = 0.34 - 0.06 * normal.y; // the bright ground lights what faces down
    float key = 0.56 * pow(max(dot(normal, to_light) + 0.35, 0.0) / 1.35, 1.5);
    float lamp = 0.3 * facing;
    float highlight = gloss * pow(max(dot(normal, normalize(to_light + to_eye)), 0.0), 40.0);
    vec3 linear = color * color * (ambient + key + lamp) + highlight;
    return sqrt(linear); // gamma 2 stands in for sRGB
}
