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

/// What the camera does with the person who is selected.
enum class Ride : std::uint8_t { none, follow, eyes };

/// A line of the console.
struct Remark {
  enum class Kind : std::uint8_t { said, answer, refusal };

  Kind kind = Kind::answer;
  std::string text;
};

/// What the user is looking at in one city, and how. It knows nothing of windows or drawing. It is
/// shared only so that answers which come late can tell that it has gone.
class Session : public std::enable_shared_from_this<Session> {
 public:
  /// The feed must have its city.
  explicit Session(Feed& source);

  /// Once for each picture, after the feed has advanced.
  void update(Seconds elapsed);

  const Selection& selection() const { return selection_; }
  void select(Selection selection);
  /// The person, object, place or area that is there, or nothing.
  Selection selection_at(Vec2 pixel) const;
  /// Null unless people are selected.
  const Subject* subject() const { return std::get_if<Subject>(&selection_); }
  /// Of the subject, once it has come.
  const std::optional<Dossier>& dossier() const { return dossier_; }
  bool is_selected(const Figure& figure) const;
  /// Widens a selection from a person to their group, if they have one.
  void select_their_group();
  /// The building or other place that was hit, if any.
  PlaceId place_at(const Hit& hit) const;

  Ride ride() const { return ride_; }
  void set_ride(Ride ride);
  /// The one whom the camera rides with, if they are outdoors.
  const Actor* carrier() const;
  /// Moves the camera there, and selects it.
  void visit(const Landmark& landmark);

  /// Those that can be cut open, from the lowest up.
  std::vector<Level> floors() const;
  /// Nothing for the whole city.
  void cut_at(std::optional<Level> floor);

  void note(Remark::Kind kind, std::string text);
  /// Puts the reply in the transcript. An order that is accepted has none.
  Cluster::Then noting_the_reply();
  /// Wraps a handler, which is then called only while this session lasts.
  auto while_open(const auto& handler) {
    return [alive = weak_from_this(), handler](const auto& answer) {
      if (!alive.expired()) handler(answer);
    };
  }

  /// Ticks since the midnight before the run.
  double time_of_day() const { return feed.clock().start + feed.moment().tick; }
  /// The snapshot that says what cannot be blended.
  const Snapshot& snapshot() const { return *feed.moment().before; }
  const Box& foreground() const { return interest_.foreground; }

  Feed& feed;
  const std::shared_ptr<const city::Atlas> atlas;
  const Gazetteer gazetteer;
  const RayCaster rays;
  Cast cast;
  Camera camera;
  /// Through somebody's eyes, until the user turns or walks.
  bool turns_with_carrier = true;
  Cutaway cutaway;
  Overlays overlays;
  std::deque<Remark> transcript;
  /// Counts on when old remarks are dropped.
  std::size_t remarks_made = 0;

 private:
  void ask_about_subject();
  /// The subject, or a group's first member once that is known.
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
