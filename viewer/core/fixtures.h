#pragma once
// What stands in the city besides the compiled city itself, as in proto::Fixtures.

#include <osg/BoundingBox>
#include <osg/Matrixf>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/id.h"
#include "city/model/overlay.h"
#include "viewer/core/colour.h"
#include "viewer/core/space.h"

namespace throng::proto {
class Fixtures;
class PartState;
class Transform;
}  // namespace throng::proto

namespace throng::viewer {

/// Something is scaled, then turned, and then moved.
struct Placement {
  Vec3 origin;
  osg::Quat turn;
  Vec3 scale{1, 1, 1};

  osg::Matrixf matrix() const {
    return osg::Matrixf::scale(scale) * osg::Matrixf::rotate(turn) *
           osg::Matrixf::translate(origin);
  }
};

struct PartState {
  Placement placement;
  Colour colour;
  Vec2 scroll;
  bool is_hidden = false;
};

struct Fixtures {
  enum class Shape : std::uint8_t { none, box, cylinder, sphere, cone, mesh };

  struct Part {
    PartState at_rest;
    Shape shape = Shape::none;
    std::string mesh, texture;
    bool glows = false;
    /// Of its shape, before that is scaled.
    osg::BoundingBoxf bounds;
  };
  struct Model {
    std::vector<Part> parts;
    /// Of its parts at rest.
    osg::BoundingBoxf bounds;
  };
  struct Mesh {
    std::vector<std::array<Vec3, 3>> triangles;
    std::vector<Rgb> colours;
    osg::BoundingBoxf bounds;
  };
  struct Rule {
    std::string name, condition;
    std::vector<std::string> actions;
  };
  struct Kind {
    std::string name, description;
    std::vector<Rule> rules;
  };
  struct Port {
    std::string name, type;
    bool is_input = false;
    Vec3 at;
  };
  struct Wire {
    std::uint32_t port = 0;
    ObjectId receiver;
    std::uint32_t receiver_port = 0;
  };
  struct Object {
    std::string name, state_at_rest;
    const Kind* kind = nullptr;
    /// Null if it is a part of a 3D scene.
    const Model* model = nullptr;
    Position position;
    Placement at_rest;
    std::vector<Port> ports;
    std::vector<Wire> wires;

    /// It is where the vehicle is that has its id, or else nowhere.
    bool is_driven = false;

    bool takes_clicks() const;
  };

  Fixtures() = default;
  /// Throws InputError if it refers to what it does not have.
  explicit Fixtures(const proto::Fixtures& wire);
  /// Its objects point into it.
  Fixtures(const Fixtures&) = delete;
  Fixtures& operator=(const Fixtures&) = delete;

  std::vector<Kind> kinds;
  std::vector<Model> models;
  /// For each kind of vehicle, one for each of their states.
  std::vector<const Model*> vehicle_models;
  std::map<std::string, Mesh> meshes;
  /// Pictures and sounds.
  std::map<std::string, std::string> files;
  std::map<ObjectId, Object> objects;
  std::vector<city::Alteration> alterations;
};

Placement placement_in(const proto::Transform& wire);
PartState state_in(const proto::PartState& wire);

}  // namespace throng::viewer
