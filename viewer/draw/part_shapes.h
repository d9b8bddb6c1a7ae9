#pragma once
// The meshes and pictures of objects' parts, for part.vert.

#include <osg/Texture2D>

#include "viewer/core/fixtures.h"
#include "viewer/draw/mesh.h"

namespace throng::viewer {

/// It fills a cube of one metre. A texture covers each face of a box once, and goes round the
/// others.
Mesh mesh_of(Fixtures::Shape primitive, int sides);
/// A texture is repeated every metre.
Mesh mesh_of(const Fixtures::Mesh& source);

/// A pattern, or one of the files. It is plain white for a file that cannot be read.
osg::ref_ptr<osg::Texture2D> texture_named(const std::string& name, const Fixtures& fixtures);

}  // namespace throng::viewer
