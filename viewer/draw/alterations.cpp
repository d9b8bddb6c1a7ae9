#include "viewer/draw/alterations.h"

#include "viewer/draw/programs.h"

namespace throng::viewer {
AlterationDrawing::AlterationDrawing() : obstacles_(Mesh().geometry()), washes_(Mesh().geometry()) {
  obstacles_->setStateSet(state_with("surface.vert", "plain.frag", Pass::solids));
  washes_->setStateSet(blended_state_with("ink.vert", "ink.frag", Pass::washes));
}

NodePtr AlterationDrawing::node() const {
  return group_of(nullptr, {obstacles_, washes_});
}

void AlterationDrawing::update(const Session& session) {
  if (std::exchange(fixtures_, session.snapshot().fixtures) == fixtures_) return;
  const city::Atlas& atlas = *session.atlas;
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
