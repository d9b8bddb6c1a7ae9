// Paints a wall's windows and plinth. `uv` counts bays (columns of windows) and storeys.

in vec2 uv;
in float visibility;
in vec3 shadow_coord;
flat in vec2 style;
flat in vec3 colour;
flat in vec3 sun_lighting;
flat in vec3 shadow_lighting;

void main() {
  vec2 cell = floor(uv);
  vec2 offset = uv - cell - 0.5;
  vec2 pixels = 1.0 / (fwidth(uv) + 1e-4);
  float ground_floor = style.y * step(cell.y, 0.5);
  float is_shop = max(ground_floor, 0.0);
  float has_windows = step(0.01, style.x) * step(0.0, ground_floor);
  vec2 half_size = mix(vec2(style.x, 0.25), vec2(0.42, 0.33), is_shop);

  // Each feature's coverage of the pixel. From afar this tends to its fraction of the wall's area.
  vec2 inside = (half_size - abs(offset)) * pixels + 0.5;
  vec2 blur = clamp(2.0 - 0.6 * pixels, 0.0, 1.0);
  vec2 glass = mix(clamp(inside, 0.0, 1.0), 2.0 * half_size, blur);
  vec2 frame = clamp(inside + 0.03 * pixels, 0.0, 1.0) * (1.0 - blur);
  vec2 bars = clamp((0.008 - abs(offset - vec2(0.0, 0.1))) * pixels + 0.5, 0.0, 1.0) * (1.0 - blur);
  float pane = has_windows * glass.x * glass.y * (1.0 - (1.0 - is_shop) * max(bars.x, bars.y));
  float plinth = clamp((0.13 - uv.y) * pixels.y + 0.5, 0.0, 1.0);
  vec3 wall = mix(colour * (1.0 - 0.28 * plinth), vec3(0.93 - 0.65 * is_shop), has_windows * frame.x * frame.y);

  float variation = fract(dot(cell, cell.yx * 0.137 + vec2(0.7548, 0.5698)) * 7.31);
  vec3 reflection = mix(vec3(0.09, 0.11, 0.13), 0.6 * (zenith_colour + horizon_colour), 0.2 + 0.16 * variation + 0.25 * offset.y);
  vec3 lamp = vec3(1.0, 0.82, 0.5) * (0.65 + 0.4 * variation);
  vec3 window = mix(reflection, lamp, night_factor * max(step(variation, 0.45), is_shop));

  vec3 light = mix(shadow_lighting, sun_lighting, texture(shadow_map, shadow_coord));
  gl_FragColor = vec4(mix(horizon_colour, mix(wall * light, window, pane), visibility), 1.0);
}
