// `throng-scene FILE` reads a 3D scene with OpenSceneGraph, and writes its named triangles and the
// paths of the files that it names to descriptor 3 for the importer. If it fails, it writes the
// reason there instead.

#include <fcntl.h>
#include <osg/Geometry>
#include <osg/Material>
#include <osg/TriangleFunctor>
#include <osgDB/ReadFile>
#include <osgDB/Registry>

#include <sstream>

#include "base/archive.h"
#include "base/files.h"
#include "base/text.h"
#include "city/model/scene.h"

namespace throng::viewer {
namespace {

struct TriangleList {
  std::vector<std::array<osg::Vec3, 3>> all;

  void operator()(const osg::Vec3& a, const osg::Vec3& b, const osg::Vec3& c) {
    all.push_back({a, b, c});
  }
};

class Flattener : public osg::NodeVisitor {
 public:
  Flattener() : osg::NodeVisitor(TRAVERSE_ALL_CHILDREN) {}

  using osg::NodeVisitor::apply;

  void apply(osg::Drawable& drawable) override {
    osg::TriangleFunctor<TriangleList> triangles;
    drawable.accept(triangles);
    const std::vector<std::string> path = names();
    const osg::Matrixd to_world = osg::computeLocalToWorld(getNodePath());
    // Importers split an object where its material changes, so such pieces are merged again.
    const bool is_moved = std::exchange(last_transform_, to_world) != to_world;
    if (scene.parts.empty() || path.empty() || scene.parts.back().path != path || is_moved)
      scene.parts.push_back({path, {}});
    const std::optional<city::Rgb> colour = colour_of(drawable);
    for (const auto& corners : triangles.all) {
      scene.parts.back().colours.push_back(colour);
      city::Triangle& triangle = scene.parts.back().triangles.emplace_back();
      for (std::size_t i = 0; i < corners.size(); ++i) {
        const osg::Vec3f world = osg::Vec3d(corners[i]) * to_world;
        triangle[i] = {{world.x(), world.y()}, world.z()};
        if (!is_in_range(triangle[i].point) || !is_in_range({world.z(), 0}))
          throw InputError(
              "node \"{}\" lies more than {} km from the origin; are the units metres?",
              path.empty() ? "" : path.back(), max_coordinate / 1000);
      }
    }
  }

  city::Scene scene;

 private:
  /// Returns the colour of the innermost material, or else of the drawable's first vertex.
  std::optional<city::Rgb> colour_of(const osg::Drawable& drawable) const {
    std::optional<osg::Vec4> colour;
    if (const osg::Geometry* geometry = drawable.asGeometry()) {
      const auto* colours = dynamic_cast<const osg::Vec4Array*>(geometry->getColorArray());
      if (colours != nullptr && !colours->empty()) colour = colours->front();
    }
    for (const osg::Node* node : getNodePath()) {
      if (node->getStateSet() == nullptr) continue;
      if (const auto* material = dynamic_cast<const osg::Material*>(
              node->getStateSet()->getAttribute(osg::StateAttribute::MATERIAL)))
        colour = material->getDiffuse(osg::Material::FRONT);
    }
    if (!colour) return std::nullopt;
    city::Rgb rgb = 0;
    for (const float channel : {colour->r(), colour->g(), colour->b()}) {
      rgb = rgb << 8 | static_cast<city::Rgb>(channel > 0 ? std::min(channel, 1.0F) * 255 : 0);
    }
    return rgb;
  }

  std::vector<std::string> names() const {
    std::vector<std::string> path;
    for (const osg::Node* node : getNodePath()) {
      // The OBJ reader names a node `group:object`.
      for (const std::string_view name : split(node->getName(), ':')) {
        if (!trim(name).empty()) path.push_back(to_valid_utf8(trim(name)));
      }
    }
    return path;
  }

  osg::Matrixd last_transform_;
};

/// Notes the materials and textures that a reader looks up.
struct FoundFiles : osgDB::FindFileCallback {
  // NOLINTNEXTLINE(readability-identifier-naming): OpenSceneGraph's name.
  std::string findDataFile(const std::string& name, const osgDB::Options* options,
                           osgDB::CaseSensitivity sensitivity) override {
    std::string path = FindFileCallback::findDataFile(name, options, sensitivity);
    if (!path.empty()) paths.push_back(path);
    return path;
  }

  std::vector<std::string> paths;
};

osg::ref_ptr<osg::Node> read(const Path& path) {
  const auto extension = fold(path.extension().string()).substr(path.has_extension() ? 1 : 0);
  osgDB::ReaderWriter* reader = osgDB::Registry::instance()->getReaderWriterForExtension(extension);
  if (extension == "wkt")
    throw InputError("is a floor in WKT; name it in a scenario, as `walkable` under [city]");
  if (reader == nullptr || extension.empty())
    throw InputError(
        "is not a map (.osm, .osm.pbf, .osm.gz, .osm.bz2), a compiled .city, a scenario (.toml), "
        "or a 3D scene that OpenSceneGraph reads; if it is one of those, rename it");
  const osg::ref_ptr<osgDB::Options> options = new osgDB::Options("noTriStripPolygons");
  options->setDatabasePath(path.parent_path());
  osgDB::ReaderWriter::ReadResult result;
  if (extension == "obj" || extension == "osgt") {
    // These two readers cannot handle a byte order mark.
    std::istringstream text(decode_text(read_file(path), "line"));
    if (extension == "osgt") options->setPluginStringData("fileType", "Ascii");
    result = reader->readNode(text, options);
  } else {
    result = reader->readNode(path.string(), options);
  }
  if (!result.validNode())
    throw InputError("OpenSceneGraph cannot read it as a scene{}{}",
                     result.message().empty() ? "" : ": ", trim(result.message()));
  return result.getNode();
}

}  // namespace
}  // namespace throng::viewer

int main(int argc, char** argv) try {
  throng::File out("/proc/self/fd/3", O_WRONLY);
  try {
    if (argc != 2) throw throng::InputError("give one scene file");
    osg::setNotifyLevel(osg::FATAL);
    const osg::ref_ptr<throng::viewer::FoundFiles> found = new throng::viewer::FoundFiles;
    osgDB::Registry::instance()->setFindFileCallback(found);
    throng::viewer::Flattener flattener;
    throng::viewer::read(argv[1])->accept(flattener);
    out.write(throng::to_bytes(std::pair(std::move(flattener.scene), found->paths)));
    return 0;
  } catch (const throng::InputError& error) {
    out.write(error.what());
    return throng::exit_bad_input;
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "throng-scene, which `throng import` runs by itself: %s\n", error.what());
  return throng::exit_failure;
}
