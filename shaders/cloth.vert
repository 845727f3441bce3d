layout(location = 0) in int particle;
layout(location = 1) in vec2 vertex_uv; // the place in the pattern
layout(location = 2) in int seams;      // as in snapshot_corner

out vec3 position;
out vec3 normal;
out float strain;
out vec2 uv;
out vec3 on_seam;

void main() {
    position = particle_position(particle);
    normal = particle_normal(particle);
    strain = particle_strain(particle);
    uv = vertex_uv;
    on_seam = vec3((ivec3(seams) >> ivec3(0, 1, 2)) & 1);
    gl_Position = world_to_clip * vec4(position, 1.0);
}
