uniform sampler2D colour_map;

in vec3 sunlit_colour;
in vec3 shadow_colour;
in vec3 shadow_coord;
in vec2 uv;
flat in float opacity;

void main() {
  vec3 light = mix(shadow_colour, sunlit_colour, texture(shadow_map, shadow_coord));
  gl_FragColor = vec4(light * texture(colour_map, uv).rgb, opacity);
}
