// A rounded box: a cube blown up into a sphere, cut into octants and drawn apart. An instance is
// one row of cells on one face. The middle row and column are the flat parts.
uniform Solid solid;
uniform int arc_cells; // from the flat part to the edge of a face

out vec3 position;
out vec3 normal;
out vec3 local;

void main() {
    int cells = 2 * arc_cells + 1;
    int face = gl_InstanceID / cells;
    ivec2 node = ivec2(gl_InstanceID % cells + gl_VertexID % 2, gl_VertexID / 2);
    ivec2 past_middle = ivec2(greaterThan(node, ivec2(arc_cells)));
    vec2 slope = tan(0.25 * PI * vec2(node - arc_cells - past_middle) / float(arc_cells));

    float side = face < 3 ? 1.0 : -1.0;
    mat3 face_axes = mat3(0.0);
    for (int k = 0; k < 3; k++) face_axes[k][(face + k) % 3] = k == 2 ? 1.0 : side;
    vec3 outward = normalize(face_axes * vec3(1.0, slope));
    vec3 octant = face_axes * vec3(1.0, vec2(2 * past_middle - 1));

    mat3 axes = mat3(solid.axes[0], solid.axes[1], solid.axes[2]);
    local = octant * solid.half_size + solid.radius * outward;
    normal = axes * outward;
    position = solid.center + axes * local;
    gl_Position = world_to_clip * vec4(position, 1.0);
}
