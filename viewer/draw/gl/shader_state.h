#pragma once

#include <osg/StateSet>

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

/// Returns a state set whose program is made of the two named files in `shaders/`.
osg::ref_ptr<osg::StateSet> shader_state(const std::string& vertex_shader,
                                         const std::string& fragment_shader, RenderPass pass,
                                         int layer = 0);

/// Like `shader_state`, but with alpha blending and without depth writes.
osg::ref_ptr<osg::StateSet> blended_shader_state(const std::string& vertex_shader,
                                                 const std::string& fragment_shader,
                                                 RenderPass pass);

/// Returns the state for planar shadows, which `vertex_shader` projects onto the ground.
osg::ref_ptr<osg::StateSet> shadow_shader_state(const std::string& vertex_shader);

}  // namespace throng::viewer
