// The equations of the step, which docs/walking.md explains. Highway includes this file once for
// each instruction set, so the guard toggles.

#if defined(THRONG_AGENTLIB_WALKER_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef THRONG_AGENTLIB_WALKER_LANES_INL_H
#undef THRONG_AGENTLIB_WALKER_LANES_INL_H
#else
#define THRONG_AGENTLIB_WALKER_LANES_INL_H
#endif

#include "agentlib/motion/field_of_view-inl.h"
#include "agentlib/motion/step_coefficients.h"
#include "agentlib/motion/wall_avoidance.h"

HWY_BEFORE_NAMESPACE();
namespace throng::agentlib::HWY_NAMESPACE {

/// One neighbour for each lane of WalkerLanes.
struct NeighbourLanes {
  Vectors position;
  Floats z;
  Floats extra_radius;
  Vectors velocity;
  Vectors course;
  Floats desired_speed;
  /// False in a lane that has no neighbours left.
  Mask is_valid;
};

/// The nearest wall, as StepBatch has it.
struct WallLanes {
  Floats distance;
  Vectors offset;
};

/// The people in one vector, one to a lane. They are shown their neighbours, and then decide.
class WalkerLanes {
 public:
  /// `course` and `facing` are unit directions, or zero.
  HWY_INLINE WalkerLanes(const StepCoefficients& coefficients, const BodyColumns& c, Slot first,
                         const Vectors& course, const Vectors& facing, const WallLanes& wall)
      : k_(coefficients),
        c_(c),
        first_(first),
        facing_(facing),
        // A person who stands has no course, but must still notice whoever touches them.
        course_{IfThenElse(is_nonzero(course), course.x, splat(1)), course.y},
        wall_distance_(wall.distance),
        wall_normal_(wall.offset * (splat(1) / Max(wall.distance, splat(1e-6F)))) {}

  HWY_INLINE FieldOfView field_of_view() const { return {position_, course_}; }

  HWY_INLINE void add(const NeighbourLanes& other) {
    const Encounter encounter = encounter_with(other);
    limit_speed(encounter);
    feel_urge(encounter);
    steer_round(encounter, other);
    feel_contact(encounter, other.velocity);
  }

  /// The speed along the heading.
  HWY_INLINE Floats speed(Floats last_speed) const {
    constexpr float max_urge = 4;
    constexpr float stopping_distance = 0.1F;
    constexpr float speed_per_spare_density = 1.5F;
    const Floats urge = urge_.total() - wall_nearness(k_.wall_drag_range) * splat(k_.wall_drag);
    const Floats factor =
        (splat(1) + Min(positive_part(urge) * splat(k_.urge_gain), splat(max_urge))) /
        (splat(1) + positive_part(Neg(urge)));
    const Floats safe = speed_limit_ * factor * load(c_.headway_factor, first_);
    const Floats jam_density = by_eagerness(k_.jam_density, k_.eager_jam_density);
    const Floats uncrowded = (jam_density - crowding_.total() * splat(k_.crowding_to_density)) *
                             splat(speed_per_spare_density);
    const Floats room =
        positive_part(least_spacing_ahead_ - splat(k_.min_spacing)) * splat(1 / stopping_distance);
    const Floats allowed =
        Min(Max(safe, splat(k_.creep_speed)), positive_part(uncrowded)) * Min(room, splat(1));
    return Min(Min(allowed, desired_speed_),
               last_speed + splat(k_.acceleration * seconds_per_tick));
  }

  /// Includes the pushes of those who are in contact.
  HWY_INLINE Vectors velocity(Floats own_speed) const {
    const Floats most = splat(StepBatch::max_contact_speed);
    const Vectors push = {push_x_.total(), push_y_.total()};
    return facing_ * own_speed - push * (most / Max(length(push), most));
  }

  /// `noise` is from -1 to 1.
  HWY_INLINE Vectors wanted_direction(Floats last_speed, Floats noise) const {
    constexpr float wall_repulsion_range = 0.4F;
    const Floats weight = load(c_.avoidance_weight, first_) * readiness_to_avoid();
    const Floats slowdown =
        positive_part(splat(1) - last_speed / Max(desired_speed_, splat(model::slowest_speed)));
    const Floats forward = Max(splat(1) - backward_.total() * weight, splat(k_.persistence));
    const Floats rightward = (rightward_.total() + noise * slowdown * splat(k_.noise)) * weight;
    const Floats nearness = wall_nearness(wall_repulsion_range);
    return unit(course_ * forward + right_of(course_) * rightward) +
           wall_normal_ * (nearness * nearness * splat(k_.wall_repulsion));
  }

 private:
  /// How a neighbour lies and moves, relative to the walker.
  struct Encounter {
    Vectors offset;
    /// The offset along the walker's course, and to its left.
    Floats along, left;
    /// The neighbour's weight in the field of view.
    Floats attention;
    Floats distance, per_distance;
    /// The distance less the extra radii, so that larger bodies keep the same gaps as average ones.
    Floats spacing;
    /// The cosines between the offset and each of the two courses.
    Floats own_cosine, their_cosine;
    /// The cosine between the two courses.
    Floats alignment;
    /// From 0 for somebody who goes the same way, to 1 for one who crosses, opposes or stands.
    Floats opposition;
  };

  /// Somebody who walks into a wall stops steering round others. Or else two who give way to each
  /// other at a narrow door would face the wall at either side of it for good.
  HWY_INLINE Floats readiness_to_avoid() const {
    constexpr float touching_distance = model::wall_distance + 0.02F;
    // Cosines between the heading and the direction to the wall.
    constexpr float glancing = 0.65F;
    constexpr float head_on = 0.92F;
    const Floats left = positive_part(splat(head_on) + dot(facing_, wall_normal_));
    return IfThenElse(Lt(wall_distance_, splat(touching_distance)),
                      Min(left * splat(1 / (head_on - glancing)), splat(1)), splat(1));
  }

  HWY_INLINE Floats wall_nearness(float range) const {
    return positive_part(splat(1) - wall_distance_ * splat(1 / range));
  }

  HWY_INLINE Floats by_eagerness(float calm, float eager) const {
    return splat(calm) + splat(eager - calm) * load(c_.eagerness, first_);
  }

  HWY_INLINE Encounter encounter_with(const NeighbourLanes& other) const {
    // Somebody who is out of view is put so far away that every term is zero, or no limit.
    constexpr float out_of_view = 100;
    const Vectors offset = other.position - position_;
    const Floats squared = dot(offset, offset);
    const Floats along = dot(course_, offset);
    const Floats left = cross(course_, offset);
    const Floats attention = FieldOfView::weight_at(along, left);
    // There is no direction to somebody on the very same point.
    const Mask is_seen =
        And(And(other.is_valid, Gt(attention, splat(0))),
            And(Gt(squared, splat(1e-12F)), Lt(Abs(other.z - z_), splat(model::neighbour_height))));
    const Floats separation = IfThenElse(is_seen, Sqrt(squared), splat(out_of_view));
    const Floats inverse = splat(1) / separation;
    const Floats alignment = dot(course_, other.course);
    return {.offset = offset,
            .along = along,
            .left = left,
            .attention = IfThenElseZero(is_seen, attention),
            .distance = separation,
            .per_distance = inverse,
            .spacing = separation - (extra_radius_ + other.extra_radius),
            .own_cosine = along * inverse,
            .their_cosine = dot(other.course, offset) * inverse,
            .alignment = alignment,
            .opposition = Min((splat(1) - alignment) * splat(k_.opposition), splat(1))};
  }

  /// People keep a time gap to those ahead, unless these are to one side or should let them go
  /// first.
  HWY_INLINE void limit_speed(const Encounter& e) {
    const Floats aside =
        cross(facing_, e.offset) *
        (splat(k_.per_path_width) + splat(k_.per_path_width_if_opposed) * e.opposition);
    const Floats lead = positive_part(Neg(e.own_cosine + e.their_cosine));
    const Floats limit = positive_part(e.spacing - standstill_spacing_) * splat(k_.per_time_gap) +
                         aside * aside + lead * splat(k_.priority);
    const Mask is_ahead = And(Gt(dot(facing_, e.offset), splat(0)), Gt(e.attention, splat(0)));
    speed_limit_ = IfThenElse(is_ahead, Min(speed_limit_, limit), speed_limit_);
    least_spacing_ahead_ =
        IfThenElse(is_ahead, Min(least_spacing_ahead_, e.spacing), least_spacing_ahead_);
  }

  /// Those behind urge a person on. A crowd ahead, or one that converges, holds them back.
  HWY_INLINE void feel_urge(const Encounter& e) {
    const Floats weight =
        positive_part(splat(1) - e.distance * splat(k_.per_urge_range)) * (splat(1) - e.opposition);
    const Floats ahead = positive_part(e.own_cosine);
    const Floats urge = (ahead - e.own_cosine) * splat(k_.urge_from_behind) -
                        ahead * splat(k_.caution_ahead) -
                        (e.own_cosine - e.their_cosine) * splat(k_.caution_in_merging);
    urge_.add(urge * weight);
    crowding_.add(ahead * weight);
  }

  /// Bodies that touch are pushed apart, and also take on some of each other's motion. That is what
  /// carries a push through a crowd.
  HWY_INLINE void feel_contact(const Encounter& e, const Vectors& their_velocity) {
    // In a dense packing two neighbours push at once, so from 2/3 a push would grow as it travels.
    constexpr float share_passed_on = 0.6F;
    // Slower motion is absorbed, or else a packed crowd would shake.
    constexpr float absorbed_speed = 0.2F;
    const Floats overlap = splat(k_.contact_distance) - e.spacing;
    const Floats approach =
        positive_part(splat(-absorbed_speed) - dot(their_velocity, e.offset) * e.per_distance);
    const Floats push = overlap * splat(k_.contact_stiffness) + approach * splat(share_passed_on);
    const Floats per_offset = IfThenElseZero(Gt(overlap, splat(0)), push * e.per_distance);
    push_x_.add(e.offset.x * per_offset);
    push_y_.add(e.offset.y * per_offset);
  }

  HWY_INLINE void steer_round(const Encounter& e, const NeighbourLanes& other) {
    constexpr float max_closing_speed = 1;
    const Floats nearness = positive_part(splat(1) - e.distance * splat(k_.per_repulsion_range));
    const Floats repulsion = nearness * nearness * repulsion_ * e.per_distance;

    const Floats drift = cross(course_, other.velocity);
    const Floats closing =
        Min(positive_part(desired_speed_ - dot(course_, other.velocity)), splat(max_closing_speed));
    // How far to the left the neighbour is expected to be when the two are level.
    const Floats miss =
        e.left + drift * e.along * splat(k_.anticipation) + e.opposition * splat(k_.side_bias);
    const Floats in_path = positive_part(splat(1) - Abs(miss) * splat(k_.per_sidestep_width));
    // People leave a wall only to pass somebody who is slower by choice. The oncoming make room.
    const Mask is_slower =
        And(Lt(other.desired_speed, desired_speed_ * splat(0.85F)), Gt(e.alignment, splat(-0.5F)));
    const Floats side = miss - IfThenElseZero(is_slower, wall_bias_);
    const Floats sidestep = CopySignToAbs(in_path * closing * splat(k_.sidestep), side);
    // Lanes form because people keep to their side of the opposed, and follow the others.
    const Floats following = drift * splat(-k_.following);
    const Floats lane = following + (side_preference_ - following) * e.opposition;

    const Floats attention_ahead = IfThenElseZero(Gt(e.along, splat(0)), e.attention);
    backward_.add(repulsion * e.along);
    rightward_.add(repulsion * e.left + (sidestep + lane) * attention_ahead);
  }

  const StepCoefficients& k_;
  const BodyColumns& c_;
  Slot first_;
  Vectors facing_;
  Vectors course_;
  Floats wall_distance_;
  Vectors wall_normal_;
  Vectors position_ = load(c_.x, c_.y, first_);
  Floats z_ = load(c_.z, first_);
  Floats extra_radius_ = load(c_.extra_radius, first_);
  Floats desired_speed_ = load(c_.desired_speed, first_);
  Floats standstill_spacing_ = by_eagerness(k_.standstill_spacing, k_.eager_spacing);
  /// It fades with the repulsion, or else it would sweep an eager crowd sideways.
  Floats side_preference_ =
      by_eagerness(1, k_.eager_repulsion / k_.repulsion) * splat(k_.signed_side_preference);
  Floats repulsion_ = by_eagerness(k_.repulsion, k_.eager_repulsion);
  /// A neighbour who is less far to the left than this leaves no room to pass on the right, and
  /// likewise the other way round.
  Floats wall_bias_ = cross(course_, wall_normal_) *
                      positive_part(splat(StepCoefficients::room_to_pass) - wall_distance_);

  /// High enough that no factor brings it below a desired speed.
  Floats speed_limit_ = splat(1000);
  Floats least_spacing_ahead_ = splat(model::neighbour_range);
  ExactSum urge_, crowding_, backward_, rightward_, push_x_, push_y_;
};

}  // namespace throng::agentlib::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
