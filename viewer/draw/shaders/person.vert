// Draws a nearby person as an animated mesh. Each instance has a run of texels. A vertex's texture
// coordinates are two offsets into that run: that of its bone's matrix, and that of its colour.

out vec3 sunlit_colour;
out vec3 shadow_colour;
out vec3 shadow_coord;

void main() {
  int first = gl_InstanceID * texels_per_instance;
  int bone = first + int(gl_MultiTexCoord0.x);
  mat3x4 rows = instance_matrix(bone);
  vec3 point = gl_Vertex * rows;
  vec3 normal = normalize(vec4(gl_Normal, 0.0) * rows + vec3(0.0, 0.0, 1e-6));

  gl_Position = gl_ModelViewProjectionMatrix * vec4(point, 1.0);
  shadow_coord = shadow_coord_of(point, vec3(0.0, 0.0, 0.5));

  vec3 colour = gl_Color.rgb * texelFetch(instance_texels, first + int(gl_MultiTexCoord0.y)).rgb;
  // Street lamps are not drawn, but at night their light is added to people.
  vec3 ambient = ambient_light(normal) * 1.1 + night_factor * vec3(0.16, 0.13, 0.08);
  shadow_colour = with_haze(lit(colour, ambient), gl_Position.w);
  sunlit_colour = with_haze(lit(colour, ambient + direct_light(normal)), gl_Position.w);
}
