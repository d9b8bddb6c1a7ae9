in vec3 sunny;
in vec3 shady;
in vec3 shadow_place;
flat in float opacity;

void main() {
  gl_FragColor = vec4(mix(shady, sunny, texture(shadow_map, shadow_place)), opacity);
}
