#include "crowd/service/mind_describer.h"

#include "agentlib/steering/bias_steering.h"
#include "base/text.h"

namespace throng::crowd {
namespace {

using mind::Index;
using mind::ResourceAllocation;

class MindDescriber {
 public:
  MindDescriber(PersonId person, const CrowdContext& context)
      : id_(person),
        context_(context),
        mind_(*context.minds.find(person)),
        blueprint_(context.minds.blueprint_of(mind_)) {
    allocation_.allocate(mind_, blueprint_);
  }

  proto::Mind report() && {
    wire_.set_blueprint(blueprint_.name);
    wire_.set_role(mind_.social_role.role);
    wire_.set_thought(to_valid_utf8(context_.minds.thought_of(mind_)));
    wire_.set_is_asleep(mind_.is_asleep());
    add_attributes();
    add_demons();
    add_resources();
    add_elections();
    add_goods_places_and_variables();
    return std::move(wire_);
  }

 private:
  std::string name_of_demon(Index demon) const {
    return demon == ResourceAllocation::external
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
    for (const ResourceAllocation::Bid& bid : allocation_.bids()) {
      add_demon(bid);
    }
    for (Index index = mind::Blueprint::scheduler + 1; index < mind_.demons.size(); ++index) {
      if (mind_.demons[index].level == 0) add_demon({index});
    }
    for (const auto& [script, why] : mind_.faults) {
      wire_.add_faults(why);
    }
  }

  void add_demon(const ResourceAllocation::Bid& bid) {
    constexpr std::array kinds{"proactive", "reactive", "stress"};
    proto::Mind::Demon& wire = *wire_.add_demons();
    wire.set_name(name_of_demon(bid.demon));
    wire.set_loudness(bid.loudness);
    wire.set_performance(bid.performance);
    if (bid.demon == ResourceAllocation::external) return wire.set_kind("outside");
    wire.set_kind(kinds.at(static_cast<std::size_t>(blueprint_.demons[bid.demon].kind)));
    const mind::DemonState& demon = mind_.demons[bid.demon];
    if (demon.behaviour == mind::no_index) return;
    const mind::Behaviour& behaviour = blueprint_.behaviours[demon.behaviour];
    wire.set_behaviour(behaviour.name);
    if (behaviour.follows_schedule) return wire.set_state(context_.minds.appointment_of(id_));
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
      wire.set_available(allocation_.available()[index]);
      for (const ResourceAllocation::Grant& grant : allocation_.grants()) {
        if (grant.resource != index) continue;
        proto::Mind::Resource::Holding& holding = *wire.add_holdings();
        holding.set_demon(name_of_demon(grant.demon));
        holding.set_share(grant.share);
      }
    }
  }

  void add_elections() {
    const agentlib::Person& person = context_.person(id_);
    const std::optional<agentlib::Body> body = context_.population.people().body_of(id_);
    if (!person.steering_bias() || !body || person.is_on_task()) return;
    const ResourceAllocation::Bid* walker = allocation_.legs_bid();
    std::vector<std::string> movers{walker != nullptr ? name_of_demon(walker->demon) : "standing"};
    std::vector<std::string> lookers;
    for (const agentlib::Ballot& ballot : person.steering_bias()->ballots) {
      const std::string& name = blueprint_.behaviours[ballot.behaviour].name;
      if (ballot.prefers.speed || ballot.prefers.turn) movers.push_back(name);
      if (ballot.prefers.look) lookers.push_back(name);
    }
    if (movers.size() > 1) {
      add_election("move", nominate_moves(person, *body, context_.atlas), movers)
          .set_is_overruled(context_.now() < person.steering_bias()->overruled_until);
    }
    if (!lookers.empty())
      add_election("look", gaze_election(*person.steering_bias(), body->position, body->heading),
                   lookers);
  }

  proto::Mind::Election& add_election(const char* group, agentlib::Election election,
                                      std::span<const std::string> names) {
    proto::Mind::Election& wire = *wire_.add_elections();
    wire.set_group(group);
    wire.set_way(degrees_of(context_.person(id_).steering_bias()->route_direction));
    wire.set_winner(static_cast<std::uint32_t>(&election.tally() - election.nominees.data()));
    for (std::size_t index = 0; index < names.size(); ++index) {
      proto::Mind::Election::Voter& voter = *wire.add_voters();
      voter.set_name(names[index]);
      voter.set_motivation(election.voters[index].motivation);
    }
    for (const agentlib::Nominee& nominee : election.nominees) {
      proto::Mind::Election::Nominee& entry = *wire.add_nominees();
      entry.set_speed(nominee.speed);
      entry.set_turn(nominee.turn);
      entry.set_is_barred(nominee.is_blocked);
      entry.set_score(nominee.score);
      for (const agentlib::Voter& voter : election.voters) {
        entry.add_votes(voter.vote_on(nominee));
      }
    }
    return wire;
  }

  void add_goods_places_and_variables() {
    const auto add = [](auto& list, const std::string& name) {
      list.Add()->set_name(to_valid_utf8(name));
      return list.rbegin()->mutable_value();
    };
    for (const auto& [goods, count] : mind_.inventory) {
      add(*wire_.mutable_goods(), goods)->set_number(static_cast<double>(count));
    }
    for (const auto& [word, place] : mind_.social_role.places) {
      add(*wire_.mutable_places(), word)->set_text(context_.atlas.city().places[place].label());
    }
    for (Index index = 0; index < mind_.variables.size(); ++index) {
      add(*wire_.mutable_variables(), blueprint_.variables[index].name)
          ->set_text(to_valid_utf8(mind_.variables[index].to_string()));
    }
  }

  PersonId id_;
  const CrowdContext& context_;
  const mind::Mind& mind_;
  const mind::Blueprint& blueprint_;
  ResourceAllocation allocation_;
  proto::Mind wire_;
};

}  // namespace

proto::Mind describe_mind(PersonId person, const CrowdContext& context) {
  return MindDescriber(person, context).report();
}

}  // namespace throng::crowd
