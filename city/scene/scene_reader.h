#pragma once

#include "base/files.h"
#include "city/model/scene.h"

namespace throng::city {

/// Reads any file that OpenSceneGraph can, by running the converter `throng-scene` that lies beside
/// this program, so that nothing else needs OpenGL's libraries. Throws InputError with its message.
Scene read_scene(const Path& path);

}  // namespace throng::city
