#include "crowd/service/person_describer.h"

#include "crowd/orders/order_reader.h"
#include "proto/geometry.h"
#include "proto/limits.h"

namespace throng::crowd {
namespace {

using PeopleNews = proto::PeopleNews;

/// A person within this many metres of a place's door or meeting point is at the place.
constexpr float doorstep_radius = 6;

PeopleNews::Heading heading_of(Vec2 direction) {
  if (direction == Vec2{}) return PeopleNews::NOWHERE;
  if (std::abs(direction.x) > std::abs(direction.y))
    return direction.x > 0 ? PeopleNews::EAST : PeopleNews::WEST;
  return direction.y > 0 ? PeopleNews::NORTH : PeopleNews::SOUTH;
}

PeopleNews::Doing activity_of_pose(agentlib::Pose pose) {
  switch (pose) {
    case agentlib::Pose::sitting:
    case agentlib::Pose::seated: return PeopleNews::SITTING;
    case agentlib::Pose::talking: return PeopleNews::TALKING;
    case agentlib::Pose::applauding: return PeopleNews::APPLAUDING;
    default: return PeopleNews::STANDING;
  }
}

}  // namespace

void PersonDescriber::add_word_indices(PlaceId place, auto& word_indices) const {
  if (const auto found = words_of_place_.find(place); found != words_of_place_.end())
    word_indices.Add(found->second.begin(), found->second.end());
}

PersonDescriber::PersonDescriber(const Crowds& crowds, std::span<const std::string> places)
    : context_(crowds.context()), executor_(crowds.executor()) {
  for (const std::string& word : places) {
    for (const PlaceId id : places_of_word_.emplace_back(context_.atlas.place_names().find(word))) {
      words_of_place_[id].push_back(static_cast<std::uint32_t>(places_of_word_.size() - 1));
    }
  }
  std::vector<Box> boxes;
  for (const auto& [id, words] : words_of_place_) {
    const city::Place& place = context_.atlas.city().places[id];
    listed_.push_back(id);
    boxes.emplace_back(place.shape.bounds())
        .add(Box::around(context_.atlas.meeting_point(id).point, doorstep_radius));
    if (!place.access_points.front().entrance) open_.push_back(id);
  }
  index_ = BoxIndex(std::move(boxes));
}

void PersonDescriber::describe(GroupId id, PeopleNews::Group& wire) const {
  const Group& group = context_.roster.groups()[id];
  wire.set_id(id.value);
  wire.set_name(context_.roster.name_of(id));
  if (group.crowd) wire.set_crowd(context_.roster.crowds()[group.crowd].name);
}

void PersonDescriber::describe(PersonId id, PeopleNews::Person& wire) const {
  const agentlib::Person& person = context_.person(id);
  static_assert(static_cast<int>(agentlib::Presence::gone) == PeopleNews::GONE);
  wire.set_id(id.value);
  wire.set_group(person.group.value);
  wire.set_presence(static_cast<PeopleNews::Presence>(person.presence));
  if (person.body_traits.physique != agentlib::Physique::adult)
    wire.set_physique(std::string(
        agentlib::physiques.at(static_cast<std::size_t>(person.body_traits.physique)).name));
  if (const std::string* sort = context_.roster.sort_of(id)) wire.set_sort(*sort);
  if (wire.presence() == PeopleNews::EXPECTED || wire.presence() == PeopleNews::GONE) return;
  describe_activity(id, wire);
  describe_places(id, wire);
  const mind::Mind* mind = context_.minds.find(id);
  for (std::size_t index = 0; mind != nullptr && index < mind->attributes.size(); ++index) {
    const std::string& mood = context_.minds.blueprint_of(*mind).attributes[index].mood;
    if (mood.empty()) continue;
    mind->attributes[index].is_pressing() ? wire.add_moods(mood) : wire.add_absent_moods(mood);
  }
}

// Includes the wait for a route, so that rules do not mistake it for a rest.
bool PersonDescriber::is_travelling(const agentlib::Person& person) const {
  return person.activity == agentlib::Activity::walking ||
         executor_[person.party].phase == Phase::routing || executor_[person.party].ride();
}

void PersonDescriber::describe_activity(PersonId id, PeopleNews::Person& wire) const {
  const agentlib::Person& person = context_.person(id);
  using agentlib::Activity;
  const agentlib::Party& party = context_.population.party(person.party);
  const bool is_steered = person.activity == Activity::steered && party.velocity() != Vec2{};
  const bool is_settled =
      person.activity == Activity::settling || person.activity == Activity::holding;
  if (is_travelling(person) || is_steered || person.activity == Activity::following) {
    wire.set_doing(PeopleNews::WALKING);
    wire.set_hurries(party.speed_factor > 1);
  } else {
    wire.set_doing(activity_of_pose(person.is_on_task() ? person.task()->step.pose
                                    : is_settled        ? person.stance().pose
                                                        : agentlib::Pose::standing));
  }
  if (is_steered) wire.set_heading(heading_of(party.velocity()));
  if (const city::PackedRoute& route = route_of(person, party);
      person.activity == Activity::walking && !route.empty())
    wire.set_heading(heading_of(route.waypoints.back().point - route.waypoints.front().point));
  wire.set_follows(executor_.plan_of(person.party).kind == Plan::Kind::follow);
  if (const PersonId leader = leader_beside(id)) wire.set_beside(leader.value);
  wire.set_has_company(person.walk_options.flocks && party.members.size() > 1);
  if (person.is_on_task())
    proto::to_wire(context_.objects.name_of(person.task()->object),
                   context_.objects.kind_name_of(person.task()->object), *wire.mutable_object());
}

void PersonDescriber::describe_places(PersonId id, PeopleNews::Person& wire) const {
  const agentlib::Person& person = context_.person(id);
  constexpr std::uint32_t gathering_id_base = 1U << 31;
  const PlanRun& plan_run = executor_[person.party];
  const Position here = context_.population.position_of(id);
  const bool is_stationary = wire.doing() != PeopleNews::WALKING;
  const bool has_arrived =
      is_stationary && plan_run.phase != Phase::idle && plan_run.phase != Phase::failed;
  PlaceId stay = person.place() ? person.place() : has_arrived ? plan_run.destination : PlaceId();
  add_word_indices(person.place(), *wire.mutable_in());
  if (is_stationary) add_word_indices(stay, *wire.mutable_at());
  index_.for_each_at(here.point, [&](std::uint32_t index) {
    const PlaceId near = listed_[index];
    const bool can_be_in = person.place() || std::ranges::binary_search(open_, near);
    if (can_be_in && context_.atlas.city().places[near].contains(here))
      add_word_indices(near, *wire.mutable_in());
    if (!is_stationary || person.place()) return;
    const Position door = context_.atlas.meeting_point(near);
    if (door.level == here.level && distance(door.point, here.point) <= doorstep_radius)
      add_word_indices(near, *wire.mutable_at());
  });
  wire.mutable_at()->MergeFrom(wire.in());
  if (is_stationary && (stay || person.gathering()))
    wire.set_stay(stay ? stay.value : gathering_id_base + person.gathering().value);

  if (!is_travelling(person)) return;
  if (plan_run.destination) return add_word_indices(plan_run.destination, *wire.mutable_going_to());
  // Until the route arrives, the destination may be any place of the goal's kind.
  const std::vector<Goal>& goals = executor_.plan_of(person.party).goals;
  if (plan_run.goal_index >= goals.size() || goals[plan_run.goal_index].place.empty()) return;
  const std::span<const PlaceId> candidates =
      context_.atlas.place_names().find(goals[plan_run.goal_index].place);
  for (std::uint32_t word = 0; word < places_of_word_.size(); ++word) {
    if (std::ranges::includes(places_of_word_[word], candidates)) wire.add_going_to(word);
  }
}

std::vector<PlaceId> PersonDescriber::open_places_of(PersonId id) const {
  std::vector<PlaceId> found;
  if (open_.empty() || context_.person(id).presence != agentlib::Presence::outdoors) return found;
  const Position here = context_.population.position_of(id);
  index_.for_each_at(here.point, [&](std::uint32_t index) {
    const PlaceId near = listed_[index];
    if (std::ranges::binary_search(open_, near) &&
        context_.atlas.city().places[near].contains(here))
      found.push_back(near);
  });
  return found;
}

PersonId PersonDescriber::leader_beside(PersonId id) const {
  constexpr float caught_up_distance = 4;
  const agentlib::Person& person = context_.person(id);
  if (person.activity != agentlib::Activity::following) return {};
  const PersonId leader = context_.population.party(person.party).leader();
  const Position theirs = context_.population.position_of(leader);
  const Position own = context_.population.position_of(id);
  if (own.level != theirs.level) return {};
  return distance(own.point, theirs.point) <= caught_up_distance ? leader : PersonId();
}

proto::PeopleNews describe_people(const proto::GetPeople& request, const Crowds& crowds) {
  if (std::cmp_greater(request.places_size(), proto::max_rules))
    throw InputError("at most {} places can be asked about", proto::max_rules);
  const CrowdContext& context = crowds.context();
  const PersonDescriber describer(crowds,
                                  std::vector(request.places().begin(), request.places().end()));
  const std::vector<PersonId> people =
      request.has_near()
          ? context.population.people().present_within(proto::from_wire(request.near()),
                                                       request.radius())
          : context.roster.people_of(request.has_who() ? OrderReader{context}.subject(request.who())
                                                       : Subject());
  context.population.people().fetch(people);
  PeopleNews news;
  news.set_tick(context.now());
  std::set<GroupId> groups;
  for (const PersonId id : people) {
    describer.describe(id, *news.add_people());
    if (groups.insert(context.person(id).group).second)
      describer.describe(context.person(id).group, *news.add_groups());
  }
  for (const std::string& event : crowds.incidents().names()) {
    news.add_events_started(event);
  }
  return news;
}

}  // namespace throng::crowd
