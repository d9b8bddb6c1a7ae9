// How people wait before a gate: a barrier that admits them one at a time.
#pragma once

#include "agentlib/steering/steering.h"

namespace throng::agentlib {

/// People who step aside do so at this speed, by which others tell them from those who walk.
inline constexpr float making_way_speed = 0.5F;

class GateApproach {
 public:
  /// Takes the gate on the person's way, or another of its bank that suits better.
  GateApproach(ObjectId id, const Zone& gate, const Body& body, const SteeringContext& context);

  ObjectId id() const { return id_; }
  const Zone& gate() const { return *gate_; }
  /// Where to make for. It is unset while the person's own aim is as good.
  std::optional<Vec2> aim() const;
  bool is_at_front() const;
  /// The direction in which a person who waits must make way, or zero.
  Vec2 way_aside() const;

 private:
  /// A point before the gate, at that distance from its middle line and to the person's right.
  Vec2 point_at(float depth, float right) const {
    return gate_->centre.point + back_ * depth + left_of(back_) * right;
  }
  float offset_of(Vec2 point) const { return cross(back_, point - gate_->centre.point); }
  bool is_wanted_by_oncoming() const;
  bool is_in_bank(const Zone& other) const;
  void take_gate_at_hand();
  void share_bank();

  ObjectId id_;
  const Zone* gate_;
  const Body& body_;
  const SteeringContext& context_;
  /// Points from the gate to the person's side.
  Vec2 back_ = gate_->to_local(body_.position).x > 0 ? gate_->axis : -gate_->axis;
  bool has_changed_gate_ = false;
  /// Both directions use the gate, so people wait beside its lane and leave a way out.
  bool keeps_exit_clear_ = false;
};

}  // namespace throng::agentlib
