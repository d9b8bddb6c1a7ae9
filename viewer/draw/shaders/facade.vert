// The texture coordinates are: the position in bays and in storeys, half a window's width in bays,
// and the ground floor's style (0 windows, 1 shop windows, -1 none). Each wall starts at a random
// bay, so that walls differ in which windows are lit.

out vec2 place;
out float clarity;
out vec3 shadow_place;
flat out vec2 style;
flat out vec3 colour;
flat out vec3 in_sun;
flat out vec3 in_shade;

void main() {
  gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex;
  place = gl_MultiTexCoord0.xy;
  style = gl_MultiTexCoord0.zw;
  clarity = clarity_at(gl_Position.w);
  shadow_place = place_in_shadow_map(gl_Vertex.xyz, gl_Normal);
  colour = gl_Color.rgb;
  in_shade = lit(vec3(1.0), from_the_sky(gl_Normal));
  in_sun = lit(vec3(1.0), from_the_sky(gl_Normal) + from_the_sun(gl_Normal));
}
