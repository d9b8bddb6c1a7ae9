// The pattern counts bays and storeys, and then has half the width of a window, in bays, and what the
// ground floor has: 0 for windows, 1 for shop windows and -1 for none. Each wall starts at another
// number of bays, so that no two are lit alike.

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
