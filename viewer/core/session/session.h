#pragma once

#include <bitset>
#include <deque>
#include <variant>

#include "viewer/core/feed/feed.h"
#include "viewer/core/frame/interpolated_objects.h"
#include "viewer/core/session/landmark_index.h"
#include "viewer/core/session/picking.h"

namespace throng::viewer {

using Selection = std::variant<std::monostate, Subject, AreaId, PlaceId, ObjectId>;

/// How the camera tracks the selected person.
enum class CameraMode : std::uint8_t { free, follow, first_person };

enum class Overlay : std::uint8_t {
  density,
  pressure,
  trails,
  routes,
  areas,
  graphs,
  navmesh,
  balloons,
  cluster,
  names,
  wiring
};

/// These two are in the order of `Overlay`.
inline constexpr std::string_view overlay_keys = "1p234567890";
inline constexpr std::array<std::string_view, overlay_keys.size()> overlay_names{
    "density", "pressure", "trails",  "routes", "areas", "graphs",
    "navmesh", "balloons", "cluster", "names",  "wiring"};

class Overlays {
 public:
  bool operator[](Overlay overlay) const { return on_[static_cast<std::size_t>(overlay)]; }
  void set(Overlay overlay, bool is_on) { on_[static_cast<std::size_t>(overlay)] = is_on; }

 private:
  std::bitset<overlay_names.size()> on_;
};

struct TranscriptLine {
  enum class Kind : std::uint8_t { input, reply, error };

  Kind kind = Kind::reply;
  std::string text;
};

/// The viewer's state for one city: camera, selection, overlays and console, but no drawing. It is
/// held by shared_ptr only so that late callbacks can detect that it has been destroyed.
class Session : public std::enable_shared_from_this<Session> {
 public:
  /// The feed must already have its city.
  explicit Session(Feed& source);

  /// Call once per render, after the feed has advanced.
  void update(Seconds elapsed);

  const Selection& selection() const { return selection_; }
  void select(Selection selection);
  /// Returns the person, object, place or area under `pixel`, or an empty selection.
  Selection selection_at(Vec2 pixel) const;
  /// Returns null unless a person or a group is selected.
  const Subject* subject() const { return std::get_if<Subject>(&selection_); }
  /// The details of the selected person or group, once the feed has answered.
  const std::shared_ptr<const PersonDetails>& details() const { return details_; }
  /// Returns null unless the feed has answered, and has found the person.
  const PersonDetails* found() const {
    return details_ && details_->absence().empty() ? details_.get() : nullptr;
  }
  /// Where the feed last placed the selected person, who may be indoors. Requires `found()`.
  Vec3 reported_feet() const {
    const Position position = proto::position_of(details_->position());
    return with_z(position.point, atlas->height_at(position));
  }
  bool is_selected(const PersonSnapshot& person) const;
  /// Selects the group of the selected person, if there is one.
  void select_their_group();
  /// Returns the smallest place that contains the hit, if any.
  PlaceId place_at(const RayHit& hit) const;

  CameraMode camera_mode() const { return camera_mode_; }
  void set_camera_mode(CameraMode mode);
  void toggle_follow() {
    set_camera_mode(camera_mode_ == CameraMode::follow ? CameraMode::free : CameraMode::follow);
  }
  /// Returns the person that the camera tracks, or null if there is none or they are indoors.
  const InterpolatedPerson* tracked_person() const {
    return camera_mode_ == CameraMode::free ? nullptr : people.find(selected_person_id());
  }
  /// Moves the camera to the landmark, and selects it if it is a place.
  void go_to_landmark(const Landmark& landmark);

  /// The levels at which the city can be cut, lowest first.
  std::vector<Level> floors() const;
  /// Pass nullopt to show the whole city.
  void cut_at(std::optional<Level> floor);

  void print(TranscriptLine::Kind kind, std::string text);
  void print_error(std::string text) { print(TranscriptLine::Kind::error, std::move(text)); }
  /// Returns a callback that prints a reply's text, if it has any, to the transcript.
  ClusterClient::ReplyHandler reply_printer();
  /// Wraps a callback so that it does nothing once this session has been destroyed.
  auto if_alive(const auto& handler) {
    return [alive = weak_from_this(), handler](const auto& answer) {
      if (!alive.expired()) handler(answer);
    };
  }

  /// In ticks since the midnight before the run's start.
  double time_of_day() const { return feed.clock().start + feed.playback().tick; }
  bool is_live() const { return feed.cluster() != nullptr; }
  /// The earlier of the two current frames, for state that cannot be interpolated.
  const Snapshot& snapshot() const { return *feed.playback().before; }
  InterpolatedObjects objects() const { return {feed.playback(), overlays[Overlay::wiring]}; }

  Feed& feed;
  const std::shared_ptr<const city::Atlas> atlas;
  const LandmarkIndex landmark_index;
  const RayCaster ray_caster;
  InterpolatedPeople people;
  Camera camera;
  /// In first person, whether the camera turns with the person. Turning or walking clears this.
  bool turns_with_person = true;
  Cutaway cutaway;
  Overlays overlays;
  std::deque<TranscriptLine> transcript;
  /// Includes the old lines that have been dropped from the transcript.
  std::size_t lines_printed = 0;

 private:
  void request_details();
  /// The selected person, or the selected group's first member once that is known.
  PersonId selected_person_id() const;
  void keep_in_view(const InterpolatedPerson& person);
  void move_camera(Seconds elapsed);

  Selection selection_;
  std::shared_ptr<const PersonDetails> details_;
  Seconds since_request_{};
  CameraMode camera_mode_ = CameraMode::free;
};

}  // namespace throng::viewer
