in vec2 offset;
flat in vec2 shape;
flat in vec4 color;

out vec4 fragment;

void main() {
    float outside = length(vec2(max(abs(offset.x) - shape.x, 0.0), offset.y)) - shape.y;
    fragment = vec4(color.rgb, color.a * clamp(0.5 - outside, 0.0, 1.0));
}
