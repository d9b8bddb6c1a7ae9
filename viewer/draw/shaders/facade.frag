// The pattern counts bays and storeys, and then has half the width of a window, in bays, and 1 for a
// ground floor of shops. Each wall starts at another number of bays, so that no two are lit alike.

in vec4 colour;
in vec4 pattern;
in vec3 ambient;
in vec3 direct;
in vec3 shadow_place;

// How much of the pixel lies within `reach` of the middle of its cell. From afar, that is the mean.
vec2 within(vec2 from_middle, vec2 reach, vec2 pixel) {
  vec2 sharp = clamp((reach - from_middle) / pixel + 0.5, 0.0, 1.0);
  return mix(sharp, 2.0 * reach, clamp(2.5 * pixel - 0.5, 0.0, 1.0));
}

void main() {
  vec2 cell = floor(pattern.xy);
  vec2 offset = fract(pattern.xy) - 0.5;
  vec2 pixel = fwidth(pattern.xy) + 1e-4;
  float is_shop = pattern.w * step(cell.y, 0.5);
  float has_windows = step(0.01, pattern.z);
  vec2 reach = mix(vec2(pattern.z, 0.25), vec2(0.42, 0.33), is_shop);

  vec2 frame = within(abs(offset), reach + vec2(0.03, 0.03), pixel);
  vec2 glass = within(abs(offset), reach, pixel);
  vec2 bars = within(abs(offset - vec2(0.0, 0.4 * reach.y)), vec2(0.008), pixel) * (1.0 - is_shop);
  float pane = has_windows * glass.x * glass.y * (1.0 - max(bars.x, bars.y));

  float plinth = clamp((0.13 - pattern.y) / pixel.y + 0.5, 0.0, 1.0);
  float ledge = clamp((0.025 - abs(pattern.y - 1.0)) / pixel.y + 0.5, 0.0, 1.0) * has_windows;
  vec3 wall = colour.rgb * (1.0 - 0.28 * plinth + 0.08 * ledge) * min(0.9 + 0.07 * pattern.y, 1.0);
  wall = mix(wall, mix(vec3(0.93, 0.92, 0.89), vec3(0.25), is_shop), has_windows * frame.x * frame.y);

  float whim = fract(dot(cell, cell.yx * 0.137 + vec2(0.7548, 0.5698)) * 7.31);
  vec3 mirrored = mix(vec3(0.09, 0.11, 0.13), zenith + 0.35 * horizon, 0.16 + 0.14 * whim + 0.22 * offset.y);
  vec3 lamp = vec3(1.0, 0.82, 0.5) * (0.65 + 0.5 * whim);
  vec3 window = mix(mirrored, lamp, night * max(step(whim, 0.45), is_shop));

  vec3 light = ambient + direct * texture(shadow_map, shadow_place);
  gl_FragColor = vec4(through_the_air(mix(lit(wall, light), window, pane), 1.0 / gl_FragCoord.w), 1.0);
}
