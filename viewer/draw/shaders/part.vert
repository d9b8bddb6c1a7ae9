// Draws a part of an object. The instance's texels are three matrix rows, a colour, and `material`:
// the texture's scroll in xy, and in z whether the part glows. The texture coordinates are ordinary
// UVs.

out vec3 sunlit_colour;
out vec3 shadow_colour;
out vec3 shadow_coord;
out vec2 uv;
flat out float opacity;

void main() {
  int first = gl_InstanceID * texels_per_instance;
  mat3x4 rows = instance_matrix(first);
  vec4 paint = texelFetch(instance_texels, first + 3);
  vec4 material = texelFetch(instance_texels, first + 4);
  vec3 point = gl_Vertex * rows;
  // Dividing by the squared scale keeps normals correct under non-uniform scaling.
  vec3 scale_squared = rows[0].xyz * rows[0].xyz + rows[1].xyz * rows[1].xyz + rows[2].xyz * rows[2].xyz;
  vec3 normal = normalize(vec4(gl_Normal / max(scale_squared, 1e-8), 0.0) * rows + vec3(0.0, 0.0, 1e-6));

  gl_Position = gl_ModelViewProjectionMatrix * vec4(point, 1.0);
  gl_ClipDistance[0] = cut_height - point.z;
  shadow_coord = shadow_coord_of(point, normal);
  uv = gl_MultiTexCoord0.xy - material.xy;
  opacity = paint.a;

  vec3 colour = gl_Color.rgb * paint.rgb;
  vec3 ambient = ambient_light(normal) * 1.1 + night_factor * vec3(0.16, 0.13, 0.08);
  shadow_colour = with_haze(mix(lit(colour, ambient), colour, material.z), gl_Position.w);
  sunlit_colour = with_haze(mix(lit(colour, ambient + direct_light(normal)), colour, material.z), gl_Position.w);
}
