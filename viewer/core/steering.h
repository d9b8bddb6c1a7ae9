#pragma once

#include "viewer/core/session.h"

namespace throng::viewer {

/// Has the same values as proto::Formation::Kind.
enum class Formation : std::uint8_t { spread, line, queue, circle };

inline constexpr std::array formation_names{"spread out", "line", "queue", "circle"};

/// Turns the user's actions into orders for the cluster. Each order is echoed in the session's
/// transcript, as is the reason if it is refused.
class Steering {
 public:
  explicit Steering(Session& session) : session_(session) {}

  void say(const std::string& sentence);
  /// Sends each sentence once the previous one is accepted, since it may use what that creates.
  void say_in_turn(std::span<const std::string> sentences);

  /// Selects what is under `pixel`. If that is an object with a `click` port, sends it a message.
  void click(Vec2 pixel);
  /// Sends the selected people to the point under `pixel`.
  void send_to(Vec2 pixel);
  /// The selected people take the formation where they stand, and again wherever they are sent.
  void form(Formation formation);
  Formation formation() const {
    return session_.selection() == formed_ ? formation_ : Formation::spread;
  }
  void halt();
  void take_over();
  void release();

  /// Enters first person as the selected person, or as a new person at the camera's focus.
  void embody();
  /// Releases the person to their own plan, or removes them if they were spawned as an avatar.
  void disembody();
  bool is_embodied() const { return avatar_.has_value(); }
  /// `velocity` is in m/s. Call once per render: an order is sent only if the velocity changes.
  void walk(Vec2 velocity, Seconds elapsed);

 private:
  struct Avatar {
    Subject subject;
    bool is_own = false;
    /// Unset until the user first walks, so that merely looking does not take the person over.
    std::optional<Vec2> velocity;
    Seconds since_order{};
  };

  /// For a recording, prints an error and returns null.
  Cluster* cluster();
  /// Sends an order to the selected people. `what` is its text in the transcript, such as `halt`.
  void order(proto::Order& order, const std::string& what);
  void create_avatar();

  Session& session_;
  /// The formation that was last picked, and the selection that it was picked for.
  Formation formation_ = Formation::spread;
  Selection formed_;
  std::optional<Avatar> avatar_;
};

}  // namespace throng::viewer
