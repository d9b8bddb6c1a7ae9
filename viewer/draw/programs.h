#pragma once

#include <osg/StateSet>

#include <string>

namespace throng::viewer {

/// The order in which things are drawn: roughly from near to far, so that little is shaded in vain.
enum class Pass : std::uint8_t {
  people = 1,
  solids,
  /// One for each layer of the ground.
  ground,
  sky = 30,
  shadows,
  washes,
  glass,
  lines,
  panels
};

/// Texture units.
inline constexpr int picture_unit = 0;
inline constexpr int shadow_unit = 1;
inline constexpr int instance_unit = 2;

/// A state with the program of those two files in `shaders/`.
osg::ref_ptr<osg::StateSet> state_with(const std::string& vertex_shader,
                                       const std::string& fragment_shader, Pass pass,
                                       int layer = 0);

/// The same, for what is blended over the picture and hides nothing.
osg::ref_ptr<osg::StateSet> blended_state_with(const std::string& vertex_shader,
                                               const std::string& fragment_shader, Pass pass);

/// For what that shader lays flat on the ground.
osg::ref_ptr<osg::StateSet> shadow_state_with(const std::string& vertex_shader);

}  // namespace throng::viewer
