in vec4 colour;
in vec3 ambient;
in vec3 direct;
in vec3 shadow_place;

void main() {
  vec3 light = ambient + direct * texture(shadow_map, shadow_place);
  gl_FragColor = vec4(through_the_air(lit(colour.rgb, light), 1.0 / gl_FragCoord.w), 1.0);
}
