// Squared paper, over the part of the plane that the walls leave open.
in vec3 position;

uniform float grid_spacing;

out vec4 fragment;

const vec3 PAPER = vec3(0.985, 0.980, 0.970);
const vec3 RULING = vec3(0.920, 0.925, 0.930);

void main() {
    vec2 cell = position.xy / grid_spacing;
    fragment = vec4(mix(PAPER, RULING, grid_lines(cell, fwidth(cell))), 1.0);
}
