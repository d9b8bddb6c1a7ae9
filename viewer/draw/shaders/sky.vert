// The vertices are the corners of the screen.

out vec3 view;

void main() {
  vec3 in_camera = vec3(gl_Vertex.x / gl_ProjectionMatrix[0][0], gl_Vertex.y / gl_ProjectionMatrix[1][1], -1.0);
  view = in_camera * mat3(gl_ModelViewMatrix);
  gl_Position = vec4(gl_Vertex.xy, 1.0, 1.0);
}
