#pragma once

#include "viewer/core/session.h"

namespace throng::viewer {

/// As in proto::Formation.
enum class Formation : std::uint8_t { spread, line, queue, circle };

inline constexpr std::array formation_names{"spread out", "line", "queue", "circle"};

/// Turns what the user does into orders. Each is told in the session's transcript, as is the reason
/// if it cannot be given.
class Steering {
 public:
  explicit Steering(Session& session) : session_(session) {}

  void say(const std::string& sentence);
  /// Each once the one before has been accepted, since it may name what that one makes.
  void say_in_turn(std::span<const std::string> sentences);

  /// Selects what is at that pixel. An object that has a port named `click` gets a message there.
  void click(Vec2 pixel);
  /// Sends those who are selected to what is at that pixel.
  void send_to(Vec2 pixel);
  /// They take it up where they are, and wherever they are sent next.
  void form(Formation formation);
  Formation formation() const {
    return session_.selection() == formed_ ? formation_ : Formation::spread;
  }
  void halt();
  void take_over();
  void release();

  /// Looks through the eyes of the selected person, or else of a new one at the camera's focus.
  void embody();
  /// The person goes back to their own plan, and one who was made for this is removed.
  void disembody();
  bool is_embodied() const { return avatar_.has_value(); }
  /// In metres a second. Call it for every picture: an order is given only when it is needed.
  void walk(Vec2 velocity, Seconds elapsed);

 private:
  struct Avatar {
    Subject subject;
    bool is_own = false;
    /// Unset until the first key, so that a look through somebody's eyes does not disturb them.
    std::optional<Vec2> velocity;
    Seconds since_order{};
  };

  /// Null, with the reason noted, for a recording.
  Cluster* cluster();
  /// For whoever is selected. `what` is a phrase such as `halt`.
  void order(proto::Order& order, const std::string& what);
  void create_avatar();

  Session& session_;
  /// The last that was picked, and for whom.
  Formation formation_ = Formation::spread;
  Selection formed_;
  std::optional<Avatar> avatar_;
};

}  // namespace throng::viewer
