// A pool of light with a grid and a soft shadow, which fades into the background.
in vec2 corner;
in vec3 position;

uniform float grid_spacing;
uniform sampler2D shadow; // alpha: what is covered, as the light sees the ground

out vec4 fragment;

const vec3 LIT = vec3(0.975, 0.970, 0.960);
const vec3 SHADED = vec3(0.36, 0.40, 0.50);
const float BLUR_LEVEL = 2.0;

// Four bilinear taps round off the texels of the blurred level.
float shadow_cover(vec2 uv) {
    vec2 half_texel = 0.5 * exp2(BLUR_LEVEL) / vec2(textureSize(shadow, 0));
    float sum = 0.0;
    for (int i = 0; i < 4; i++)
        sum += textureLod(shadow, uv + square_corner(i) * half_texel, BLUR_LEVEL).a;
    return 0.25 * sum;
}

void main() {
    vec2 cell = position.xz / grid_spacing;
    float dark = 0.13 * grid_lines(cell, fwidth(cell)) + 0.4 * shadow_cover(0.5 * corner + 0.5);
    fragment = vec4(mix(LIT, SHADED, dark), 1.0 - smoothstep(0.25, 1.0, length(corner)));
}
