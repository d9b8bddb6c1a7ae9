#pragma once

#include "proto/orders.pb.h"
#include "viewer/core/session/session.h"

namespace throng::viewer {

using Formation = proto::Formation::Kind;

/// The formations that the viewer offers, in the order of their values.
inline constexpr std::array formation_names{"spread out", "line", "queue", "circle"};

/// Turns the user's actions into orders for the cluster. Each order is echoed in the session's
/// transcript, as is the reason if it is refused.
class OrderSender {
 public:
  explicit OrderSender(Session& session) : session_(session) {}

  void send_sentence(const std::string& sentence) { send_sentences({&sentence, 1}); }
  /// Sends each sentence once the previous one is accepted, since it may use what that creates.
  void send_sentences(std::span<const std::string> sentences);

  /// Selects what is under `pixel`. If that is an object with a `click` port, sends it a message.
  void click(Vec2 pixel);
  /// Sends the selected people to the point under `pixel`.
  void send_to(Vec2 pixel);
  /// The selected people take the formation where they stand, and again wherever they are sent.
  void set_formation(Formation formation);
  Formation formation() const {
    return session_.selection() == formation_selection_ ? formation_ : proto::Formation::SPREAD;
  }
  void halt();
  void take_over();
  void release();

  /// Releases the person to their own plan, or removes them if they were spawned as an avatar.
  void leave_first_person();
  /// Enters first person as the selected person, or as a new one at the camera's focus, or leaves.
  void toggle_first_person();
  bool has_avatar() const { return avatar_.has_value(); }
  /// `velocity` is in m/s. Call once per render: an order is sent only if the velocity changes.
  void walk(Vec2 velocity, Seconds elapsed);

 private:
  struct Avatar {
    Subject subject;
    bool is_spawned = false;
    /// Unset until the user first walks, so that merely looking does not take the person over.
    std::optional<Vec2> velocity;
    Seconds since_order{};
  };

  /// For a recording, prints an error and returns null.
  ClusterClient* cluster();
  /// Sends an order to the selected people. `what` is its text in the transcript, such as `halt`.
  void send_order(proto::Order& order, const std::string& what);
  void create_avatar();

  Session& session_;
  /// The formation that was last picked, and the selection that it was picked for.
  Formation formation_ = proto::Formation::SPREAD;
  Selection formation_selection_;
  std::optional<Avatar> avatar_;
};

}  // namespace throng::viewer
