uniform sampler2D picture;

in vec3 sunny;
in vec3 shady;
in vec3 shadow_place;
in vec2 place;
flat in float opacity;

void main() {
  vec3 light = mix(shady, sunny, texture(shadow_map, shadow_place));
  gl_FragColor = vec4(light * texture(picture, place).rgb, opacity);
}
