// The vertices are directions from the eye.

out vec3 sunny;

void main() {
  gl_Position = (gl_ModelViewProjectionMatrix * vec4(gl_Vertex.xyz, 0.0));
  gl_Position.z = 0.0;  // The depth range puts the sky behind everything.
  float lowness = pow(1.0 - max(gl_Vertex.z, 0.0), 3.0);
  float glow = pow(max(dot(gl_Vertex.xyz, sun), 0.0), 8.0);
  sunny = mix(zenith, horizon, lowness) + 0.4 * sunlight * glow * (1.0 - lowness);
}
