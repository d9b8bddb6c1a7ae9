// Draws a distant person as one point sprite. The vertex colour is that of their top. The texture
// coordinates hold the colour of their legs, and then their height in metres.

uniform float focal_length;

flat out vec3 top;
flat out vec3 legs;
flat out float half_width;

void main() {
  const float min_pixels = 2.0;
  vec3 to_eye = eye - gl_Vertex.xyz;
  float depth = length(to_eye);
  float foreshortening = length(to_eye.xy) / depth;
  float pixels_per_metre = focal_length / depth;
  float pixels = max(gl_MultiTexCoord0.w * max(foreshortening, 0.35) * pixels_per_metre, min_pixels);
  gl_PointSize = pixels;
  half_width = max(0.22 * pixels_per_metre, 0.5 * min_pixels) / pixels;

  vec3 light = skylight + 0.6 * sunlight + night_factor * vec3(0.3, 0.25, 0.15);
  top = with_haze(lit(gl_Color.rgb, light), depth);
  legs = pixels > 3.0 ? with_haze(lit(gl_MultiTexCoord0.rgb, light), depth) : top;
  // A point sprite has a single depth, so it is moved towards the eye to clear the ground.
  vec3 point = gl_Vertex.xyz + to_eye / depth * (0.5 * pixels / pixels_per_metre);
  gl_Position = gl_ModelViewProjectionMatrix * vec4(point, 1.0);
}
