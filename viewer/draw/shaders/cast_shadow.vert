// Projects an instance onto the ground, whose height is in the instance's last texel. Vertices
// whose third texture coordinate is 1 form the contact shadow directly below the instance.

uniform samplerBuffer instances;
uniform int texels_each;

out vec3 sunny;
out vec3 shady;
out vec3 shadow_place;

void main() {
  int first = gl_InstanceID * texels_each;
  int bone = first + int(gl_MultiTexCoord0.x);
  mat3x4 rows = mat3x4(texelFetch(instances, bone), texelFetch(instances, bone + 1), texelFetch(instances, bone + 2));
  vec3 point = gl_Vertex * rows;
  float ground = texelFetch(instances, first + texels_each - 1).x;

  float is_underfoot = gl_MultiTexCoord0.z;
  point = mix(along_the_sunbeam(point, ground), vec3(point.xy, ground + 0.02), is_underfoot);
  shadow_place = place_in_shadow_map(point, vec3(0.0, 0.0, 1.0));
  gl_Position = gl_ModelViewProjectionMatrix * vec4(point, 1.0);

  // The framebuffer's colour is multiplied by these outputs.
  shady = vec3(1.0 - 0.13 * is_underfoot);
  sunny = min(left_in_a_shadow(), shady);
}
