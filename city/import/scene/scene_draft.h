#pragma once

#include "city/compile/city_draft.h"
#include "city/model/scene.h"

namespace throng::city {

/// Adds a 3D scene to a draft, by its names and geometry. Throws InputError, without the file name.
void draft_scene(const Scene& scene, CityDraft& draft);

}  // namespace throng::city
