// Paints the ground with the joints between paving slabs, and with mottling. `pattern` holds a
// position in metres, then the strength of the joints and the strength of the mottling.

in vec4 pattern;
in vec3 sunlit_colour;
in vec3 shadow_colour;
in vec3 shadow_coord;

// A cheap approximation of a cosine, from -1 to 1.
vec2 wave(vec2 turns) {
  vec2 ramp = abs(2.0 * fract(turns) - 1.0);
  return ramp * ramp * (6.0 - 4.0 * ramp) - 1.0;
}

void main() {
  vec2 metres = pattern.xy;
  vec2 pixel = fwidth(metres) + 1e-4;
  float sharpness = clamp(1.0 - 3.0 * max(pixel.x, pixel.y), 0.0, 1.0);
  vec2 joints = clamp((0.015 - abs(fract(metres) - 0.5)) / pixel + 0.5, 0.0, 1.0);
  vec2 mottling = wave(metres * 0.17 + 0.3 * wave(metres.yx * 0.113));
  float tone = 1.0 + sharpness * (pattern.w * mottling.x * mottling.y - pattern.z * sharpness * max(joints.x, joints.y));
  gl_FragColor = vec4(tone * mix(shadow_colour, sunlit_colour, texture(shadow_map, shadow_coord)), 1.0);
}
