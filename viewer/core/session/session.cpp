#include "viewer/core/session/session.h"

namespace throng::viewer {

constexpr float shoulder_height = 1.3F;
/// People on a map who are lower than this, in metres, count as underground.
constexpr float underground_height = -1.6F;

Session::Session(Feed& source)
    : feed(source), atlas(source.atlas()), landmark_index(*atlas), ray_caster(*atlas) {
  overlays.set(Overlay::names, true);
  cut_at(std::nullopt);
  people.update(feed.playback(), cutaway.low, cutaway.high);
}

void Session::update(Seconds elapsed) {
  people.update(feed.playback(), cutaway.low, cutaway.high,
                camera_mode_ == CameraMode::free ? PersonId() : selected_person_id());
  since_request_ += elapsed;
  if (since_request_ > Seconds(0.25)) request_details();
  move_camera(elapsed);

  // Beyond this range a person is less than a pixel high, or is hidden by a building.
  const float range = 600 + 3 * camera.distance;
  const Vec2 eye = xy_of(camera.eye());
  AreaOfInterest interest{.region = camera.footprint(range),
                          .routes = overlays[Overlay::routes] ? 200U : 0U,
                          .wants_trails = overlays[Overlay::trails]};
  interest.foreground =
      Box::around(lerp(eye, xy_of(camera.focus), 0.9F), camera.distance < 400 ? 70.0F : 0.0F);
  if (selected_person_id()) interest.people.push_back(selected_person_id());
  feed.set_interest(interest);
}

void Session::request_details() {
  since_request_ = {};
  if (subject() == nullptr) return;
  const auto store = [this, asked = selection_](const PersonDetails& answer) {
    if (asked == selection_) details_ = std::make_shared<PersonDetails>(answer);
  };
  feed.request_details(*subject(), if_alive(store));
}

PersonId Session::selected_person_id() const {
  if (subject() == nullptr) return {};
  return found() != nullptr ? PersonId{details_->person()} : subject()->person;
}

/// Moves the cut to follow a person who enters a tunnel or changes floor.
void Session::keep_in_view(const InterpolatedPerson& person) {
  std::optional<Level> floor = cutaway.floor;
  if (!atlas->city().is_authored) {
    const bool is_below = person.level < ground_level && person.feet.z() < underground_height;
    if (is_below || cutaway.is_underground() || person.feet.z() > cutaway.high)
      floor = is_below ? std::optional(person.level) : std::nullopt;
  } else if (floor && person.level < city::first_staircase_level) {
    floor = person.level;
  }
  if (floor != cutaway.floor) cut_at(floor);
}

void Session::move_camera(Seconds elapsed) {
  const auto smoothing = static_cast<float>(std::min(elapsed.count() * 8, 1.0));
  const InterpolatedPerson* person = tracked_person();
  if (person != nullptr) keep_in_view(*person);
  if (camera_mode_ == CameraMode::first_person && person != nullptr) {
    camera.focus = person->head_top() - Vec3(0, 0, 0.1F);
    if (turns_with_person) camera.heading = lerp_angle(camera.heading, person->heading, smoothing);
  } else if (camera_mode_ == CameraMode::follow && (person != nullptr || found() != nullptr)) {
    const Vec3 feet = person != nullptr ? person->feet : reported_feet();
    camera.focus += (feet + Vec3(0, 0, shoulder_height) - camera.focus) * smoothing;
    // Raises the camera while a building is between it and the person.
    if (person != nullptr && !ray_caster.is_clear(person->head_top(), camera.eye(), cutaway))
      camera.orbit(0, 10 * degree * smoothing);
  }
}

void Session::select(Selection selection) {
  if (selection == selection_) return;
  selection_ = std::move(selection);
  details_.reset();
  if (subject() == nullptr) set_camera_mode(CameraMode::free);
  request_details();
}

void Session::select_their_group() {
  if (details_ && !details_->group().empty()) select(Subject{.group = details_->group()});
}

bool Session::is_selected(const PersonSnapshot& person) const {
  if (subject() == nullptr) return false;
  if (subject()->group.empty()) return person.id == subject()->person;
  return found() != nullptr && person.group.value == details_->group_id();
}

PlaceId Session::place_at(const RayHit& hit) const {
  const auto& places = atlas->city().places;
  PlaceId smallest;
  for (const PlaceId id : places.ids()) {
    if (places[id].contains(hit.position) &&
        (!smallest || places[id].shape.area() < places[smallest].shape.area()))
      smallest = id;
  }
  return smallest;
}

Selection Session::selection_at(Vec2 pixel) const {
  const Ray ray = Projector(camera).ray_through(pixel);
  const std::optional<RayHit> hit = ray_caster.cast(ray, cutaway);
  const float range = hit ? hit->metres : infinity;
  if (const InterpolatedPerson* person = person_at(pixel, camera, people.all(), range))
    return Subject{person->id};
  if (const ObjectId id = objects().pick_object(ray, range, cutaway.high)) return id;
  if (const PlaceId place = hit && hit->is_solid ? place_at(*hit) : PlaceId()) return place;
  if (hit && hit->area != city::whole_city) return hit->area;
  return {};
}

void Session::set_camera_mode(CameraMode mode) {
  if (subject() == nullptr) mode = CameraMode::free;
  const CameraMode before = std::exchange(camera_mode_, mode);
  if (mode == before) return;
  if (mode == CameraMode::first_person) {
    camera.distance = 0;
    camera.pitch = 3 * degree;
    turns_with_person = true;
  } else if (before == CameraMode::first_person ||
             (mode == CameraMode::follow && camera.distance > 40)) {
    // This keeps the camera below the crowns of trees.
    camera.distance = 9;
    camera.pitch = 15 * degree;
  }
}

void Session::go_to_landmark(const Landmark& landmark) {
  select(landmark.place ? Selection(landmark.place) : Selection());
  const Level level =
      landmark.place ? atlas->city().places[landmark.place].position.level : ground_level;
  if (level < ground_level || atlas->city().is_authored) cut_at(level);
  camera.focus = with_z(xy_of(landmark.point), atlas->height_at({xy_of(landmark.point), level}));
  camera.distance =
      std::clamp(3 * landmark.extent, atlas->city().is_authored ? 25.0F : 90.0F, 600.0F);
  // Uses the lowest pitch from which the landmark is visible.
  for (const float pitch : {45.0F, 60.0F, 75.0F, 88.0F}) {
    camera.pitch = pitch * degree;
    if (ray_caster.is_clear(camera.eye(), landmark.point, cutaway)) break;
  }
}

std::vector<Level> Session::floors() const {
  std::vector<Level> floors;
  for (const auto& [level, geometry] : atlas->city().levels) {
    if (level < city::first_staircase_level) floors.push_back(level);
  }
  return floors;
}

void Session::cut_at(std::optional<Level> floor) {
  constexpr float head_room = 2.1F;
  const auto& levels = atlas->city().levels;
  cutaway = {floor};
  if (floor) cutaway.high = (levels.contains(*floor) ? levels.at(*floor).height : 0) + head_room;
  if (!cutaway.is_underground() && !atlas->city().is_authored) cutaway.low = underground_height;
  if (camera_mode_ == CameraMode::free && floor)
    camera.focus.z() = atlas->height_at({xy_of(camera.focus), *floor});
}

void Session::print(TranscriptLine::Kind kind, std::string text) {
  constexpr std::size_t max_kept = 200;
  transcript.push_back({kind, std::move(text)});
  ++lines_printed;
  if (transcript.size() > max_kept) transcript.pop_front();
}

ClusterClient::ReplyHandler Session::reply_printer() {
  return if_alive([this](const ClusterClient::Reply& reply) {
    using Kind = TranscriptLine::Kind;
    if (!reply.text.empty()) print(reply.is_accepted ? Kind::reply : Kind::error, reply.text);
  });
}

}  // namespace throng::viewer
