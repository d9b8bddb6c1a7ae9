#pragma once

#include <deque>
#include <variant>

#include "viewer/core/cluster.h"
#include "viewer/core/feed.h"
#include "viewer/core/gazetteer.h"
#include "viewer/core/overlays.h"
#include "viewer/core/picking.h"

namespace throng::viewer {

using Selection = std::variant<std::monostate, Subject, AreaId, PlaceId, ObjectId>;

/// How the camera tracks the selected person.
enum class Ride : std::uint8_t { none, follow, eyes };

struct Remark {
  enum class Kind : std::uint8_t { said, answer, refusal };

  Kind kind = Kind::answer;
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
  const std::optional<Dossier>& dossier() const { return dossier_; }
  bool is_selected(const Figure& figure) const;
  /// Selects the group of the selected person, if there is one.
  void select_their_group();
  /// Returns the smallest place that contains the hit, if any.
  PlaceId place_at(const Hit& hit) const;

  Ride ride() const { return ride_; }
  void set_ride(Ride ride);
  /// Returns the person that the camera tracks, or null if there is none or they are indoors.
  const Actor* carrier() const;
  /// Moves the camera to the landmark, and selects it if it is a place.
  void visit(const Landmark& landmark);

  /// The levels at which the city can be cut, lowest first.
  std::vector<Level> floors() const;
  /// Pass nullopt to show the whole city.
  void cut_at(std::optional<Level> floor);

  void note(Remark::Kind kind, std::string text);
  /// Returns a callback that prints a reply's text, if it has any, to the transcript.
  Cluster::Then noting_the_reply();
  /// Wraps a callback so that it does nothing once this session has been destroyed.
  auto while_open(const auto& handler) {
    return [alive = weak_from_this(), handler](const auto& answer) {
      if (!alive.expired()) handler(answer);
    };
  }

  /// In ticks since the midnight before the run's start.
  double time_of_day() const { return feed.clock().start + feed.moment().tick; }
  /// The earlier of the two current frames, for state that cannot be interpolated.
  const Snapshot& snapshot() const { return *feed.moment().before; }
  const Box& foreground() const { return interest_.foreground; }

  Feed& feed;
  const std::shared_ptr<const city::Atlas> atlas;
  const Gazetteer gazetteer;
  const RayCaster rays;
  Cast cast;
  Camera camera;
  /// In first person, whether the camera turns with the person. Turning or walking clears this.
  bool turns_with_carrier = true;
  Cutaway cutaway;
  Overlays overlays;
  std::deque<Remark> transcript;
  /// Includes the old lines that have been dropped from the transcript.
  std::size_t remarks_made = 0;

 private:
  void ask_about_subject();
  /// The selected person, or the selected group's first member once that is known.
  PersonId person() const;
  void keep_in_view(const Actor& actor);
  void move_camera(Seconds elapsed);
  void declare_interest();

  Selection selection_;
  std::optional<Dossier> dossier_;
  Seconds since_asked_{};
  Ride ride_ = Ride::none;
  Interest interest_;
};

}  // namespace throng::viewer
