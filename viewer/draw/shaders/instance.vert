// Each instance has a run of texels. A vertex's texture coordinates are two offsets into that run:
// the first of its bone's three matrix rows, and its colour.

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
  vec3 normal = normalize(vec4(gl_Normal, 0.0) * rows + vec3(0.0, 0.0, 1e-6));

  gl_Position = gl_ModelViewProjectionMatrix * vec4(point, 1.0);
  shadow_place = place_in_shadow_map(point, vec3(0.0, 0.0, 0.5));

  vec3 colour = gl_Color.rgb * texelFetch(instances, first + int(gl_MultiTexCoord0.y)).rgb;
  // Street lamps are not drawn, but at night their light is added to people.
  vec3 ambient = from_the_sky(normal) * 1.1 + night * vec3(0.16, 0.13, 0.08);
  shady = through_the_air(lit(colour, ambient), gl_Position.w);
  sunny = through_the_air(lit(colour, ambient + from_the_sun(normal)), gl_Position.w);
}
