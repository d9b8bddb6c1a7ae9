#include "viewer/draw/fixtures.h"

#include "viewer/draw/programs.h"

namespace throng::viewer {
namespace {

constexpr int texels_a_box = Instances::texels_a_bone + 1;

Mesh unit_box() {
  Mesh mesh;
  mesh.pattern = {0, Instances::texels_a_bone, 0, 0};
  mesh.add_beam({{-0.5F, 0}, {0.5F, 0}}, 1, -0.5F, 0.5F);
  return mesh;
}

}  // namespace

FixtureDrawing::FixtureDrawing()
    : boxes_(unit_box(), texels_a_box, state_with("instance.vert", "plain.frag", Pass::people)),
      obstacles_(Mesh().geometry()),
      washes_(Mesh().geometry()) {
  obstacles_->setStateSet(state_with("surface.vert", "plain.frag", Pass::solids));
  washes_->setStateSet(blended_state_with("ink.vert", "ink.frag", Pass::washes));
}

NodePtr FixtureDrawing::node() const {
  return group_of(nullptr, {boxes_.node(), obstacles_, washes_});
}

void FixtureDrawing::update(const Session& session) {
  constexpr float least_pixels_a_metre = 4;
  const Moment& moment = session.feed.moment();
  if (std::exchange(fixtures_, moment.before->fixtures) != fixtures_)
    draw_alterations(*session.atlas);

  const Lens lens(session.camera);
  const float farthest = session.camera.focal_length() / least_pixels_a_metre;
  const Snapshot& after = *(moment.after->fixtures == fixtures_ ? moment.after : moment.before);
  boxes_.clear();
  for (const auto& [id, object] : fixtures_->objects) {
    const std::vector<Fixtures::Part>& parts = object.parts;
    for (std::size_t part = 0; part < parts.size(); ++part) {
      const Vec3& rest = parts[part].at_rest.middle;
      if (lens.depth_of(rest) > farthest || !lens.pixel_of(rest, 5) ||
          rest.z() > session.cutaway.high)
        continue;
      const Placement from = moment.before->placement_of(id, part);
      const Placement to = after.placement_of(id, part);
      std::array<Instances::Texel, texels_a_box> texels{};
      Instances::put_bone(
          osg::Matrixf::scale(parts[part].size) *
              osg::Matrixf::rotate(angle_between(from.heading, to.heading, moment.share()),
                                   osg::Z_AXIS) *
              osg::Matrixf::translate(from.middle + (to.middle - from.middle) * moment.share()),
          texels.data());
      texels.back() = colour_of(parts[part].colour);
      boxes_.add(texels);
    }
  }
  boxes_.commit();
}

void FixtureDrawing::draw_alterations(const city::Atlas& atlas) {
  using Kind = city::Alteration::Kind;
  constexpr float obstacle_height = 1.1F;
  Mesh obstacles;
  obstacles.colour = colour_of(0xe8772e);
  Mesh washes;
  for (const city::Alteration& alteration : fixtures_->alterations) {
    washes.colour =
        alteration.kind == Kind::closure ? colour_of(0xf00a3c, 0.6F) : colour_of(0x8a4fe0, 0.25F);
    for (const city::Patch& patch : alteration.patches) {
      const float z = atlas.height_at({patch.shape.bounds().centre(), patch.level});
      if (alteration.kind != Kind::obstacle) {
        washes.add_shape(patch.shape, z + 0.02F);
        continue;
      }
      obstacles.add_shape(patch.shape, z + obstacle_height);
      patch.shape.for_each_edge(
          [&](const Segment& side) { obstacles.add_wall(side, z, z + obstacle_height); });
    }
  }
  obstacles.refill(*obstacles_);
  washes.refill(*washes_);
}

}  // namespace throng::viewer
