#pragma once

#include "base/files.h"
#include "city/model/scene.h"

namespace throng::city {

/// Reads any file that OpenSceneGraph can, by running `throng-scene` from this program's folder, so
/// that no other code needs OpenGL's libraries. Throws InputError with the converter's message.
Scene read_scene(const Path& path);

}  // namespace throng::city
