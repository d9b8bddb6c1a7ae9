#pragma once

#include "viewer/draw/gl/mesh.h"

namespace throng::viewer {

/// Adds a hipped roof at height `eaves`, with a flat top where the slopes do not meet. Returns
/// false, and adds nothing, if the outline is too intricate.
bool add_pitched_roof(Mesh& mesh, const Shape& outline, float eaves);
/// Adds the underside of a pitched roof's overhang.
void add_soffit(Mesh& mesh, const Shape& outline, float eaves);

}  // namespace throng::viewer
