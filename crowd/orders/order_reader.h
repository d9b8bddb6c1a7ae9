#pragma once

#include "crowd/plans/incidents.h"
#include "proto/orders.pb.h"

namespace throng::crowd {

/// Converts the parts of an order to plain data, without side effects. Each function throws
/// InputError for an unknown name or a number out of range.
class OrderReader {
 public:
  /// `promised` names groups that earlier orders will create. They resolve to an invalid id.
  explicit OrderReader(const CrowdContext& context, std::span<const std::string> promised = {})
      : context_(context), promised_(promised) {}

  /// For executing an order. It accepts any object or event name, because whether such a name is
  /// known depends on data outside the run's state.
  static OrderReader for_execution(const CrowdContext& context) {
    OrderReader reader(context);
    reader.skips_name_checks_ = true;
    return reader;
  }

  /// Skips the checks that people have minds, for when an earlier order is about to give them one.
  OrderReader& with_minds_promised(bool are_promised) {
    are_minds_promised_ = are_promised;
    return *this;
  }

  /// Throws unless the whole order can be executed.
  void check(const proto::Order& order) const;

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
  /// Throws if the settings adjust minds that none of the subject's people has or gets.
  void check_minds(const Subject& subject, const proto::Settings& wire) const;

 private:
  bool is_promised(const std::string& name) const;
  void check_has_subscriber(const Incident& incident, const std::string& spelling) const;
  void check_new_name(const std::string& name) const;
  void check_create_or_add(const proto::Order& order) const;
  void check_split_or_merge(const proto::Order& order) const;
  Position position(const proto::Spot& wire) const;
  agentlib::Formation formation(const proto::Formation& wire) const;
  Action action(const proto::Action& wire) const;
  Goal goal(const proto::Goal& wire) const;
  Reaction reaction(const proto::Reaction& wire) const;
  // The functions from here on, `adjustment` and `check_minds` are in order_reader_minds.cpp.
  void read_mind_settings(const proto::Settings& wire, BehaviourSettings& settings) const;
  agentlib::Appointment appointment(const proto::Schedule::Appointment& wire) const;
  void check_mind_order(const proto::Order& order) const;
  /// The blueprint named by `given`, or if that is null the blueprints of the subject's people.
  std::vector<const mind::Blueprint*> blueprints_of(const Subject& subject,
                                                    const std::string* given) const;

  const CrowdContext& context_;
  std::span<const std::string> promised_;
  bool skips_name_checks_ = false;
  bool are_minds_promised_ = false;
};

}  // namespace throng::crowd
