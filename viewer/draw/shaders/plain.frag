in vec3 sunny;
in vec3 shady;
in vec3 shadow_place;

void main() {
  gl_FragColor = vec4(mix(shady, sunny, texture(shadow_map, shadow_place)), 1.0);
}
