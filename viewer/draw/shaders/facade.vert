// Draws a building's wall. The texture coordinates are: the position in bays (columns of windows)
// and in storeys, half a window's width in bays, and the ground floor's style (0 windows, 1 shop
// windows, -1 none). Each wall starts at a random bay, so that walls differ in which windows are
// lit.

out vec2 uv;
out float visibility;
out vec3 shadow_coord;
flat out vec2 style;
flat out vec3 colour;
flat out vec3 sun_lighting;
flat out vec3 shadow_lighting;

void main() {
  gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;
  uv = gl_MultiTexCoord0.xy;
  style = gl_MultiTexCoord0.zw;
  visibility = visibility_at(gl_Position.w);
  shadow_coord = shadow_coord_of(gl_Vertex.xyz, gl_Normal);
  colour = gl_Color.rgb;
  shadow_lighting = lit(vec3(1.0), ambient_light(gl_Normal));
  sun_lighting = lit(vec3(1.0), ambient_light(gl_Normal) + direct_light(gl_Normal));
}
