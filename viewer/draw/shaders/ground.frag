// The pattern is a position in metres, and how strong the joints between slabs and the mottling are.

in vec4 colour;
in vec4 pattern;
in vec3 ambient;
in vec3 direct;
in vec3 shadow_place;

// Between -1 and 1, like a sine but cheaper.
vec2 wave(vec2 turns) {
  vec2 ramp = abs(2.0 * fract(turns) - 1.0);
  return ramp * ramp * (6.0 - 4.0 * ramp) - 1.0;
}

void main() {
  vec2 metres = pattern.xy;
  vec2 pixel = fwidth(metres) + 1e-4;
  float sharpness = clamp(1.0 - 5.0 * max(pixel.x, pixel.y), 0.0, 1.0);

  vec2 joints = clamp((0.015 - abs(fract(metres) - 0.5)) / pixel + 0.5, 0.0, 1.0);
  vec2 broad = wave(metres * 0.031 + 0.2 * wave(metres.yx * 0.047));
  vec2 fine = wave(metres * 0.43 + 0.35 * wave(metres.yx * 0.31) + broad);
  float tone = 1.0 - pattern.z * sharpness * max(joints.x, joints.y) +
               pattern.w * (broad.x * broad.y + 0.45 * sharpness * fine.x * fine.y);

  vec3 light = ambient + direct * texture(shadow_map, shadow_place);
  // The opacity is what it does not mirror of the sky.
  vec3 seen = mix(0.5 * (zenith + horizon), lit(colour.rgb * tone, light), colour.a);
  gl_FragColor = vec4(through_the_air(seen, 1.0 / gl_FragCoord.w), 1.0);
}
