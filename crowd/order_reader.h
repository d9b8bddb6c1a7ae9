#pragma once

#include "crowd/incidents.h"
#include "proto/orders.pb.h"

namespace throng::crowd {

/// Turns the parts of an order into plain data, and changes nothing. Each function throws
/// InputError for a name that nothing has, or a number out of range.
class OrderReader {
 public:
  /// `promised` are groups that earlier orders are about to make. They read as no group at all.
  explicit OrderReader(const Stage& stage, std::span<const std::string> promised = {})
      : stage_(stage), promised_(promised) {}

  /// For an order whose time has come. Which objects are promised and which events are heeded is no
  /// part of the state, so it takes any name for one.
  static OrderReader trusting(const Stage& stage) {
    OrderReader reader(stage);
    reader.is_trusting_ = true;
    return reader;
  }

  /// An earlier order is about to give somebody a mind, so anybody may have one by then.
  OrderReader& with_minds_promised(bool are_promised) {
    are_minds_promised_ = are_promised;
    return *this;
  }

  /// Throws unless all of the order can be followed.
  void check(const proto::Order& order) const;

  Subject subject(const proto::Who& who) const;
  GroupId group(const std::string& name) const;
  /// The first with that name or kind; none for an empty name.
  PlaceId place(const std::string& name) const;
  /// Where a new group is to stand, if that is given as a point.
  std::optional<Position> point(const proto::Order::Intake& intake) const;
  /// Unset for the crowd's own mix.
  static std::optional<agentlib::Physique> physique(const proto::Order::Intake& intake);
  Plan plan(const proto::Plan& wire) const;
  static Plan plan(const proto::Order::Velocity& wire);
  Conduct conduct(const proto::Settings& wire) const;
  Incident incident(const proto::Order::Event& wire) const;
  mind::Adjustment adjustment(const proto::Adjustment& wire) const;
  /// Throws if the settings are for minds that none of those people has or gets.
  void check_minds(const Subject& subject, const proto::Settings& wire) const;

 private:
  bool is_promised(const std::string& name) const;
  void check_is_heeded(const Incident& incident, const std::string& spelling) const;
  void check_new_name(const std::string& name) const;
  void check_intake(const proto::Order& order) const;
  void check_regrouping(const proto::Order& order) const;
  Position position(const proto::Spot& wire) const;
  agentlib::Formation formation(const proto::Formation& wire) const;
  Action action(const proto::Action& wire) const;
  Goal goal(const proto::Goal& wire) const;
  Reaction reaction(const proto::Reaction& wire) const;
  // These and the two above are in mind_orders.cpp.
  void read_mind_settings(const proto::Settings& wire, Conduct& conduct) const;
  agentlib::Appointment appointment(const proto::Schedule::Appointment& wire) const;
  void check_for_minds(const proto::Order& order) const;
  /// Those of the people, or else only the one that is given.
  std::vector<const mind::Blueprint*> blueprints_of(const Subject& subject,
                                                    const std::string* given) const;

  const Stage& stage_;
  std::span<const std::string> promised_;
  bool is_trusting_ = false;
  bool are_minds_promised_ = false;
};

}  // namespace throng::crowd
