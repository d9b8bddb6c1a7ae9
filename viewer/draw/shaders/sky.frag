in vec3 view;

void main() {
  vec3 direction = normalize(view);
  float lowness = 1.0 - max(direction.z, 0.0);
  float glow = max(dot(direction, sun), 0.0);
  glow *= glow * glow * glow;
  vec3 sky = mix(zenith, horizon, lowness * lowness * lowness);
  gl_FragColor = vec4(sky + 0.4 * sunlight * glow * glow * (1.0 - lowness * lowness * lowness * lowness), 1.0);
}
