// Draws the shadow of an object's part by projecting the part onto the ground. The ground's height
// is the w of the instance's last texel.

out vec3 sunlit_colour;
out vec3 shadow_colour;
out vec3 shadow_coord;

void main() {
  int first = gl_InstanceID * texels_per_instance;
  mat3x4 rows = instance_matrix(first);
  vec3 point = shadow_on_ground(gl_Vertex * rows, texelFetch(instance_texels, first + texels_per_instance - 1).w);
  shadow_coord = shadow_coord_of(point, vec3(0.0, 0.0, 1.0));
  gl_Position = gl_ModelViewProjectionMatrix * vec4(point, 1.0);
  gl_ClipDistance[0] = cut_height - point.z;

  // The framebuffer's colour is multiplied by these outputs.
  shadow_colour = vec3(1.0);
  sunlit_colour = shadow_factor();
}
