// Draws a distant person as one point. The texture coordinates hold leg colour and height.

uniform float focal_length;

flat out vec3 top;
flat out vec3 legs;
flat out float half_width;

void main() {
  const float least_pixels = 2.0;
  vec3 to_eye = eye - gl_Vertex.xyz;
  float depth = length(to_eye);
  float upright = length(to_eye.xy) / depth;
  float pixels_a_metre = focal_length / depth;
  float pixels = max(gl_MultiTexCoord0.w * max(upright, 0.35) * pixels_a_metre, least_pixels);
  gl_PointSize = pixels;
  half_width = max(0.22 * pixels_a_metre, 0.5 * least_pixels) / pixels;

  vec3 light = skylight + 0.6 * sunlight + night * vec3(0.3, 0.25, 0.15);
  top = through_the_air(lit(gl_Color.rgb, light), depth);
  legs = pixels > 3.0 ? through_the_air(lit(gl_MultiTexCoord0.rgb, light), depth) : top;
  // A point sprite has a single depth, so it is moved towards the eye to clear the ground.
  vec3 point = gl_Vertex.xyz + to_eye / depth * (0.5 * pixels / pixels_a_metre);
  gl_Position = gl_ModelViewProjectionMatrix * vec4(point, 1.0);
}
