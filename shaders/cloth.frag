// Gingham, dyed differently on each side. Its checks show how the cloth stretches and shears.
in vec3 position;
in vec3 normal;
in vec2 uv;

out vec4 fragment;

const float STRIPES = 12.5; // across a unit of UV; the half puts a dyed stripe on both edges
const vec3 UNDYED = vec3(0.99, 0.96, 0.90);
const vec3 FRONT_DYE = vec3(0.80, 0.17, 0.15);
const vec3 BACK_DYE = vec3(0.11, 0.31, 0.60);

// The integral of a square wave that is 1 over the first half of each unit.
vec2 stripe_integral(vec2 p) {
    return 0.5 * floor(p) + min(fract(p), 0.5);
}

// That wave, averaged over this pixel.
vec2 stripes(vec2 p) {
    vec2 pixel = max(fwidth(p), 1e-3);
    return (stripe_integral(p + 0.5 * pixel) - stripe_integral(p - 0.5 * pixel)) / pixel;
}

void main() {
    vec2 dyed = stripes(uv * STRIPES);
    vec3 dye = gl_FrontFacing ? FRONT_DYE : BACK_DYE;
    vec3 color = mix(UNDYED, dye, 0.55 * (dyed.x + dyed.y) - 0.1 * dyed.x * dyed.y);
    vec3 outward = normalize(gl_FrontFacing ? normal : -normal);
    fragment = vec4(shade(color, 0.02, position, outward), 1.0);
}
