// Cloth, dyed or printed. Its checks show how it stretches and shears.
in vec3 position;
in vec3 normal;
in float strain;
in vec2 uv;      // periods of the pattern, or widths of the image
in vec3 on_seam; // for each edge of the triangle that is a seam: 1 on it, and 0 at the far corner

uniform int pattern;        // as render_pattern
uniform float strain_range; // or 0 to show the pattern
uniform bool shows_fit;
uniform vec3 strain_stops[5];
uniform float seam_width; // pixels

uniform vec3 front_dye, back_dye;
uniform bool is_solid, has_image;
uniform sampler2D image; // as render_image
uniform float image_aspect;

out vec4 fragment;

const int WEAVE = 0, CHECKER = 1;
const float THREADS = 16.0; // in a period
const vec3 UNDYED = vec3(0.99, 0.96, 0.90);
const float SEAM_SHADE = 0.5;

// The integral of a square wave that is 1 over the first half of each unit.
vec2 stripe_integral(vec2 p) {
    return 0.5 * floor(p) + min(fract(p), 0.5);
}

// That wave, averaged over a pixel of this size.
vec2 stripes(vec2 p, vec2 pixel) {
    return (stripe_integral(p + 0.5 * pixel) - stripe_integral(p - 0.5 * pixel)) / pixel;
}

// Gingham: warp and weft are each dyed in stripes, and take turns on top. The threads fade to their
// mean before they are small enough to shimmer.
vec3 weave(vec3 dye, vec2 dyed, vec2 pixel) {
    float detail = 1.0 - smoothstep(0.15, 0.4, THREADS * max(pixel.x, pixel.y));
    vec2 wave = sin(PI * THREADS * uv);
    float crossing = wave.x * wave.y;
    float warp_on_top = 0.5 + 0.5 * detail * clamp(1.5 * crossing, -0.8, 0.8);
    float relief = 1.0 + 0.16 * detail * (abs(crossing) - 0.4);
    return relief * mix(UNDYED, dye, mix(dyed.y, dyed.x, warp_on_top));
}

// As style_strain_color.
vec3 strain_color(float share) {
    float place = shows_fit ? 4.0 * sqrt(max(share, 0.0)) : 2.0 * (share + 1.0);
    vec3 color = strain_stops[0];
    for (int i = 1; i < 5; i++)
        color = mix(color, strain_stops[i], clamp(place - float(i - 1), 0.0, 1.0));
    return color;
}

vec3 surface_color() {
    vec2 pixel = max(1.25 * fwidth(uv), 1e-3);
    vec2 dyed = stripes(uv, pixel);
    vec3 dye = gl_FrontFacing ? front_dye : back_dye;
    if (strain_range > 0.0) return strain_color(strain / strain_range);
    if (has_image) {
        vec4 print = texture(image, vec2(uv.x, -image_aspect * uv.y));
        return print.rgb + (1.0 - print.a) * dye;
    }
    if (pattern == WEAVE) return weave(dye, is_solid ? vec2(1.0) : dyed, pixel);
    if (pattern == CHECKER) return mix(dye, UNDYED, dyed.x + dyed.y - 2.0 * dyed.x * dyed.y);
    return is_solid ? dye : mix(dye, UNDYED, 0.22);
}

// The share of this pixel that the line of a seam covers. Each side draws its half.
float seam_cover() {
    vec3 across = dFdx(on_seam), up = dFdy(on_seam);
    vec3 pixels = (1.0 - on_seam) / max(sqrt(across * across + up * up), 1e-9);
    return clamp(0.5 * seam_width + 0.5 - min(pixels.x, min(pixels.y, pixels.z)), 0.0, 1.0);
}

void main() {
    // Where the normals of a crease cancel, the triangle's own is left.
    vec3 facet = cross(dFdx(position), dFdy(position));
    facet /= max(length(facet), 1e-30);
    vec3 outward = normalize((gl_FrontFacing ? normal : -normal) + 0.01 * facet);
    vec3 color = surface_color() * mix(1.0, SEAM_SHADE, seam_cover());
    fragment = vec4(shade(color, 0.015, 0.22, position, outward), 1.0);
    if (any(isnan(fragment))) discard; // of a cloth that has blown up, and would black out the rest
}
