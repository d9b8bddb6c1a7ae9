#include "viewer/draw/overlays/pressure_overlay.h"

#include "base/crowd_pressure.h"
#include "viewer/core/frame/colour_scale.h"

namespace throng::viewer {
namespace {

std::vector<std::optional<float>> pressures_in(const Snapshot& snapshot) {
  std::vector<MovingPoint> points;
  points.reserve(snapshot.people.size());
  for (const PersonSnapshot& person : snapshot.people) {
    points.push_back({xy_of(person.feet), person.feet.z(), person.velocity});
  }
  return crowd_pressures(points);
}

void add_pressure_disc(const Vec3& centre, Mesh& mesh) {
  constexpr int corners = 8;
  // Discs of this size cover a crowd that is dense enough to have a pressure.
  constexpr float radius = 0.32F;
  for (int corner = 0; corner < corners; ++corner) {
    const float angle = 2 * pi * static_cast<float>(corner) / corners;
    mesh.add_vertex(centre + Vec3(std::cos(angle), std::sin(angle), 0) * radius, osg::Z_AXIS);
  }
  mesh.add_fan(corners);
}

}  // namespace

void PressureOverlay::update(const Session& session) {
  constexpr float above_heads = 2;
  set_visible(*discs_, session.overlays[Overlay::pressure]);
  if (!session.overlays[Overlay::pressure]) return;
  const SnapshotPtr& snapshot = session.feed.playback().before;
  if (std::exchange(measured_, snapshot) != snapshot) pressures_ = pressures_in(*snapshot);

  Mesh mesh;
  for (std::size_t index = 0; index < pressures_.size(); ++index) {
    const std::optional<float>& pressure = pressures_[index];
    if (!pressure) continue;
    const InterpolatedPerson* person = session.people.find(snapshot->people[index].id);
    if (person == nullptr) continue;
    mesh.colour = colour_on_scale(pressure_scale.position_of(*pressure));
    mesh.colour.a() = 0.85F;
    add_pressure_disc(person->feet + Vec3(0, 0, above_heads), mesh);
  }
  mesh.refill(*discs_);
}

}  // namespace throng::viewer
