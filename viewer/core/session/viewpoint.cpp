#include "viewer/core/session/viewpoint.h"

#include "base/error.h"
#include "base/text.h"

namespace throng::viewer {
namespace {

using Kind = Viewpoint::Kind;

constexpr std::array<std::string_view, 5> kind_names{"street", "air", "top", "follow", "eyes"};
constexpr float street_distance = 19;
constexpr float street_pitch = 10 * degree;
constexpr float street_focus = 1.5F;

Subject parse_subject(std::string_view text) {
  const std::size_t gap = std::min(text.find(' '), text.size());
  const std::string_view rest = unquoted(trim(text.substr(gap)));
  if (fold(text.substr(0, gap)) == "group" && !rest.empty()) return {.group = std::string(rest)};
  const double id = parse_number(rest).value_or(-1);
  if (fold(text.substr(0, gap)) != "person" || id < 0 || id >= UINT32_MAX || id != std::floor(id))
    throw InputError("say whom after the colon, as in \"follow:person 12\" or \"eyes:group G\"");
  return {{static_cast<std::uint32_t>(id)}};
}

std::vector<double> parse_numbers(std::string_view text) {
  std::vector<double> numbers;
  for (const std::string_view part : split(text, ',')) {
    const auto number = parse_number(part);
    if (!number) throw InputError("\"{}\" is not a number", trim(part));
    numbers.push_back(*number);
  }
  if (numbers.size() < 2 || numbers.size() > 5)
    throw InputError("give X,Y and perhaps DISTANCE, BEARING and PITCH, not {} numbers",
                     numbers.size());
  if (numbers.size() > 2 &&
      (numbers[2] < Camera::min_distance || numbers[2] > Camera::max_distance))
    throw InputError("the distance must be from {} to {} m", Camera::min_distance,
                     Camera::max_distance);
  if (numbers.size() > 4 && (numbers[4] < 1 || numbers[4] > 90))
    throw InputError("the pitch must be from 1 to 90 degrees");
  return numbers;
}

const Landmark& landmark_named(const std::string& name, const LandmarkIndex& landmark_index) {
  const std::vector<const Landmark*> found = landmark_index.search(name, 1);
  if (!found.empty()) return *found.front();
  NearMatch match(name);
  for (const Landmark& landmark : landmark_index.landmarks()) {
    match.consider(landmark.name);
  }
  throw InputError("no place or street is called \"{}\"{}", name, match.hint());
}

Camera street_camera(Camera camera, const Vec3& ground, float heading) {
  camera.focus = ground + Vec3(0, 0, street_focus);
  camera.distance = street_distance;
  camera.heading = heading;
  camera.pitch = street_pitch;
  return camera;
}

/// Whether neither a building nor a tree lies between the camera and its focus.
bool has_clear_view(const Camera& camera, const Session& session) {
  constexpr float tree_radius = 3.5F;
  const Segment sight{xy_of(camera.eye()), xy_of(camera.focus)};
  const Box near = sight.bounds().grown(tree_radius);
  return session.ray_caster.is_clear(camera.eye(), camera.focus, session.cutaway) &&
         session.ray_caster.is_clear(camera.focus, camera.eye(), session.cutaway) &&
         std::ranges::none_of(session.atlas->city().scenery.trees, [&](const city::Tree& tree) {
           return near.contains(tree.point) && sight.distance_to(tree.point) < tree_radius;
         });
}

/// Counts the people in the camera's view, giving nearer people more weight.
float crowd_score(const Camera& camera, std::span<const InterpolatedPerson> people) {
  constexpr float depth = 55;
  const Vec2 eye = xy_of(camera.eye());
  const Vec2 ahead = direction_at(camera.heading);
  float score = 0;
  for (const InterpolatedPerson& person : people) {
    const Vec2 offset = xy_of(person.feet) - eye;
    const float along = dot(offset, ahead);
    if (along > 8 && along < depth &&
        std::abs(cross(ahead, offset)) < std::min(along * 0.6F, 12.0F))
      score += 1 - along / depth;
  }
  return score;
}

/// Looks along the busiest street called `name` or, if that is empty, near the city's centre.
std::optional<Camera> busiest_street_camera(const Session& session, const std::string& name) {
  constexpr std::size_t max_tried = 200;
  std::vector<const Landmark*> streets;
  for (const Landmark& landmark : session.landmark_index.landmarks()) {
    if (!landmark.place && (name.empty() ? landmark.extent > 30 : landmark.name == name))
      streets.push_back(&landmark);
  }
  std::ranges::stable_sort(streets, {}, [&](const Landmark* street) {
    return distance(xy_of(street->point), session.landmark_index.bounds().centre());
  });
  streets.resize(std::min(streets.size(), max_tried));

  std::optional<Camera> best;
  float best_score = -1;
  for (const Landmark* street : streets) {
    for (const float sign : {1.0F, -1.0F}) {
      // Aims at the start of the segment, at an angle, so as to show more than the empty road.
      const Vec3 start = street->point - with_z(street->direction * (sign * street->extent / 2), 0);
      for (const float angle_offset : {-30 * degree, 30 * degree, -12 * degree}) {
        const Camera camera =
            street_camera(session.camera, start, angle_of(street->direction * sign) + angle_offset);
        const float score = crowd_score(camera, session.people.all());
        if (score > best_score && has_clear_view(camera, session))
          std::tie(best, best_score) = std::pair{camera, score};
      }
    }
  }
  return best;
}

/// Looks at a place from the front, trying other angles and distances until the view is clear.
Camera camera_facing(PlaceId id, const Session& session) {
  const city::Atlas& atlas = *session.atlas;
  const city::Place& place = atlas.city().places[id];
  const Position spot = place.access_points.empty() ? place.position : atlas.meeting_point(id);
  const Vec3 ground = with_z(spot.point, atlas.height_at(spot));
  const float front_heading = angle_of(place.position.point - spot.point);
  for (const float distance : {street_distance, 11.0F, 7.0F}) {
    for (const float turn : {40.0F, -40.0F, 0.0F, 65.0F, -65.0F, 85.0F, -85.0F, 130.0F, -130.0F}) {
      Camera camera = street_camera(session.camera, ground, front_heading + turn * degree);
      camera.distance = distance;
      if (has_clear_view(camera, session)) return camera;
    }
  }
  Camera from_above = street_camera(session.camera, ground, front_heading);
  from_above.pitch = 70 * degree;
  return from_above;
}

void look_down(Session& session, bool is_top_down) {
  constexpr float max_oblique_span = 1200;
  Camera& camera = session.camera;
  const Box& bounds = session.landmark_index.bounds();
  const float span = std::max(bounds.size().y, bounds.size().x * camera.size.y / camera.size.x);
  // An oblique view aims short of the centre, because the near half takes up more of the screen.
  camera.heading = is_top_down ? pi / 2 : 112 * degree;
  const float nearer = is_top_down ? 0 : 0.16F * std::min(span, max_oblique_span);
  camera.focus = with_z(bounds.centre() - direction_at(camera.heading) * nearer, camera.focus.z());
  camera.distance =
      std::clamp((is_top_down ? 1.35F * span : 1.4F * std::min(span, max_oblique_span)) + 5,
                 Camera::min_distance, Camera::max_distance);
  camera.pitch = is_top_down ? pi / 2 : 40 * degree;
}

void look_at_coordinates(const std::vector<double>& numbers, Session& session) {
  const city::Origin& origin = session.atlas->city().origin;
  const auto number = [&](std::size_t index, double fallback) {
    return static_cast<float>(index < numbers.size() ? numbers[index] : fallback);
  };
  const Vec2 point{static_cast<float>(numbers[0] - origin.x),
                   static_cast<float>(numbers[1] - origin.y)};
  if (!is_in_range(point))
    throw InputError("{:g}, {:g} is outside the city", numbers[0], numbers[1]);
  session.camera.focus = with_z(point, session.camera.focus.z());
  session.camera.distance = number(2, 60);
  session.camera.heading = std::remainder(90 - number(3, 0), 360.0F) * degree;
  session.camera.pitch = number(4, 40) * degree;
}

void look_at(const std::string& name, Kind kind, Session& session) {
  const Landmark& landmark = landmark_named(name, session.landmark_index);
  const std::optional<Level> floor = session.cutaway.floor;
  session.go_to_landmark(landmark);
  session.select({});
  if (floor) session.cut_at(floor);
  if (kind == Kind::top) {
    session.camera.heading = session.camera.pitch = pi / 2;
  } else if (kind == Kind::street) {
    session.camera = landmark.place
                         ? camera_facing(landmark.place, session)
                         : busiest_street_camera(session, landmark.name).value_or(session.camera);
  }
}

}  // namespace

Viewpoint parse_viewpoint(std::string_view text) {
  const std::string plain(trim(straighten_quotes(to_valid_utf8(text))));
  if (plain.find_first_of("-+.0123456789") == 0)
    return {.kind = Kind::numbers, .numbers = parse_numbers(plain)};
  const std::size_t colon = std::min(plain.find(':'), plain.size());
  const std::string word = fold(plain.substr(0, colon));
  const std::string rest(trim(plain.substr(std::min(colon + 1, plain.size()))));
  const auto kind = enum_named<Kind>(kind_names, word);
  if (!kind)
    throw InputError("\"{}\" is not street, air, top, follow, eyes or X,Y,DISTANCE,BEARING,PITCH{}",
                     plain.substr(0, colon), did_you_mean(word, kind_names));
  if (kind == Kind::follow || kind == Kind::eyes) return {*kind, "", parse_subject(rest)};
  return {*kind, std::string(unquoted(rest))};
}

void apply_viewpoint(const Viewpoint& viewpoint, Session& session) {
  if (viewpoint.kind == Kind::numbers) return look_at_coordinates(viewpoint.numbers, session);
  if (!viewpoint.place.empty()) return look_at(viewpoint.place, viewpoint.kind, session);
  look_down(session, viewpoint.kind == Kind::top);
  if (viewpoint.kind == Kind::street && !session.atlas->city().is_authored) {
    session.camera = busiest_street_camera(session, "").value_or(session.camera);
  } else if (viewpoint.kind == Kind::follow || viewpoint.kind == Kind::eyes) {
    session.select(viewpoint.subject);
    session.camera.distance = Camera::max_distance;
    session.set_camera_mode(viewpoint.kind == Kind::eyes ? CameraMode::first_person
                                                         : CameraMode::follow);
  }
}

std::string describe_camera(const Camera& camera, const city::Origin& origin) {
  return fmt::format("{:.1f},{:.1f},{:.0f},{:.0f},{:.0f}", origin.x + camera.focus.x(),
                     origin.y + camera.focus.y(), std::max(camera.distance, Camera::min_distance),
                     std::fmod(810 - camera.heading / degree, 360),
                     std::max(camera.pitch / degree, 1.0F));
}

}  // namespace throng::viewer
