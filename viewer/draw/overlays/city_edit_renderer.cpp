#include "viewer/draw/overlays/city_edit_renderer.h"

#include "viewer/draw/gl/shader_state.h"

namespace throng::viewer {
CityEditRenderer::CityEditRenderer() : obstacles_(Mesh().geometry()), fills_(Mesh().geometry()) {
  obstacles_->setStateSet(shader_state("surface.vert", "plain.frag", RenderPass::solids));
  fills_->setStateSet(blended_shader_state("ink.vert", "ink.frag", RenderPass::fills));
}

NodePtr CityEditRenderer::node() const {
  return group_of(nullptr, {obstacles_, fills_});
}

void CityEditRenderer::update(const Session& session) {
  if (std::exchange(fixtures_, session.snapshot().fixtures) == fixtures_) return;
  const city::Atlas& atlas = *session.atlas;
  using Kind = city::CityEdit::Kind;
  constexpr float obstacle_height = 1.1F;
  Mesh obstacles;
  obstacles.colour = colour_of(0xe8772e);
  Mesh fills;
  for (const city::CityEdit& city_edit : fixtures_->city_edits) {
    fills.colour =
        city_edit.kind == Kind::closure ? colour_of(0xf00a3c, 0.6F) : colour_of(0x8a4fe0, 0.25F);
    for (const city::Patch& patch : city_edit.patches) {
      const float z = atlas.height_at({patch.shape.bounds().centre(), patch.level});
      if (city_edit.kind != Kind::obstacle) {
        fills.add_shape(patch.shape, z + 0.02F);
        continue;
      }
      obstacles.add_shape(patch.shape, z + obstacle_height);
      patch.shape.for_each_edge(
          [&](const Segment& side) { obstacles.add_wall(side, z, z + obstacle_height); });
    }
  }
  obstacles.refill(*obstacles_);
  fills.refill(*fills_);
}

}  // namespace throng::viewer
