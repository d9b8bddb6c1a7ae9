#include "viewer/draw/people/people_renderer.h"

#include <osg/PointSprite>

#include "viewer/draw/people/person_mesh.h"

namespace throng::viewer {
namespace {

/// A level of detail: the least height on screen in pixels, and the most people who get it.
struct LodTier {
  float pixels = 0;
  float budget = 0;

  bool accepts(float height, const InstanceBatch& batch, DetailScale detail) const {
    return height * std::sqrt(detail) >= pixels &&
           static_cast<float>(batch.size()) < budget * detail;
  }
};

constexpr LodTier fine_tier{42, 45};
constexpr LodTier coarse_tier{10, 350};
constexpr LodTier shadow_tier{16, 120};

}  // namespace

PeopleRenderer::PeopleRenderer(DetailScale detail)
    : detail_(detail),
      fine_(fine_person_mesh(), texels_per_person,
            shader_state("person.vert", "shadowed.frag", RenderPass::people)),
      coarse_(coarse_person_mesh(), texels_per_person,
              shader_state("person.vert", "shadowed.frag", RenderPass::people)),
      shadows_(person_shadow_mesh(), texels_per_person, shadow_shader_state("person_shadow.vert")) {
  const StatePtr state =
      shader_state("distant_person.vert", "distant_person.frag", RenderPass::sky);
  state->addUniform(focal_length_);
  state->setMode(GL_VERTEX_PROGRAM_POINT_SIZE, osg::StateAttribute::ON);
  state->setMode(GL_CLIP_DISTANCE0, osg::StateAttribute::OFF);
  state->setTextureAttributeAndModes(0, new osg::PointSprite);
  points_ = Mesh().geometry(state);
}

void PeopleRenderer::update(const Session& session) {
  const Projector projector(session.camera);
  const float focal_length = session.camera.focal_length();
  const InterpolatedPerson* self =
      session.camera_mode() == CameraMode::first_person ? session.tracked_person() : nullptr;
  // Pairs of height on screen, in pixels, and person.
  std::vector<std::pair<float, const InterpolatedPerson*>> visible;
  for (const InterpolatedPerson& person : session.people.all()) {
    if (&person != self && projector.pixel_of(person.feet, 3))
      visible.emplace_back(
          anatomy::height * focal_length / (person.feet - projector.eye()).length(), &person);
  }
  const auto small = std::partition(visible.begin(), visible.end(), [&](const auto& entry) {
    return entry.first * std::sqrt(detail_) >= coarse_tier.pixels;
  });
  std::sort(visible.begin(), small, std::greater());

  for (InstanceBatch* instances : {&fine_, &coarse_, &shadows_}) {
    instances->clear();
  }
  Mesh points;
  const PlaybackState& playback = session.feed.playback();
  for (const auto& [pixels, person] : visible) {
    const bool is_fine = fine_tier.accepts(pixels, fine_, detail_);
    if (!is_fine && !coarse_tier.accepts(pixels, coarse_, detail_)) {
      const Outfit outfit(*person);
      points.colour = outfit.top;
      points.texcoord = {outfit.legs.r(), outfit.legs.g(), outfit.legs.b(),
                         person->head_top().z() - person->feet.z()};
      points.add_point((person->feet + person->head_top()) / 2);
      continue;
    }
    const Posture* clip = find_in(playback.before->postures, person->id);
    const Posture posture = posture_of(*person, clip, playback.tick / ticks_per_second);
    const auto texels = texels_of(*person, posture, playback.reach_of(person->id));
    (is_fine ? fine_ : coarse_).add(texels);
    if (shadow_tier.accepts(pixels, shadows_, detail_)) shadows_.add(texels);
  }
  for (InstanceBatch* instances : {&fine_, &coarse_, &shadows_}) {
    instances->commit();
  }
  points.refill(*points_);
  focal_length_->set(focal_length);
}

}  // namespace throng::viewer
