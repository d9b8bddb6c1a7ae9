// Draws the user interface. The vertices are in pixels from the top left corner.

uniform vec2 screen_size;

out vec4 colour;
out vec2 uv;

void main() {
  colour = gl_Color;
  uv = gl_MultiTexCoord0.xy;
  gl_Position = vec4((gl_Vertex.xy / screen_size - 0.5) * vec2(2.0, -2.0), 0.0, 1.0);
}
