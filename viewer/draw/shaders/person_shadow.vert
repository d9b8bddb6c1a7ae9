// Draws a person's shadow by projecting their mesh onto the ground, whose height is in the
// instance's last texel. Vertices whose third texture coordinate is 1 form a dark disc directly
// below the person.

out vec3 sunlit_colour;
out vec3 shadow_colour;
out vec3 shadow_coord;

void main() {
  int first = gl_InstanceID * texels_per_instance;
  int bone = first + int(gl_MultiTexCoord0.x);
  mat3x4 rows = instance_matrix(bone);
  vec3 point = gl_Vertex * rows;
  float ground = texelFetch(instance_texels, first + texels_per_instance - 1).x;

  float is_contact_shadow = gl_MultiTexCoord0.z;
  point = mix(shadow_on_ground(point, ground), vec3(point.xy, ground + 0.02), is_contact_shadow);
  shadow_coord = shadow_coord_of(point, vec3(0.0, 0.0, 1.0));
  gl_Position = gl_ModelViewProjectionMatrix * vec4(point, 1.0);

  // The framebuffer's colour is multiplied by these outputs.
  shadow_colour = vec3(1.0 - 0.13 * is_contact_shadow);
  sunlit_colour = min(shadow_factor(), shadow_colour);
}
