// Draws overlays. Vertices are moved slightly towards the eye, to avoid z-fighting with the ground.

out vec4 colour;
out vec2 uv;

void main() {
  colour = gl_Color;
  uv = gl_MultiTexCoord0.xy;
  gl_ClipDistance[0] = cut_height - gl_Vertex.z;
  gl_Position = gl_ModelViewProjectionMatrix * vec4(mix(gl_Vertex.xyz, eye, 0.004), 1.0);
}
