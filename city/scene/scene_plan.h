#pragma once

#include "city/compile/plan.h"
#include "city/model/scene.h"

namespace throng::city {

/// Interprets a 3D scene by its names and its geometry. Throws InputError, without the file's name.
void plan_scene(const Scene& scene, Plan& plan);

}  // namespace throng::city
