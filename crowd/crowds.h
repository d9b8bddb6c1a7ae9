#pragma once

#include "crowd/incidents.h"
#include "crowd/recruiter.h"
#include "crowd/wills.h"
#include "proto/run.pb.h"

namespace throng::proto {
class ReviseMinds;
}

namespace throng::crowd {

/// The crowd model: who belongs together, what they intend, and what interrupts them. It sends no
/// messages itself. What it has to say waits in its outbox.
class Crowds {
 public:
  Crowds(const proto::RunSpec& run, const city::Atlas& atlas, agentlib::Population& population,
         agentlib::Usables& usables);
  Crowds(const Crowds&) = delete;
  Crowds& operator=(const Crowds&) = delete;

  // Setting up. These are in populate.cpp.

  /// Adds the people that a run starts with. Throws InputError, with the file and line, for what
  /// the scenario asks in vain.
  void populate();
  /// Moves the questions that wait to the outbox, as many as a round of set-up may ask. Throws
  /// InputError if an answer has shown that the scenario cannot be run.
  void ask_for_first_routes();

  // Orders. These are in orders.cpp.

  /// Throws InputError if the order cannot be followed. `promised` are groups that are about to be.
  void check(const proto::Order& order, std::span<const std::string> promised = {},
             bool are_minds_promised = false) const;
  /// Lets those events pass the check, since rules wait for them.
  void heed(const auto& events) { stage_.heeded_events.insert(events.begin(), events.end()); }
  /// One that cannot be followed changes nothing, and goes to the outbox as failed.
  void carry_out(const proto::Order& order);

  // The same for minds' parts that have been edited. These are in revision.cpp.

  void check(const proto::ReviseMinds& revision) const;
  void carry_out(const proto::ReviseMinds& revision);

  /// This service's phase of a tick.
  void advance(std::span<const agentlib::Notice> notices);
  /// The traffic's phase, which comes next.
  void drive();
  Outbox take_outbox() { return std::exchange(stage_.outbox, {}); }

  /// Takes CITY's answers and news.
  Pursuits& pursuits() { return pursuits_; }
  const Pursuits& pursuits() const { return pursuits_; }
  const Incidents& incidents() const { return incidents_; }
  const traffic::Traffic& traffic() const { return traffic_; }
  const mind::Minds& minds() const { return minds_; }
  bool is_taken_over(PersonId person) const { return taken_over_.contains(person); }
  const Stage& stage() const { return stage_; }
  const Roster& roster() const { return stage_.roster; }
  const Trips& trips() const { return pursuits_.trips(); }

  void save(ArchiveWriter& archive) const;
  void restore(ArchiveReader& archive);

 private:
  void heed_what_minds_sense();
  void add_crowd(const proto::CrowdSpec& spec);
  void instruct_crowd(const proto::CrowdSpec& spec, CrowdId id);
  void instruct(const Subject& subject, const proto::Instructions& instructions);
  void add_errand_runners();
  void check_schedule() const;
  // These three are in settlers.cpp.
  void add_residents();
  /// Those of the buildings that have been put up.
  void add_inhabitants();
  /// Those who live there already take up what their roles now have.
  void move_in(const agentlib::Tenancy& tenancy, const city::Annex& annex);

  void welcome(std::span<const Recruiter::Recruits> recruits);
  void welcome(PersonId person);
  void admit_those_due();
  void hear_from_traffic();
  /// Gives everybody to the pursuit of their loudest demon.
  void arbitrate();
  void reassign(PersonId person);
  /// The pursuits that have a demon in somebody, and are of that motive.
  std::vector<PartyId> pursuits_of(PersonId person, Motive motive) const;

  void obey(const proto::Order& order);
  void guide(const Subject& subject, Plan plan);
  void guide_person(PersonId person, const Plan& plan);
  void guide_group(GroupId id, const Plan& plan);
  void take_over(const Subject& subject);
  float loudness_of_order(PersonId person) const {
    return is_taken_over(person) ? loudness::takeover : loudness::order;
  }
  void release(const Subject& subject);
  /// Without a conduct, that level's own is forgotten.
  void set(const Subject& subject, const std::optional<Conduct>& conduct);
  void set_for_everybody(const std::optional<Conduct>& conduct);
  /// After a change to those settings; without any, they have come to a new group.
  void follow_settings(PersonId person, const Conduct* changed = nullptr);
  void follow_own_plan(PersonId person);
  /// Gives them the mind that their settings ask for.
  void mind_settings(PersonId person, const Conduct* changed);
  void think();
  void hush_resignation(PersonId person);
  void add(const Subject& subject, const proto::Order::Intake& intake);
  void remove(const Subject& subject, std::uint32_t count);
  void split(GroupId id, std::uint32_t count, const std::string& name);
  void merge(GroupId id, GroupId into);
  void transfer(const std::vector<PersonId>& people, GroupId to);

  const proto::RunSpec& run_;
  traffic::Traffic traffic_;
  Stage stage_;
  Pursuits pursuits_{stage_};
  Wills wills_{stage_, pursuits_};
  mind::Minds minds_;
  Incidents incidents_{stage_, pursuits_};

  /// When groups enter the world.
  std::set<std::pair<Tick, GroupId>> entries_;
  std::set<PersonId> taken_over_;
  /// Of the scenario's own orders, which are in order of time.
  std::uint32_t orders_done_ = 0;
};

}  // namespace throng::crowd
