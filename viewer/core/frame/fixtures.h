#pragma once
// The decoded form of proto::Fixtures: objects, models and city edits, which seldom change.

#include <osg/BoundingBox>

#include <map>
#include <string>
#include <vector>

#include "base/id.h"
#include "city/model/overlay.h"
#include "proto/frames.pb.h"
#include "viewer/core/math/colour.h"
#include "viewer/core/math/geometry3d.h"

namespace throng::viewer {

/// A transform that scales, then rotates, then translates.
struct NodeTransform {
  Vec3 translation;
  osg::Quat rotation;
  Vec3 scale{1, 1, 1};

  osg::Matrixf matrix() const {
    return osg::Matrixf::scale(scale) * osg::Matrixf::rotate(rotation) *
           osg::Matrixf::translate(translation);
  }
};

struct PartState {
  NodeTransform transform;
  Colour colour;
  Vec2 scroll;
  bool is_hidden = false;
};

struct Fixtures {
  enum class Shape : std::uint8_t { none, box, cylinder, sphere, cone, mesh };
  using Kind = proto::Fixtures::Kind;
  using Rule = proto::Fixtures::Rule;
  using Port = proto::Fixtures::Port;
  using Wire = proto::Fixtures::Wire;

  struct Part {
    PartState at_rest;
    Shape shape = Shape::none;
    std::string mesh, texture;
    bool glows = false;
    /// The bounds of the shape before scaling.
    osg::BoundingBoxf bounds{-0.5F, -0.5F, -0.5F, 0.5F, 0.5F, 0.5F};
  };
  struct Model {
    std::vector<Part> parts;
    /// The bounds of all parts in their rest positions.
    osg::BoundingBoxf bounds;
  };
  struct Mesh {
    std::vector<std::array<Vec3, 3>> triangles;
    std::vector<Rgb> colours;
    osg::BoundingBoxf bounds;
  };
  struct Object {
    std::string name, state_at_rest;
    const Kind* kind = nullptr;
    /// Null if the object's geometry is part of an imported 3D scene.
    const Model* model = nullptr;
    Position position;
    NodeTransform at_rest;
    std::vector<Port> ports;
    std::vector<Wire> wires;
    /// Whether the object is a vehicle. It is then shown only while a vehicle has its id.
    bool is_vehicle = false;

    /// Whether the object has a model with at least one part.
    bool has_shape() const { return model != nullptr && model->bounds.valid(); }
  };

  Fixtures() = default;
  /// Throws InputError if `wire` refers to a kind or a model that it does not contain.
  explicit Fixtures(const proto::Fixtures& wire);
  /// Not copyable, because `objects` point into `kinds` and `models`.
  Fixtures(const Fixtures&) = delete;
  Fixtures& operator=(const Fixtures&) = delete;

  std::vector<Kind> kinds;
  std::vector<Model> models;
  /// Indexed by Vehicle::model_index.
  std::vector<const Model*> vehicle_models;
  std::map<std::string, Mesh> meshes;
  /// The contents of texture and sound files, by name.
  std::map<std::string, std::string> files;
  std::map<ObjectId, Object> objects;
  std::vector<city::CityEdit> city_edits;
};

NodeTransform decode_transform(const proto::Transform& wire);
PartState decode_part_state(const proto::PartState& wire);

}  // namespace throng::viewer
