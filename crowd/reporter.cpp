#include "crowd/reporter.h"

#include "crowd/order_reader.h"
#include "proto/geometry.h"
#include "proto/limits.h"

namespace throng::crowd {
namespace {

using News = proto::PeopleNews;

/// A person within this many metres of a place's door or meeting point is at the place.
constexpr float at_the_door = 6;

News::Heading heading_of(Vec2 way) {
  if (way == Vec2{}) return News::NOWHERE;
  if (std::abs(way.x) > std::abs(way.y)) return way.x > 0 ? News::EAST : News::WEST;
  return way.y > 0 ? News::NORTH : News::SOUTH;
}

News::Doing doing_in(agentlib::Pose pose) {
  switch (pose) {
    case agentlib::Pose::sitting:
    case agentlib::Pose::seated: return News::SITTING;
    case agentlib::Pose::talking: return News::TALKING;
    case agentlib::Pose::applauding: return News::APPLAUDING;
    default: return News::STANDING;
  }
}

}  // namespace

Reporter::Reporter(const Crowds& crowds, std::span<const std::string> places)
    : stage_(crowds.stage()), pursuits_(crowds.pursuits()) {
  for (const std::string& word : places) {
    for (const PlaceId id : meanings_.emplace_back(stage_.atlas.place_names().find(word))) {
      words_for_[id].push_back(static_cast<std::uint32_t>(meanings_.size() - 1));
    }
  }
  std::vector<Box> boxes;
  for (const auto& [id, words] : words_for_) {
    const city::Place& place = stage_.atlas.city().places[id];
    listed_.push_back(id);
    boxes.emplace_back(place.shape.bounds())
        .add(Box::around(stage_.atlas.meeting_point(id).point, at_the_door));
    if (!place.accesses.front().entrance) open_.push_back(id);
  }
  index_ = BoxIndex(std::move(boxes));
}

void Reporter::describe(GroupId id, News::Group& wire) const {
  const Group& group = stage_.roster.groups()[id];
  wire.set_id(id.value);
  wire.set_name(stage_.roster.name_of(id));
  if (group.crowd) wire.set_crowd(stage_.roster.crowds()[group.crowd].name);
}

void Reporter::describe(PersonId id, News::Person& wire) const {
  const agentlib::Person& person = stage_.person(id);
  static_assert(static_cast<int>(agentlib::Presence::gone) == News::GONE);
  wire.set_id(id.value);
  wire.set_group(person.group.value);
  wire.set_presence(static_cast<News::Presence>(person.presence));
  if (person.build.physique != agentlib::Physique::adult)
    wire.set_physique(
        std::string(agentlib::physiques.at(static_cast<std::size_t>(person.build.physique)).name));
  if (const std::string* sort = stage_.roster.sort_of(id)) wire.set_sort(*sort);
  if (wire.presence() == News::EXPECTED || wire.presence() == News::GONE) return;
  describe_doing(person, id, wire);
  describe_places(person, id, wire);
  const mind::Mind* mind = stage_.minds.find(id);
  for (std::size_t index = 0; mind != nullptr && index < mind->attributes.size(); ++index) {
    const std::string& mood = stage_.minds.blueprint_of(*mind).attributes[index].mood;
    if (mood.empty()) continue;
    mind->attributes[index].is_pressing() ? wire.add_moods(mood) : wire.add_absent_moods(mood);
  }
}

// Includes the wait for a route, so that rules do not mistake it for a rest.
bool Reporter::is_on_the_way(const agentlib::Person& person) const {
  return person.activity == agentlib::Activity::walking ||
         pursuits_[person.party].phase == Phase::routing || pursuits_[person.party].ride();
}

void Reporter::describe_doing(const agentlib::Person& person, PersonId id,
                              News::Person& wire) const {
  using agentlib::Activity;
  const agentlib::Party& party = stage_.population.party(person.party);
  const bool is_steered = person.activity == Activity::steered && party.drive() != Vec2{};
  const bool is_settled =
      person.activity == Activity::settling || person.activity == Activity::holding;
  if (is_on_the_way(person) || is_steered || person.activity == Activity::trailing) {
    wire.set_doing(News::WALKING);
    wire.set_hurries(party.haste > 1);
  } else {
    wire.set_doing(doing_in(person.is_lent() ? person.task()->step.pose
                            : is_settled     ? person.stance().pose
                                             : agentlib::Pose::standing));
  }
  if (is_steered) wire.set_heading(heading_of(party.drive()));
  if (const city::PackedRoute& route = route_of(person, party);
      person.activity == Activity::walking && !route.empty())
    wire.set_heading(heading_of(route.waypoints.back().point - route.waypoints.front().point));
  wire.set_follows(pursuits_.plan_of(person.party).kind == Plan::Kind::follow);
  if (const PersonId leader = leader_beside(id)) wire.set_beside(leader.value);
  wire.set_has_company(person.manner.flocks && party.members.size() > 1);
  if (person.is_lent())
    proto::to_wire(stage_.usables.name_of(person.task()->object),
                   stage_.usables.kind_name_of(person.task()->object), *wire.mutable_object());
}

void Reporter::describe_places(const agentlib::Person& person, PersonId id,
                               News::Person& wire) const {
  constexpr std::uint32_t first_gathering = 1U << 31;
  const Pursuit& pursuit = pursuits_[person.party];
  const Position here = stage_.population.position_of(id);
  const bool stands = wire.doing() != News::WALKING;
  const bool has_arrived = stands && pursuit.phase != Phase::idle && pursuit.phase != Phase::balked;
  PlaceId stay = person.place() ? person.place() : has_arrived ? pursuit.destination : PlaceId();
  list(person.place(), *wire.mutable_in());
  if (stands) list(stay, *wire.mutable_at());
  index_.for_each_at(here.point, [&](std::uint32_t index) {
    const PlaceId near = listed_[index];
    const bool can_be_in = person.place() || std::ranges::binary_search(open_, near);
    if (can_be_in && stage_.atlas.city().places[near].holds(here)) list(near, *wire.mutable_in());
    if (!stands || person.place()) return;
    const Position door = stage_.atlas.meeting_point(near);
    if (door.level == here.level && distance(door.point, here.point) <= at_the_door)
      list(near, *wire.mutable_at());
  });
  wire.mutable_at()->MergeFrom(wire.in());
  if (stands && (stay || person.gathering()))
    wire.set_stay(stay ? stay.value : first_gathering + person.gathering().value);

  if (!is_on_the_way(person)) return;
  if (pursuit.destination) return list(pursuit.destination, *wire.mutable_going_to());
  // Until the route arrives, the destination may be any place of the goal's kind.
  const std::vector<Goal>& goals = pursuits_.plan_of(person.party).goals;
  if (pursuit.step >= goals.size() || goals[pursuit.step].place.empty()) return;
  const std::span<const PlaceId> candidates =
      stage_.atlas.place_names().find(goals[pursuit.step].place);
  for (std::uint32_t word = 0; word < meanings_.size(); ++word) {
    if (std::ranges::includes(meanings_[word], candidates)) wire.add_going_to(word);
  }
}

void Reporter::list(PlaceId place,
                    google::protobuf::RepeatedField<std::uint32_t>& positions) const {
  if (const auto found = words_for_.find(place); found != words_for_.end())
    positions.Add(found->second.begin(), found->second.end());
}

std::vector<PlaceId> Reporter::open_places_of(PersonId id) const {
  std::vector<PlaceId> found;
  if (open_.empty() || stage_.person(id).presence != agentlib::Presence::outdoors) return found;
  const Position here = stage_.population.position_of(id);
  index_.for_each_at(here.point, [&](std::uint32_t index) {
    const PlaceId near = listed_[index];
    if (std::ranges::binary_search(open_, near) && stage_.atlas.city().places[near].holds(here))
      found.push_back(near);
  });
  return found;
}

PersonId Reporter::leader_beside(PersonId id) const {
  constexpr float caught_up = 4;
  const agentlib::Person& person = stage_.person(id);
  if (person.activity != agentlib::Activity::trailing) return {};
  const PersonId leader = stage_.population.party(person.party).leader();
  const Position theirs = stage_.population.position_of(leader);
  const Position own = stage_.population.position_of(id);
  return own.level == theirs.level && distance(own.point, theirs.point) <= caught_up ? leader
                                                                                     : PersonId();
}

proto::PeopleNews report_on(const proto::GetPeople& request, const Crowds& crowds) {
  if (std::cmp_greater(request.places_size(), proto::most_rules))
    throw InputError("at most {} places can be asked about", proto::most_rules);
  const Stage& stage = crowds.stage();
  const Reporter reporter(crowds, std::vector(request.places().begin(), request.places().end()));
  const std::vector<PersonId> people =
      request.has_near()
          ? stage.population.people().present_within(proto::from_wire(request.near()),
                                                     request.radius())
          : stage.roster.people_of(request.has_who() ? OrderReader(stage).subject(request.who())
                                                     : Subject());
  stage.population.people().fetch(people);
  News news;
  news.set_tick(stage.now());
  std::set<GroupId> groups;
  for (const PersonId id : people) {
    reporter.describe(id, *news.add_people());
    if (groups.insert(stage.person(id).group).second)
      reporter.describe(stage.person(id).group, *news.add_groups());
  }
  for (const std::string& event : crowds.incidents().names()) {
    news.add_events_started(event);
  }
  return news;
}

}  // namespace throng::crowd
