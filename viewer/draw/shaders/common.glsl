// Uniforms and functions for every shader, to which this file is prepended. Vertices are in world
// coordinates. Most vertex shaders compute two colours, `sunlit_colour` and `shadow_colour`, and
// the fragment shader blends them by looking up `shadow_coord` in the shadow map.

uniform vec3 eye;
// The unit vector towards the sun or, at night, the moon.
uniform vec3 sun_direction;
uniform vec3 sunlight;
uniform vec3 skylight;
uniform vec3 zenith_colour;
uniform vec3 horizon_colour;
// From 0 by day to 1 when the lamps are on.
uniform float night_factor;
// The reciprocal of the distance at which haze hides everything.
uniform float haze_density;
// Geometry above this height is cut away, so that a floor can be seen from above.
uniform float cut_height;
uniform mat4 to_shadow_map;
// The width of one texel of the shadow map, in metres.
uniform float shadow_texel;
uniform sampler2DShadow shadow_map;

// The data of all instances of a mesh, one after another.
uniform samplerBuffer instance_texels;
uniform int texels_per_instance;

// Reads the three rows of a transform, which start at the texel `first`.
mat3x4 instance_matrix(int first) {
  return mat3x4(texelFetch(instance_texels, first), texelFetch(instance_texels, first + 1), texelFetch(instance_texels, first + 2));
}

vec3 ambient_light(vec3 normal) {
  // Surfaces that face down receive warm light reflected from the ground.
  vec3 bounce = 0.7 * skylight.ggr + 0.42 * sunlight * sun_direction.z;
  return mix(bounce, skylight, 0.5 + 0.5 * normal.z);
}

vec3 direct_light(vec3 normal) {
  return sunlight * max(dot(normal, sun_direction), 0.0);
}

// The point is offset along the normal, so that a surface does not shadow itself.
vec3 shadow_coord_of(vec3 point, vec3 normal) {
  return (to_shadow_map * vec4(point + normal * (1.3 * shadow_texel), 1.0)).xyz;
}

// The square root approximates the screen's gamma.
vec3 lit(vec3 colour, vec3 light) {
  return colour * sqrt(light);
}

// The share of a colour that is left after haze. It is linear in depth,
// so that it interpolates correctly across large triangles.
float visibility_at(float depth) {
  return max(1.0 - depth * haze_density, 0.0);
}

vec3 with_haze(vec3 colour, float depth) {
  return mix(horizon_colour, colour, visibility_at(depth));
}

// Projects a point along the sunlight onto a plane just above the height `ground`.
vec3 shadow_on_ground(vec3 point, float ground) {
  return vec3(point.xy - (point.z - ground) * sun_direction.xy / max(sun_direction.z, 0.25), ground + 0.02);
}

// The fraction of its colour that sunlit ground keeps in a shadow.
vec3 shadow_factor() {
  return sqrt(skylight / (skylight + sunlight * sun_direction.z));
}
