#pragma once

#include "viewer/draw/mesh.h"

namespace throng::viewer {

/// Puts a roof on an outline at that height, with a slope up from each side and a flat top where
/// they do not meet. Returns false, adding nothing, if the outline is too intricate for that.
bool add_pitched_roof(Mesh& mesh, const Shape& outline, float eaves);
/// The underside of that roof's overhang.
void add_soffit(Mesh& mesh, const Shape& outline, float eaves);

}  // namespace throng::viewer
