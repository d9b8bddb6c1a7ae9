// Draws a part of an object. The instance's texels are three matrix rows, a colour, and then the
// texture's scroll and the glow. The texture coordinates are ordinary UVs.
uniform samplerBuffer instances;
uniform int texels_each;

out vec3 sunny;
out vec3 shady;
out vec3 shadow_place;
out vec2 place;
flat out float opacity;

void main() {
  int first = gl_InstanceID * texels_each;
  mat3x4 rows = mat3x4(texelFetch(instances, first), texelFetch(instances, first + 1), texelFetch(instances, first + 2));
  vec4 paint = texelFetch(instances, first + 3);
  vec4 finish = texelFetch(instances, first + 4);
  vec3 point = gl_Vertex * rows;
  // Dividing by the squared scale keeps normals correct under non-uniform scaling.
  vec3 stretch = rows[0].xyz * rows[0].xyz + rows[1].xyz * rows[1].xyz + rows[2].xyz * rows[2].xyz;
  vec3 normal = normalize(vec4(gl_Normal / max(stretch, 1e-8), 0.0) * rows + vec3(0.0, 0.0, 1e-6));

  gl_Position = gl_ModelViewProjectionMatrix * vec4(point, 1.0);
  gl_ClipDistance[0] = cut_height - point.z;
  shadow_place = place_in_shadow_map(point, normal);
  place = gl_MultiTexCoord0.xy - finish.xy;
  opacity = paint.a;

  vec3 colour = gl_Color.rgb * paint.rgb;
  vec3 ambient = from_the_sky(normal) * 1.1 + night * vec3(0.16, 0.13, 0.08);
  shady = through_the_air(mix(lit(colour, ambient), colour, finish.z), gl_Position.w);
  sunny = through_the_air(mix(lit(colour, ambient + from_the_sun(normal)), colour, finish.z), gl_Position.w);
}
