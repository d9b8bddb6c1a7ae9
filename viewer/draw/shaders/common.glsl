// This file is prepended to every shader. All vertices are in world coordinates.

uniform vec3 eye;
uniform vec3 sun;
uniform vec3 sunlight;
uniform vec3 skylight;
uniform vec3 zenith;
uniform vec3 horizon;
uniform float night;
// The reciprocal of the distance at which haze hides everything.
uniform float haze;
uniform float cut_height;
uniform mat4 to_shadow_map;
uniform float shadow_texel;
uniform sampler2DShadow shadow_map;

vec3 from_the_sky(vec3 normal) {
  // Surfaces that face down receive warm light reflected from the ground.
  vec3 bounce = 0.7 * skylight.ggr + 0.42 * sunlight * sun.z;
  return mix(bounce, skylight, 0.5 + 0.5 * normal.z);
}

vec3 from_the_sun(vec3 normal) {
  return sunlight * max(dot(normal, sun), 0.0);
}

// The point is offset along the normal, so that a surface does not shadow itself.
vec3 place_in_shadow_map(vec3 point, vec3 normal) {
  return (to_shadow_map * vec4(point + normal * (1.3 * shadow_texel), 1.0)).xyz;
}

// The square root approximates the screen's gamma.
vec3 lit(vec3 colour, vec3 light) {
  return colour * sqrt(light);
}

// Haze is linear in depth, so that it interpolates correctly across large triangles.
float clarity_at(float depth) {
  return max(1.0 - depth * haze, 0.0);
}

vec3 through_the_air(vec3 colour, float depth) {
  return mix(horizon, colour, clarity_at(depth));
}

// Projects a point along the sunlight onto a plane just above the height `ground`.
vec3 along_the_sunbeam(vec3 point, float ground) {
  return vec3(point.xy - (point.z - ground) * sun.xy / max(sun.z, 0.25), ground + 0.02);
}

// The fraction of its colour that sunlit ground keeps in a shadow.
vec3 left_in_a_shadow() {
  return sqrt(skylight / (skylight + sunlight * sun.z));
}
