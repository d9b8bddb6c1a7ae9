#pragma once

#include "crowd/plans/incidents.h"
#include "proto/orders.pb.h"

namespace throng::crowd {

struct OrderOptions {
  /// The groups that earlier orders will create. They resolve to an invalid id.
  std::span<const std::string> promised;
  /// An earlier order is about to give people minds, so they need have none yet.
  bool are_minds_promised = false;
  /// Accepts any object or event name. This is for executing an order, because whether such a
  /// name is known depends on data outside the run's state.
  bool skips_name_checks = false;
};

/// Converts the parts of an order to plain data, without side effects. Each function throws
/// InputError for an unknown name or a number out of range.
struct OrderReader {
  const CrowdContext& context;
  OrderOptions options;

  bool is_promised(const std::string& name) const;

  Subject subject(const proto::Who& who) const;
  GroupId group(const std::string& name) const;
  /// The first place with that name or kind, or an invalid id for an empty name.
  PlaceId place(const std::string& name) const;
  /// Where a new group is to stand, if the order gives a point.
  std::optional<Position> point(const proto::Order::Intake& intake) const;
  /// Unset means the crowd's own mix of physiques.
  static std::optional<agentlib::Physique> physique(const proto::Order::Intake& intake);
  Plan plan(const proto::Plan& wire) const;
  static Plan plan(const proto::Order::Velocity& wire);
  BehaviourSettings settings(const proto::Settings& wire) const;
  Incident incident(const proto::Order::Event& wire) const;
  mind::Adjustment adjustment(const proto::Adjustment& wire) const;
  /// Requires a mind with each attribute to be changed: the blueprint named by `given`, or if that
  /// is null the mind of one of the subject's people.
  void require_minds(const Subject& whose, const std::string* given,
                     const std::vector<proto::Adjustment>& changes) const;
  /// Requires that the subject's people have or get the minds that the settings adjust.
  void check_mind_settings(const Subject& whose, const proto::Settings& wire) const;

 private:
  void check_has_subscriber(const Incident& incident, const std::string& spelling) const;
  Position position(const proto::Spot& wire) const;
  agentlib::Formation formation(const proto::Formation& wire) const;
  Action action(const proto::Action& wire) const;
  Goal goal(const proto::Goal& wire) const;
  Reaction reaction(const proto::Reaction& wire) const;
  agentlib::Appointment appointment(const proto::Schedule::Appointment& wire) const;
};

/// Throws InputError if the time is too long for an order.
Tick checked_duration(std::uint32_t ticks);

}  // namespace throng::crowd
