// One corner of a triangle. Corners have UVs of their own and share their particle's place.
layout(location = 0) in int particle;
layout(location = 1) in vec2 corner_uv;

uniform samplerBuffer surface; // two texels a particle: position, normal

out vec3 position;
out vec3 normal;
out vec2 uv;

void main() {
    position = texelFetch(surface, 2 * particle).xyz;
    normal = texelFetch(surface, 2 * particle + 1).xyz;
    uv = corner_uv;
    gl_Position = world_to_clip * vec4(position, 1.0);
}
