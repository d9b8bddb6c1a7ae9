#pragma once

#include <osg/StateSet>

#include <cstdint>
#include <string>

namespace throng::viewer {

/// Render passes in drawing order. This is roughly front to back, to reduce overdraw.
enum class RenderPass : std::uint8_t {
  people = 1,
  solids,
  /// Followed by one pass for each layer of the ground.
  ground,
  sky = 30,
  shadows,
  fills,
  glass,
  lines,
  panels
};

/// Texture units.
inline constexpr int texture_unit = 0;
inline constexpr int shadow_unit = 1;
inline constexpr int instance_unit = 2;

using StatePtr = osg::ref_ptr<osg::StateSet>;

/// Returns a state set whose program is made of the two named files in `shaders/`.
StatePtr shader_state(const std::string& vertex, const std::string& fragment, RenderPass pass,
                      int layer = 0);

/// Like `shader_state`, but with alpha blending and without depth writes.
StatePtr blended_shader_state(const std::string& vertex, const std::string& fragment,
                              RenderPass pass);

/// Returns the state for planar shadows, which `vertex` projects onto the ground.
StatePtr shadow_shader_state(const std::string& vertex);
/// Returns the state for opaque surfaces of the city, which are lit and receive shadows.
StatePtr solid_state();
/// Returns the state for overlays' translucent areas.
StatePtr fill_state();
/// Returns the state for overlays' lines. `width` is in pixels.
StatePtr line_state(float width);

/// No part of a city is higher than this, in metres.
inline constexpr float max_height = 1000;

/// Returns `state`, changed so that geometry is drawn whole, whatever the cutaway.
StatePtr exempt_from_cutaway(const StatePtr& state = new osg::StateSet);

}  // namespace throng::viewer
