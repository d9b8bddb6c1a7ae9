out vec4 colour;
out vec4 pattern;
out vec3 ambient;
out vec3 direct;
out vec3 shadow_place;

void main() {
  colour = gl_Color;
  pattern = gl_MultiTexCoord0;
  ambient = from_the_sky(gl_Normal);
  direct = from_the_sun(gl_Normal);
  shadow_place = place_in_shadow_map(gl_Vertex.xyz, gl_Normal);
  gl_ClipDistance[0] = cut_height - gl_Vertex.z;
  gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;
}
