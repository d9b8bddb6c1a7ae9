#include "crowd/service/whereabouts.h"

#include "agentlib/steering/bias_steering.h"
#include "base/text.h"
#include "crowd/orders/order_reader.h"
#include "proto/geometry.h"

namespace throng::crowd {
namespace {

using mind::Index;
using mind::ResourceAllocation;

/// The person must have a mind.
class MindDescriber {
 public:
  MindDescriber(PersonId person, const CrowdContext& context) : id_(person), context_(context) {}

  proto::Mind report() && {
    allocation_.allocate(mind_, blueprint_);
    wire_.set_blueprint(blueprint_.name);
    wire_.set_role(mind_.social_role.role);
    wire_.set_thought(to_valid_utf8(context_.minds.thought_of(mind_)));
    wire_.set_is_asleep(mind_.is_asleep());
    add_attributes();
    for (const ResourceAllocation::Bid& bid : allocation_.bids()) {
      add_demon(bid);
    }
    for (Index index = mind::Blueprint::scheduler + 1; index < mind_.demons.size(); ++index) {
      if (mind_.demons[index].level == 0) add_demon({index});
    }
    for (const auto& [script, why] : mind_.faults) {
      wire_.add_faults(why);
    }
    add_resources();
    add_elections();
    add_goods_places_and_variables();
    return std::move(wire_);
  }

 private:
  std::string name_of_demon(Index demon) const {
    if (demon != ResourceAllocation::external) return blueprint_.demons[demon].name;
    return std::string(mind::claim_names.at(static_cast<std::size_t>(mind_.claim.kind)));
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
  const mind::Mind& mind_ = *context_.minds.find(id_);
  const mind::Blueprint& blueprint_ = context_.minds.blueprint_of(mind_);
  ResourceAllocation allocation_;
  proto::Mind wire_;
};

/// Empty if the person is making progress.
std::string reason_to_wait(PersonId id, const Crowds& crowds) {
  constexpr float min_moving_speed = 0.15F;
  const CrowdContext& context = crowds.context();
  const agentlib::Person& person = context.person(id);
  const PlanRun& plan_run = crowds.executor()[person.party];
  const std::optional<agentlib::Body> body = context.population.people().body_of(id);
  if (person.presence == agentlib::Presence::expected) return "has not come yet";
  if (plan_run.is_waiting(id)) return "waits for a way, since " + plan_run.cold->wait->reason;
  if (body && length(body->velocity) > min_moving_speed) return "";
  if (person.is_on_task() && !person.task()->step.is_queueing) return "";
  if (person.is_on_task()) return "queues for " + context.objects.name_of(person.task()->object);
  if (person.held_by) return "waits at " + context.objects.name_of(person.held_by);
  const bool is_setting_off = context.population.is_walking(id) &&
                              context.now() < person.progress_tracker.since + ticks_per_second;
  if (is_setting_off) return "";
  if (person.activity == agentlib::Activity::walking ||
      person.activity == agentlib::Activity::settling)
    return context.population.explain_standstill(id);

  const Tick due = plan_run.cold->due;
  const std::string how_long =
      due == never ? "" : fmt::format("{:.0f} s", seconds_of(due - context.now()));
  switch (plan_run.phase) {
    case Phase::routing: return "is working out the way";
    case Phase::failed: return fmt::format("found no way, and goes on in {}", how_long);
    case Phase::following: return "keeps near the leader";
    case Phase::walking: return "waits for the others to arrive";
    case Phase::confirming:
    case Phase::gathering: return "waits for the others, or for a turn";
    case Phase::staying:
      return how_long.empty() ? "has arrived, and stays" : fmt::format("stays {} longer", how_long);
    case Phase::riding:
      return "waits for the bus at " + context.traffic.lines()[plan_run.ride()->from].name;
    case Phase::blocked:
    case Phase::idle: break;
  }
  if (plan_run.motive == Motive::mind) return "";
  return plan_run.motive == Motive::order ? "waits for an order" : "has nowhere to go";
}

}  // namespace

proto::GroupList list_groups(const proto::ListGroups& request, const Roster& roster) {
  constexpr int max_listed = 20;
  proto::GroupList list;
  const auto add = [&](GroupId id) {
    list.add_names(roster.name_of(id));
    list.add_sizes(static_cast<std::uint32_t>(roster.groups()[id].members.size()));
  };
  const GroupId exact = roster.find_group(request.name());
  if (exact && !roster.groups()[exact].members.empty()) add(exact);
  const std::string wanted = fold(request.name());
  std::uint32_t matches = 0;
  for (const GroupId id : roster.groups().ids()) {
    if (list.names_size() == max_listed && !request.with_total()) break;
    const std::string name = roster.groups()[id].members.empty() ? "" : roster.name_of(id);
    if (name.empty() || fold(name).find(wanted) == std::string::npos) continue;
    ++matches;
    if (id != exact && list.names_size() < max_listed) add(id);
  }
  if (request.with_total()) list.set_total(matches);
  return list;
}

proto::Whereabouts whereabouts_of(const proto::Who& who, const Crowds& crowds) {
  const CrowdContext& context = crowds.context();
  proto::Whereabouts wire;
  wire.set_tick(context.now());
  std::vector<PersonId> people;
  try {
    people = context.roster.people_of(OrderReader{context}.subject(who));
    if (people.empty()) throw InputError("nobody is left of them");
  } catch (const InputError& error) {
    wire.set_absence(error.what());
    return wire;
  }

  const PersonId id = people.front();
  const agentlib::Person& person = context.person(id);
  wire.set_person(id.value);
  wire.set_physique(std::string(
      agentlib::physiques.at(static_cast<std::size_t>(person.body_traits.physique)).name));
  wire.set_eagerness(static_cast<float>(person.walk_options.eagerness) / 100);
  wire.set_group(context.roster.name_of(person.group));
  wire.set_size(static_cast<std::uint32_t>(people.size()));
  proto::to_wire(context.population.position_of(id), *wire.mutable_position());
  proto::to_wire(context.population.start_position_of(id), *wire.mutable_departure());
  const Phase phase = crowds.executor()[person.party].phase;
  std::string_view doing = agentlib::pose_names.at(static_cast<std::size_t>(person.pose()));
  if (context.population.is_walking(id) || person.activity == agentlib::Activity::walking)
    doing = "walking";
  if (person.is_on_task()) {
    const agentlib::TaskStep& step = person.task()->step;
    doing = step.is_carried ? "riding" : step.is_queueing ? "queueing" : "using";
    wire.set_object(context.objects.name_of(person.task()->object));
  } else if (person.held_by) {
    doing = "waiting";
    wire.set_object(context.objects.name_of(person.held_by));
  }
  if (person.presence == agentlib::Presence::indoors && phase != Phase::walking) doing = "inside";
  if (person.presence == agentlib::Presence::expected) doing = "expected";
  wire.set_doing(std::string(doing));
  wire.set_group_id(person.group.value);
  if (const CrowdId crowd = context.roster.groups()[person.group].crowd)
    wire.set_crowd(context.roster.crowds()[crowd].name);
  if (phase != Phase::idle) wire.set_goal(crowds.executor().view(person.party).goal_label());
  wire.set_waiting(reason_to_wait(id, crowds));
  constexpr std::array controls{"autonomous", "guided", "reacting", "autonomous"};
  const auto motive = static_cast<std::size_t>(crowds.executor()[person.party].motive);
  wire.set_control(crowds.is_taken_over(id) ? "taken over" : controls.at(motive));
  if (context.minds.find(id) != nullptr) *wire.mutable_mind() = MindDescriber(id, context).report();
  if (person.pose() != agentlib::Pose::playing) return wire;
  const agentlib::Clip& clip = context.population.clips()[person.stance().clip];
  for (std::size_t channel = agentlib::Clip::step_channel + 1; channel < clip.keys.size();
       ++channel) {
    if (clip.keys.at(channel).empty()) continue;
    const agentlib::Clip::Value angles =
        clip.sample(channel, context.now() - person.stance().since);
    proto::Whereabouts::Joint& joint = *wire.add_joints();
    joint.set_name(std::string(agentlib::Clip::channels.at(channel)));
    joint.set_pitch(angles[0]);
    joint.set_yaw(angles[1]);
    joint.set_roll(angles[2]);
  }
  return wire;
}

}  // namespace throng::crowd
