// Each instance has a run of texels. A vertex names the one where its bone's three rows start, and
// the one with its colour.

uniform samplerBuffer instances;
uniform int texels_each;

out vec4 colour;
out vec3 ambient;
out vec3 direct;
out vec3 shadow_place;

void main() {
  int first = gl_InstanceID * texels_each;
  int bone = first + int(gl_MultiTexCoord0.x);
  mat3x4 rows = mat3x4(texelFetch(instances, bone), texelFetch(instances, bone + 1), texelFetch(instances, bone + 2));
  vec3 point = gl_Vertex * rows;
  vec3 normal = normalize(vec4(gl_Normal, 0.0) * rows + vec3(0.0, 0.0, 1e-6));

  colour = gl_Color * texelFetch(instances, first + int(gl_MultiTexCoord0.y));
  // Street lamps are not drawn, but people are seen by them.
  ambient = from_the_sky(normal) * 1.15 + night * vec3(0.16, 0.13, 0.08);
  direct = from_the_sun(normal);
  shadow_place = place_in_shadow_map(point, vec3(0.0, 0.0, 0.5));
  gl_Position = gl_ModelViewProjectionMatrix * vec4(point, 1.0);
}
