in vec3 sunlit_colour;
in vec3 shadow_colour;
in vec3 shadow_coord;
flat in float opacity;

void main() {
  gl_FragColor = vec4(mix(shadow_colour, sunlit_colour, texture(shadow_map, shadow_coord)), opacity);
}
