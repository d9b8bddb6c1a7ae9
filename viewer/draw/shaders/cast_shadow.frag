// What is there already is multiplied by this.

in vec3 shadow_place;
flat in float is_underfoot;

void main() {
  vec3 lost = sunlight * sun.z * texture(shadow_map, shadow_place);
  gl_FragColor = vec4(min(sqrt(skylight / (skylight + lost)), 1.0 - 0.13 * is_underfoot), 1.0);
}
