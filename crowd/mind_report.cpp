#include "crowd/mind_report.h"

#include "agentlib/sway_review.h"
#include "base/text.h"

namespace throng::crowd {
namespace {

using mind::Allotment;
using mind::Index;

class MindReporter {
 public:
  MindReporter(PersonId person, const Stage& stage)
      : id_(person),
        stage_(stage),
        mind_(*stage.minds.find(person)),
        blueprint_(stage.minds.blueprint_of(mind_)) {
    allotment_.work_out(mind_, blueprint_);
  }

  proto::Mind report() && {
    wire_.set_blueprint(blueprint_.name);
    wire_.set_role(mind_.station.role);
    wire_.set_thought(to_valid_utf8(stage_.minds.thought_of(mind_)));
    wire_.set_is_asleep(mind_.is_asleep());
    add_attributes();
    add_demons();
    add_resources();
    add_elections();
    add_belongings();
    return std::move(wire_);
  }

 private:
  std::string name_of_demon(Index demon) const {
    return demon == Allotment::outside
               ? std::string(mind::claim_names.at(static_cast<std::size_t>(mind_.claim.kind)))
               : blueprint_.demons[demon].name;
  }

  void add_attributes() {
    for (Index index = 0; index < mind_.attributes.size(); ++index) {
      const mind::AttributeKind& kind = blueprint_.attributes[index];
      const auto [value, optimum, tolerance, weight] = mind_.attributes[index];
      proto::Mind::Attribute& wire = *wire_.add_attributes();
      wire.set_name(kind.name);
      wire.set_value(value);
      wire.set_optimum(optimum);
      wire.set_tolerance(tolerance);
      wire.set_weight(weight);
      wire.set_least(kind.least);
      wire.set_most(kind.most);
    }
  }

  void add_demons() {
    for (const Allotment::Bid& bid : allotment_.bids()) {
      add_demon(bid);
    }
    for (Index index = mind::Blueprint::scheduler + 1; index < mind_.demons.size(); ++index) {
      if (mind_.demons[index].level == 0) add_demon({index});
    }
    for (const auto& [script, why] : mind_.faults) {
      wire_.add_faults(why);
    }
  }

  void add_demon(const Allotment::Bid& bid) {
    constexpr std::array kinds{"proactive", "reactive", "stress"};
    proto::Mind::Demon& wire = *wire_.add_demons();
    wire.set_name(name_of_demon(bid.demon));
    wire.set_loudness(bid.loudness);
    wire.set_performance(bid.performance);
    if (bid.demon == Allotment::outside) return wire.set_kind("outside");
    wire.set_kind(kinds.at(static_cast<std::size_t>(blueprint_.demons[bid.demon].kind)));
    const mind::DemonState& demon = mind_.demons[bid.demon];
    if (demon.behaviour == mind::no_index) return;
    const mind::Behaviour& behaviour = blueprint_.behaviours[demon.behaviour];
    wire.set_behaviour(behaviour.name);
    if (behaviour.keeps_the_schedule) return wire.set_state(stage_.minds.appointment_of(id_));
    for (Index state = demon.plan ? demon.plan->state : 0; state != 0;
         state = behaviour.states[state].parent) {
      wire.set_state(behaviour.states[state].name + (wire.state().empty() ? "" : "/") +
                     wire.state());
    }
  }

  void add_resources() {
    for (Index index = 0; index < blueprint_.resources.size(); ++index) {
      proto::Mind::Resource& wire = *wire_.add_resources();
      wire.set_name(blueprint_.resources[index].name);
      wire.set_available(allotment_.available()[index]);
      for (const Allotment::Grant& grant : allotment_.grants()) {
        if (grant.resource != index) continue;
        proto::Mind::Resource::Holding& holding = *wire.add_holdings();
        holding.set_demon(name_of_demon(grant.demon));
        holding.set_share(grant.share);
      }
    }
  }

  void add_elections() {
    const agentlib::Person& person = stage_.person(id_);
    const std::optional<agentlib::Body> body = stage_.population.people().body_of(id_);
    if (!person.sway() || !body || person.is_lent()) return;
    const Allotment::Bid* walker = allotment_.walker();
    std::vector<std::string> movers{walker != nullptr ? name_of_demon(walker->demon) : "standing"};
    std::vector<std::string> lookers;
    for (const agentlib::Ballot& ballot : person.sway()->ballots) {
      const std::string& name = blueprint_.behaviours[ballot.behaviour].name;
      if (ballot.prefers.speed || ballot.prefers.turn) movers.push_back(name);
      if (ballot.prefers.look) lookers.push_back(name);
    }
    if (movers.size() > 1) {
      add_election("move", nominate_moves(person, *body, stage_.atlas), movers)
          .set_is_overruled(stage_.now() < person.sway()->overruled_until);
    }
    if (!lookers.empty())
      add_election("look", election_of_a_look(*person.sway(), body->position, body->heading),
                   lookers);
  }

  proto::Mind::Election& add_election(const char* group, agentlib::Election election,
                                      std::span<const std::string> names) {
    proto::Mind::Election& wire = *wire_.add_elections();
    wire.set_group(group);
    wire.set_way(degrees_of(stage_.person(id_).sway()->way));
    wire.set_winner(static_cast<std::uint32_t>(&election.count() - election.nominees.data()));
    for (std::size_t index = 0; index < names.size(); ++index) {
      proto::Mind::Election::Voter& voter = *wire.add_voters();
      voter.set_name(names[index]);
      voter.set_motivation(election.voters[index].motivation);
    }
    for (const agentlib::Nominee& nominee : election.nominees) {
      proto::Mind::Election::Nominee& entry = *wire.add_nominees();
      entry.set_speed(nominee.speed);
      entry.set_turn(nominee.turn);
      entry.set_is_barred(nominee.is_barred);
      entry.set_score(nominee.score);
      for (const agentlib::Voter& voter : election.voters) {
        entry.add_votes(voter.vote_on(nominee));
      }
    }
    return wire;
  }

  void add_belongings() {
    const auto add = [](auto& list, const std::string& name) {
      list.Add()->set_name(to_valid_utf8(name));
      return list.rbegin()->mutable_value();
    };
    for (const auto& [goods, count] : mind_.purse) {
      add(*wire_.mutable_goods(), goods)->set_number(static_cast<double>(count));
    }
    for (const auto& [word, place] : mind_.station.places) {
      add(*wire_.mutable_places(), word)->set_text(stage_.atlas.city().places[place].label());
    }
    for (Index index = 0; index < mind_.variables.size(); ++index) {
      add(*wire_.mutable_variables(), blueprint_.variables[index].name)
          ->set_text(to_valid_utf8(mind_.variables[index].spelling()));
    }
  }

  PersonId id_;
  const Stage& stage_;
  const mind::Mind& mind_;
  const mind::Blueprint& blueprint_;
  Allotment allotment_;
  proto::Mind wire_;
};

}  // namespace

proto::Mind report_on_mind(PersonId person, const Stage& stage) {
  return MindReporter(person, stage).report();
}

}  // namespace throng::crowd
