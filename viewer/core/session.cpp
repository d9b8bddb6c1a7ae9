#include "viewer/core/session.h"

#include "viewer/core/staging.h"

namespace throng::viewer {
namespace {

constexpr float shoulder_height = 1.3F;
/// People on a map who are lower than this, in metres, count as underground.
constexpr float under_the_street = -1.6F;

}  // namespace

Session::Session(Feed& source)
    : feed(source), atlas(source.atlas()), gazetteer(*atlas), rays(*atlas) {
  overlays.set(Overlay::names, true);
  cut_at(std::nullopt);
  cast.update(feed.moment(), cutaway.low, cutaway.high);
}

void Session::update(Seconds elapsed) {
  cast.update(feed.moment(), cutaway.low, cutaway.high,
              ride_ == Ride::none ? PersonId() : person());
  since_asked_ += elapsed;
  if (since_asked_ > Seconds(0.25)) ask_about_subject();
  move_camera(elapsed);
  declare_interest();
}

void Session::ask_about_subject() {
  since_asked_ = {};
  if (subject() == nullptr) return;
  feed.describe(*subject(), while_open([this, asked = selection_](const Dossier& answer) {
    if (asked == selection_) dossier_ = answer;
  }));
}

PersonId Session::person() const {
  if (subject() == nullptr) return {};
  return dossier_ && dossier_->absence.empty() ? dossier_->person : subject()->person;
}

const Actor* Session::carrier() const {
  return ride_ == Ride::none ? nullptr : cast.find(person());
}

/// Moves the cut to follow a person who enters a tunnel or changes floor.
void Session::keep_in_view(const Actor& actor) {
  std::optional<Level> floor = cutaway.floor;
  if (!atlas->city().is_drawn) {
    const bool is_below = actor.level < ground_level && actor.feet.z() < under_the_street;
    if (is_below || cutaway.is_underground() || actor.feet.z() > cutaway.high)
      floor = is_below ? std::optional(actor.level) : std::nullopt;
  } else if (floor && actor.level < city::first_staircase) {
    floor = actor.level;
  }
  if (floor != cutaway.floor) cut_at(floor);
}

void Session::move_camera(Seconds elapsed) {
  const auto eagerness = static_cast<float>(std::min(elapsed.count() * 8, 1.0));
  const Actor* actor = carrier();
  if (actor != nullptr) keep_in_view(*actor);
  if (ride_ == Ride::eyes && actor != nullptr) {
    camera.focus = actor->crown() - Vec3(0, 0, 0.1F);
    if (turns_with_carrier)
      camera.heading = angle_between(camera.heading, actor->heading, eagerness);
  } else if (ride_ == Ride::follow &&
             (actor != nullptr || (dossier_ && dossier_->absence.empty()))) {
    const Vec3 feet = actor != nullptr
                          ? actor->feet
                          : lifted(dossier_->position.point, atlas->height_at(dossier_->position));
    camera.focus += (feet + Vec3(0, 0, shoulder_height) - camera.focus) * eagerness;
    // Raises the camera while a building is between it and the person.
    if (actor != nullptr && !rays.is_clear(actor->crown(), camera.eye(), cutaway))
      camera.orbit(0, 10 * degree * eagerness);
  }
}

void Session::declare_interest() {
  // Beyond this range a person is less than a pixel high, or is hidden by a building.
  const float reach = 600 + 3 * camera.distance;
  const Vec2 eye = plan_of(camera.eye());
  interest_ = {.region = camera.footprint(reach),
               .foreground = Box::around(between(eye, plan_of(camera.focus), 0.9F),
                                         camera.distance < 400 ? 70.0F : 0.0F),
               .routes = overlays[Overlay::routes] ? 200U : 0U,
               .wants_trails = overlays[Overlay::trails]};
  if (person()) interest_.people.push_back(person());
  feed.want(interest_);
}

void Session::select(Selection selection) {
  if (selection == selection_) return;
  selection_ = std::move(selection);
  dossier_.reset();
  if (subject() == nullptr) set_ride(Ride::none);
  ask_about_subject();
}

void Session::select_their_group() {
  if (dossier_ && !dossier_->group_name.empty()) select(Subject{.group = dossier_->group_name});
}

bool Session::is_selected(const Figure& figure) const {
  if (subject() == nullptr) return false;
  if (subject()->group.empty()) return figure.id == subject()->person;
  return dossier_ && dossier_->absence.empty() && figure.group == dossier_->group;
}

PlaceId Session::place_at(const Hit& hit) const {
  const auto& places = atlas->city().places;
  PlaceId smallest;
  for (const PlaceId id : places.ids()) {
    if (places[id].holds(hit.position) &&
        (!smallest || places[id].shape.area() < places[smallest].shape.area()))
      smallest = id;
  }
  return smallest;
}

Selection Session::selection_at(Vec2 pixel) const {
  const std::optional<Hit> hit = rays.cast(camera.ray_through(pixel), cutaway);
  const float reach = hit ? hit->metres : infinity;
  if (const Actor* actor = actor_at(pixel, camera, cast.actors(), reach)) return Subject{actor->id};
  if (const ObjectId object =
          Staging(feed.moment())
              .object_on(camera.ray_through(pixel), reach, cutaway.high, overlays[Overlay::wiring]))
    return object;
  if (const PlaceId place = hit && hit->is_solid ? place_at(*hit) : PlaceId()) return place;
  if (hit && hit->area != city::whole_city) return hit->area;
  return {};
}

void Session::set_ride(Ride ride) {
  if (subject() == nullptr) ride = Ride::none;
  const Ride before = std::exchange(ride_, ride);
  if (ride == before) return;
  if (ride == Ride::eyes) {
    camera.distance = 0;
    camera.pitch = 3 * degree;
    turns_with_carrier = true;
  } else if (before == Ride::eyes || (ride == Ride::follow && camera.distance > 40)) {
    // This keeps the camera below the crowns of trees.
    camera.distance = 9;
    camera.pitch = 15 * degree;
  }
}

void Session::visit(const Landmark& landmark) {
  select(landmark.place ? Selection(landmark.place) : Selection());
  const Level level =
      landmark.place ? atlas->city().places[landmark.place].position.level : ground_level;
  if (level < ground_level || atlas->city().is_drawn) cut_at(level);
  camera.focus =
      lifted(plan_of(landmark.point), atlas->height_at({plan_of(landmark.point), level}));
  camera.distance = std::clamp(3 * landmark.extent, atlas->city().is_drawn ? 25.0F : 90.0F, 600.0F);
  // Uses the lowest pitch from which the landmark is visible.
  for (const float pitch : {45.0F, 60.0F, 75.0F, 88.0F}) {
    camera.pitch = pitch * degree;
    if (rays.is_clear(camera.eye(), landmark.point, cutaway)) break;
  }
}

std::vector<Level> Session::floors() const {
  std::vector<Level> floors;
  for (const auto& [level, sheet] : atlas->city().sheets) {
    if (level < city::first_staircase) floors.push_back(level);
  }
  return floors;
}

void Session::cut_at(std::optional<Level> floor) {
  cutaway = floor ? Cutaway(atlas->city(), *floor) : Cutaway();
  if (!cutaway.is_underground() && !atlas->city().is_drawn) cutaway.low = under_the_street;
  if (ride_ == Ride::none && floor)
    camera.focus.z() = atlas->height_at({plan_of(camera.focus), *floor});
}

void Session::note(Remark::Kind kind, std::string text) {
  constexpr std::size_t most_kept = 200;
  transcript.push_back({kind, std::move(text)});
  ++remarks_made;
  if (transcript.size() > most_kept) transcript.pop_front();
}

Cluster::Then Session::noting_the_reply() {
  return while_open([this](const Cluster::Reply& reply) {
    if (!reply.text.empty())
      note(reply.is_accepted ? Remark::Kind::answer : Remark::Kind::refusal, reply.text);
  });
}

}  // namespace throng::viewer
