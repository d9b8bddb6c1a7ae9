#include "viewer/draw/people.h"

#include <osg/PointSprite>

#include "viewer/draw/figure_model.h"
#include "viewer/draw/programs.h"

namespace throng::viewer {
namespace {

/// A level of detail: the least height on screen in pixels, and the most people who get it.
struct Tier {
  float pixels = 0;
  float budget = 0;

  bool takes(float height, const Instances& taken, Detail detail) const {
    return height * std::sqrt(detail) >= pixels &&
           static_cast<float>(taken.size()) < budget * detail;
  }
};

constexpr Tier fine_tier{42, 45};
constexpr Tier coarse_tier{10, 350};
constexpr Tier shadow_tier{16, 120};

}  // namespace

People::People(Detail detail)
    : detail_(detail),
      fine_(fine_figure(), texels_a_figure,
            state_with("instance.vert", "plain.frag", Pass::people)),
      coarse_(coarse_figure(), texels_a_figure,
              state_with("instance.vert", "plain.frag", Pass::people)),
      shadows_(figure_shadow(), texels_a_figure, shadow_state_with("cast_shadow.vert")),
      specks_(Mesh().geometry()) {
  const osg::ref_ptr state = state_with("speck.vert", "speck.frag", Pass::sky);
  state->addUniform(focal_length_);
  state->setMode(GL_VERTEX_PROGRAM_POINT_SIZE, osg::StateAttribute::ON);
  state->setMode(GL_CLIP_DISTANCE0, osg::StateAttribute::OFF);
  state->setTextureAttributeAndModes(0, new osg::PointSprite);
  specks_->setStateSet(state);
}

NodePtr People::node() const {
  return group_of(nullptr, {fine_.node(), coarse_.node(), shadows_.node(), specks_});
}

void People::update(const Session& session) {
  const Lens lens(session.camera);
  const float focal_length = session.camera.focal_length();
  const Actor* self = session.ride() == Ride::eyes ? session.carrier() : nullptr;
  // Pairs of height on screen, in pixels, and person.
  std::vector<std::pair<float, const Actor*>> seen;
  for (const Actor& actor : session.cast.actors()) {
    if (&actor != self && lens.pixel_of(actor.feet, 3))
      seen.emplace_back(anatomy::height * focal_length / (actor.feet - lens.eye()).length(),
                        &actor);
  }
  const auto small = std::partition(seen.begin(), seen.end(), [&](const auto& entry) {
    return entry.first * std::sqrt(detail_) >= coarse_tier.pixels;
  });
  std::sort(seen.begin(), small, std::greater());

  for (Instances* instances : {&fine_, &coarse_, &shadows_}) {
    instances->clear();
  }
  Mesh specks;
  const std::map<PersonId, Posture>& clips = session.snapshot().postures;
  for (const auto& [pixels, actor] : seen) {
    const bool is_fine = fine_tier.takes(pixels, fine_, detail_);
    if (!is_fine && !coarse_tier.takes(pixels, coarse_, detail_)) {
      const Outfit outfit(*actor);
      specks.colour = outfit.top;
      specks.pattern = {outfit.legs.r(), outfit.legs.g(), outfit.legs.b(),
                        actor->crown().z() - actor->feet.z()};
      specks.add_point((actor->feet + actor->crown()) / 2);
      continue;
    }
    const auto clip = clips.find(actor->id);
    const auto texels = texels_of(*actor,
                                  posture_of(*actor, clip == clips.end() ? nullptr : &clip->second,
                                             session.feed.moment().tick / ticks_per_second),
                                  session.feed.moment().reach_of(actor->id));
    (is_fine ? fine_ : coarse_).add(texels);
    if (shadow_tier.takes(pixels, shadows_, detail_)) shadows_.add(texels);
  }
  for (Instances* instances : {&fine_, &coarse_, &shadows_}) {
    instances->commit();
  }
  specks.refill(*specks_);
  focal_length_->set(focal_length);
}

}  // namespace throng::viewer
