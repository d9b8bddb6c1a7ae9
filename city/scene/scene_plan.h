#pragma once

#include "city/compile/plan.h"
#include "city/model/scene.h"

namespace throng::city {

/// Adds a 3D scene to a draft, by its names and geometry. Throws InputError, without the file name.
void plan_scene(const Scene& scene, Plan& plan);

}  // namespace throng::city
