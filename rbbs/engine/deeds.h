#pragma once

#include <variant>

#include "rbbs/engine/judge.h"

namespace throng::rbbs {

/// The engine's output, which the service collects and sends on.
struct Outbox {
  using Post = std::variant<proto::Order, proto::ObjectCommand, proto::Change, proto::Interests,
                            proto::ObjectInterests>;

  struct Event {
    std::string type;
    std::string who;
    std::string what;
    std::string why;
  };

  std::vector<Post> posts;
  std::vector<Event> events;
};

/// Executes the actions of rules that fire.
class Deeds {
 public:
  Deeds(Knowledge& knowledge, const Judge& judge, const PlaceNames& places, Outbox& outbox,
        Seed seed)
      : knowledge_(knowledge), judge_(judge), places_(places), outbox_(outbox), seed_(seed) {}

  /// Whether the action needs the members of a group that CROWD has not reported yet.
  bool awaits_a_group(const Deed& deed) const;
  /// Returns the subjects that the action affected. A failure becomes a `refused` event.
  std::vector<Subject> perform(const Deed& deed, const Rule& rule, const Binding& binding);
  /// Forgets the last cycle's orders, so that they cannot overrule new ones.
  void begin_cycle() { sent_.clear(); }

 private:
  /// One action of one firing.
  struct Act {
    const Deed& deed;
    const Rule& rule;
    std::vector<Subject> actors;
    std::vector<Subject> others;
    Origin origin;
  };

  std::vector<Subject> choose(const Noun& noun, const Rule& rule, const Binding& binding) const;
  std::vector<Subject> in_whole_groups(const std::vector<Subject>& subjects) const;
  proto::Who address_of(Subject subject) const;
  void order(const Act& act);
  void send(proto::Order order, const Noun& noun, const std::vector<Subject>& subjects,
            const Act& act);
  bool is_overruled(Subject subject, const Rule& rule);
  void set_fact(const Act& act);
  /// Sends the mood to each of the subject's people whose mind ties that mood to an attribute.
  void tell_minds(Subject subject, const Trait& mood, bool holds);
  void hand_over(Subject from, Subject to, const Act& act);
  void meet(const Act& act);
  void phone(const Act& act);
  void fail(Subject subject, const Rule& rule, std::string why);

  Knowledge& knowledge_;
  const Judge& judge_;
  const PlaceNames& places_;
  Outbox& outbox_;
  Seed seed_;
  /// For each person who was sent somewhere in this cycle, the root of the rule that sent them.
  std::map<PersonId, Rule::Index> sent_;
};

}  // namespace throng::rbbs
