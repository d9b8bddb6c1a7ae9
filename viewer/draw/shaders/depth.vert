// Draws the shadow map, which needs only depths.

void main() {
  gl_ClipDistance[0] = cut_height - gl_Vertex.z;
  gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;
}
