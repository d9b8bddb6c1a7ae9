// Projects a part onto the ground, whose height is the w of the instance's last texel.

uniform samplerBuffer instances;
uniform int texels_each;

out vec3 sunny;
out vec3 shady;
out vec3 shadow_place;

void main() {
  int first = gl_InstanceID * texels_each;
  mat3x4 rows = mat3x4(texelFetch(instances, first), texelFetch(instances, first + 1), texelFetch(instances, first + 2));
  vec3 point = along_the_sunbeam(gl_Vertex * rows, texelFetch(instances, first + texels_each - 1).w);
  shadow_place = place_in_shadow_map(point, vec3(0.0, 0.0, 1.0));
  gl_Position = gl_ModelViewProjectionMatrix * vec4(point, 1.0);
  gl_ClipDistance[0] = cut_height - point.z;

  // The framebuffer's colour is multiplied by these outputs.
  shady = vec3(1.0);
  sunny = left_in_a_shadow();
}
