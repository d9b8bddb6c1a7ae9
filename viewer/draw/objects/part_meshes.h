#pragma once
// Meshes and textures of objects' parts, for part.vert.

#include <osg/Texture2D>

#include "viewer/core/frame/fixtures.h"
#include "viewer/draw/gl/mesh.h"

namespace throng::viewer {

/// The primitive fills a cube of one metre. A texture covers each face of a box once, and wraps
/// around the other primitives.
Mesh mesh_of(Fixtures::Shape primitive, int sides);
/// A texture repeats every metre.
Mesh mesh_of(const Fixtures::Mesh& source);

/// `name` is a built-in pattern or a file. A file that cannot be decoded gives plain white.
osg::ref_ptr<osg::Texture2D> texture_named(const std::string& name, const Fixtures& fixtures);

}  // namespace throng::viewer
