#include "agentlib/steering/gate_steering.h"

namespace throng::agentlib {
namespace {

/// Half the width of the way out through a waiting crowd, between people's centres.
constexpr float exit_half_width = 0.7F;

}  // namespace

GateApproach::GateApproach(ObjectId id, const Zone& gate, const Body& body,
                           const SteeringContext& context)
    : id_(id), gate_(&gate), body_(body), context_(context) {
  take_gate_at_hand();
  if (is_wanted_by_oncoming()) share_bank();
}

bool GateApproach::is_in_bank(const Zone& other) const {
  constexpr float max_stagger = 1;
  constexpr float parallel = 0.9F;
  return other.flow > 0 && other.has_plan && std::abs(dot(other.axis, back_)) > parallel &&
         std::abs(gate_->to_local(other.centre.point).x) < max_stagger;
}

// Somebody who stands right before another gate would block that one, or be pushed through it.
void GateApproach::take_gate_at_hand() {
  float least_gap = std::min(gate_->distance_to(body_.position), 0.5F);
  context_.zones.for_each_at(
      {body_.position, body_.level}, [&](ObjectId other_id, const Zone& other) {
        const float gap = other.distance_to(body_.position);
        if (gap < least_gap && is_in_bank(other))
          std::tie(least_gap, id_, gate_) = std::tuple{gap, other_id, &other};
      });
}

bool GateApproach::is_wanted_by_oncoming() const {
  const std::size_t other_side = dot(back_, gate_->axis) > 0 ? 1 : 0;
  return context_.tick < gate_->wanted_until.at(other_side);
}

// Each direction takes the half of a bank on its driving side. A gate in the middle is shared.
void GateApproach::share_bank() {
  const Level level = body_.level;
  const float own_side = context_.atlas.city().driving_side == city::DrivingSide::right ? 1 : -1;
  std::vector<std::tuple<float, ObjectId, const Zone*>> bank;
  context_.zones.for_each_at(gate_->centre, [&](ObjectId other_id, const Zone& other) {
    if (is_in_bank(other))
      bank.emplace_back(own_side * offset_of(other.centre.point), other_id, &other);
  });
  std::ranges::sort(bank);
  const auto own = std::ranges::find(bank, id_, [](const auto& entry) { return get<1>(entry); });
  if (own == bank.end()) return;
  const auto middle = bank.begin() + std::ssize(bank) / 2;
  // Somebody who is already in the lane must be stopped by this gate.
  if (own < middle && gate_->distance_to(body_.position) > 0 &&
      context_.atlas.walls(level).is_clear(
          {body_.position, get<2>(*middle)->centre.point + back_ * get<2>(*middle)->half_size.x})) {
    std::tie(std::ignore, id_, gate_) = *middle;
    has_changed_gate_ = true;
  }
  keeps_exit_clear_ = bank.size() % 2 == 1 && id_ == get<1>(*middle) && is_wanted_by_oncoming();
}

std::optional<Vec2> GateApproach::aim() const {
  // Nearer than this, nothing is gained by going round the others.
  constexpr float crowd_radius = 3.5F;
  constexpr float beside_exit = exit_half_width + 0.15F;
  if (!has_changed_gate_ && !keeps_exit_clear_ && gate_->distance_to(body_.position) > crowd_radius)
    return std::nullopt;
  Vec2 point = point_at(gate_->half_size.x, 0);
  if (keeps_exit_clear_) {
    const float offset = offset_of(body_.position);
    const float depth = dot(body_.position - gate_->centre.point, back_);
    point = point_at(std::abs(offset) < exit_half_width ? std::max(depth - 1, gate_->half_size.x)
                                                        : gate_->half_size.x,
                     offset > 0 ? beside_exit : -beside_exit);
  }
  if (!context_.atlas.walls(body_.level).is_clear({body_.position, point})) return std::nullopt;
  return point;
}

bool GateApproach::is_at_front() const {
  return gate_->distance_to(body_.position) < (keeps_exit_clear_ ? 0.6F : 0.4F);
}

Vec2 GateApproach::way_aside() const {
  constexpr float look_ahead = 1.4F;
  constexpr float path_half_width = 0.55F;
  if (const float offset = offset_of(body_.position);
      keeps_exit_clear_ && std::abs(offset) < exit_half_width)
    return offset > 0 ? left_of(back_) : right_of(back_);

  // The nearest person counts who has come through and is heading this way.
  const Bodies& bodies = context_.bodies;
  std::pair<float, PersonId> nearest{infinity, {}};
  Vec2 aside;
  bodies.for_each_within(body_.position, body_.z, look_ahead, [&](Slot slot) {
    if (bodies.columns().desired_speed[slot] <= making_way_speed) return;
    const Vec2 course = unit(bodies.aim_at(slot) - bodies.position_at(slot));
    const Vec2 offset = body_.position - bodies.position_at(slot);
    const float left = cross(course, offset);
    const std::pair rank{length(offset), bodies.id_at(slot)};
    if (dot(course, back_) > 0.7F && dot(course, offset) > 0 && std::abs(left) < path_half_width &&
        rank < nearest) {
      nearest = rank;
      aside = left > 0 ? left_of(course) : right_of(course);
    }
  });
  return aside;
}

}  // namespace throng::agentlib
