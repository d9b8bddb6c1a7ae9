#include "crowd/plans/shared_fields.h"

#include "agentlib/fields/field_ground.h"
#include "agentlib/fields/march.h"

namespace throng::crowd {
namespace {

using agentlib::FieldId;
using agentlib::TravelField;

/// So many people who are held up within that distance of one of them are a queue.
constexpr std::size_t min_queue_size = 5;
constexpr float queue_radius = 8;
/// A field opens for somebody in a queue if so many within that distance share it, and if they are
/// at least that part of all. Where streams mix in a street, each way has too small a part.
constexpr std::size_t min_sharers = 5;
constexpr std::size_t goal_share_divisor = 8;
constexpr std::size_t way_share_divisor = 2;
constexpr float sharing_radius = 15;
/// People join a field within this distance of a queue.
constexpr float catchment = 60;
/// A field is kept up to date for this long after the last queue.
constexpr Tick linger_time = 20 * ticks_per_second;

/// A field ignores longer ways than these.
constexpr float max_walk_to_goal = 2 * FieldDestination::max_goal_distance;
constexpr float max_walk_to_waypoint = FieldDestination::waypoint_distance + 2 * catchment;

// Work is counted in cells. All fields together get an allowance, so that the many small queues of
// a city cost little beside the walking. It grows with the large fields of a venue.
constexpr std::uint64_t work_per_tick = 4000;
constexpr std::uint32_t large_field_size = 200;
constexpr std::uint64_t work_per_user_of_large_field = 2;
constexpr std::uint64_t max_work_owed = 300'000;
constexpr std::uint64_t work_per_person_seen = 4;

// These bound the work for each user of one field, whatever the size of the ground.
constexpr Tick min_update_interval = 2 * ticks_per_second;
constexpr Tick update_interval_without_choice = 5 * ticks_per_second;
constexpr std::size_t cells_per_user_and_tick = 30;
constexpr std::size_t cells_per_user = 4000;
constexpr std::size_t least_cell_limit = 100'000;
constexpr std::size_t greatest_cell_limit = 4'000'000;

/// Finds the items of a list that are near a point.
class NearbyPoints {
 public:
  NearbyPoints(const auto& items, auto&& point_of) {
    for (const auto& item : items) {
      points_.emplace_back(point_of(item), points_.size());
    }
    std::ranges::stable_sort(points_, {}, x_of);
  }

  /// Counts the items within the radius for which `accepts(index)` holds, up to the limit.
  std::size_t count(Vec2 centre, float radius, std::size_t limit, auto&& accepts) const {
    std::size_t found = 0;
    auto next = std::ranges::lower_bound(points_, centre.x - radius, {}, x_of);
    for (; found < limit && next != points_.end() && x_of(*next) < centre.x + radius; ++next) {
      if (distance_squared(next->first, centre) < square(radius) && accepts(next->second)) ++found;
    }
    return found;
  }
  std::size_t count(Vec2 centre, float radius, std::size_t limit = SIZE_MAX) const {
    return count(centre, radius, limit, [](std::size_t) { return true; });
  }

 private:
  static float x_of(const std::pair<Vec2, std::size_t>& entry) { return entry.first.x; }

  std::vector<std::pair<Vec2, std::size_t>> points_;
};

void add_place(PlaceId id, const Box& within, const city::Atlas& atlas,
               std::vector<TravelField::Target>& targets) {
  const city::Place& place = atlas.city().places[id];
  if (!place.shape.bounds().overlaps(within)) return;
  for (const city::AccessPoint& access : place.access_points) {
    if (!access.entrance) return targets.push_back({id, {}, place.position});
    if (!atlas.overlay().is_closed(access.entrance))
      targets.push_back({id, access.entrance, {access.point, place.position.level}});
  }
}

agentlib::FieldPedestrian pedestrian_of(const agentlib::Body& body,
                                        const agentlib::Person& person) {
  const Position at{body.position, body.level};
  if (body.desired_speed > 0)
    return {body.id, at, unit(body.aim - body.position), body.velocity,
            person.held_by ? 1 : std::max(1 - body.speed / body.desired_speed, 0.0F)};
  return {body.id, at, person.activity == agentlib::Activity::walking ? unit(body.heading) : Vec2{},
          body.velocity, 1};
}

}  // namespace

SharedFields::SharedFields(CrowdContext& context, const PlanExecutor& executor)
    : context_(context),
      executor_(executor),
      ground_(std::make_unique<agentlib::FieldGround>(context.atlas,
                                                      context.population.parameters())) {}

SharedFields::~SharedFields() = default;

void SharedFields::advance() {
  // Half a second after a common start, those who have room are up to speed.
  if (context_.now() % ticks_per_second != ticks_per_second / 2) return;
  std::uint64_t allowance = work_per_tick;
  for (const auto& [id, field] : fields_) {
    if (field.users >= large_field_size) allowance += field.users * work_per_user_of_large_field;
  }
  work_owed_ -= std::min(work_owed_, allowance * ticks_per_second);

  survey_queues();
  for (const FieldId id : due_fields()) {
    SharedField& field = fields_.at(id);
    const bool has_queue = context_.now() <= field.queued_at + linger_time;
    if (has_queue ? !can_afford_work() || update(id, field) : is_in_use(id, field)) continue;
    context_.walking.remove_field(id);
    fields_.erase(id);
  }
}

bool SharedFields::can_afford_work() const {
  return work_owed_ < max_work_owed;
}

std::vector<FieldId> SharedFields::due_fields() const {
  std::vector<FieldId> due;
  for (const auto& [id, field] : fields_) {
    if (field.due <= context_.now()) due.push_back(id);
  }
  std::ranges::stable_sort(due, std::greater(), [&](FieldId id) {
    const SharedField& field = fields_.at(id);
    const Tick age = context_.now() - field.due + min_update_interval;
    return static_cast<double>(age) * field.users / std::max(field.work, 1U);
  });
  return due;
}

// Opening fields.

void SharedFields::survey_queues() {
  const agentlib::AgentDirectory& people = context_.population.people();
  const std::vector<agentlib::QueueingPerson> queueing = people.queueing();
  const NearbyPoints held_up(queueing, [](const auto& person) { return person.position.point; });
  std::vector<agentlib::QueueingPerson> on_routes;
  for (const agentlib::QueueingPerson& person : queueing) {
    if (held_up.count(person.position.point, queue_radius, min_queue_size) < min_queue_size)
      continue;
    if (const auto field = fields_.find(person.field); field != fields_.end()) {
      note_queue(field->second, person.position.point);
    } else if (can_afford_work()) {
      on_routes.push_back(person);
    }
  }
  std::vector<PersonId> ids;
  std::ranges::transform(on_routes, std::back_inserter(ids), &agentlib::QueueingPerson::id);
  people.fetch(ids);
  std::vector<FieldWalker> walkers;
  for (const agentlib::QueueingPerson& person : on_routes) {
    if (auto walker = field_walker_of(person.id, person.position, context_, executor_))
      walkers.push_back(std::move(*walker));
  }

  // A shared goal comes first, because it lets people choose among all its sides and places. Those
  // who are still approaching the queue count too, or a minority would never get a field.
  std::erase_if(walkers, [&](const FieldWalker& walker) {
    const SharedField* field = note_in_shared_field(walker, false);
    return field != nullptr && !field->is_out_of_reach;
  });
  const std::vector<FieldWalker> around = walkers_around(walkers);
  work_owed_ += (on_routes.size() + around.size()) * work_per_person_seen;
  const std::vector<FieldWalker> left_over = open_fields(walkers, around, false);
  open_fields(left_over, left_over, true);
}

auto SharedFields::walkers_around(std::span<const FieldWalker> centres) const
    -> std::vector<FieldWalker> {
  constexpr float square_size = 32;
  std::set<std::pair<int, int>> squares;
  for (const FieldWalker& walker : centres) {
    const Box near = Box::around(walker.position.point, sharing_radius);
    for (const Vec2 corner :
         {near.low, near.high, Vec2{near.low.x, near.high.y}, Vec2{near.high.x, near.low.y}}) {
      squares.emplace(floor_to_int(corner.x / square_size), floor_to_int(corner.y / square_size));
    }
  }
  std::vector<FieldWalker> found;
  for (const auto& [column, row] : squares) {
    const Vec2 corner{static_cast<float>(column), static_cast<float>(row)};
    for (const agentlib::Body& body :
         fetch_bodies_in({corner * square_size, (corner + Vec2{1, 1}) * square_size})) {
      if (auto walker = field_walker_of(body.id, {body.position, body.level}, context_, executor_))
        found.push_back(std::move(*walker));
    }
  }
  return found;
}

void SharedFields::note_queue(SharedField& field, Vec2 point) const {
  if (std::exchange(field.queued_at, context_.now()) != context_.now()) field.queue = {};
  field.queue.add(point);
}

auto SharedFields::note_in_shared_field(const FieldWalker& walker, bool is_waypoint)
    -> const SharedField* {
  for (auto& [id, field] : fields_) {
    if (field.destination.waypoint.has_value() != is_waypoint ||
        !field.queue.grown(2 * catchment).contains(walker.position.point) ||
        !leg_after(field.destination, walker, context_))
      continue;
    note_queue(field, walker.position.point);
    return &field;
  }
  return nullptr;
}

auto SharedFields::open_fields(std::span<const FieldWalker> queueing,
                               std::span<const FieldWalker> others, bool is_waypoint)
    -> std::vector<FieldWalker> {
  const NearbyPoints nearby(others,
                            [](const FieldWalker& walker) { return walker.position.point; });
  std::vector<FieldWalker> left_over;
  for (const FieldWalker& walker : queueing) {
    if (const SharedField* field = note_in_shared_field(walker, is_waypoint)) {
      if (field->is_out_of_reach) left_over.push_back(walker);
      continue;
    }
    const std::optional<FieldDestination> destination =
        can_afford_work() ? propose_destination(walker, is_waypoint, context_) : std::nullopt;
    const auto shares_it = [&](std::size_t index) {
      return leg_after(*destination, others[index], context_).has_value();
    };
    const auto is_popular = [&] {
      const Vec2 at = walker.position.point;
      const std::size_t all = nearby.count(at, sharing_radius);
      const std::size_t needed =
          std::max(min_sharers, all / (is_waypoint ? way_share_divisor : goal_share_divisor));
      work_owed_ += is_waypoint ? all : all / 4;
      return nearby.count(at, sharing_radius, needed, shares_it) == needed;
    };
    if (destination && leg_after(*destination, walker, context_) && is_popular()) {
      note_queue(fields_[{next_id_++}] = {.destination = *destination, .due = context_.now()},
                 walker.position.point);
    } else {
      left_over.push_back(walker);
    }
  }
  return left_over;
}

// Keeping fields up to date.

std::vector<agentlib::Body> SharedFields::fetch_bodies_in(const Box& box) const {
  const agentlib::AgentDirectory& people = context_.population.people();
  std::vector<agentlib::Body> bodies = people.bodies_in(box);
  std::vector<PersonId> ids;
  std::ranges::transform(bodies, std::back_inserter(ids), &agentlib::Body::id);
  people.fetch(ids);
  return bodies;
}

auto SharedFields::add_pedestrians(FieldId id, agentlib::FieldRequest& request) const
    -> std::vector<Newcomer> {
  const FieldDestination& destination = fields_.at(id).destination;
  const Box near_queue = fields_.at(id).queue.grown(catchment);
  Box area = near_queue;
  if (request.previous != nullptr) area.add(request.previous->bounds());
  std::vector<Newcomer> newcomers;
  for (const agentlib::Body& body : fetch_bodies_in(area)) {
    const agentlib::Person& person = context_.person(body.id);
    agentlib::FieldPedestrian& pedestrian =
        request.pedestrians.emplace_back(pedestrian_of(body, person));
    pedestrian.is_user = person.field() == id;
    const auto own = fields_.find(person.field());
    const bool may_join =
        own == fields_.end() || (own->second.destination.waypoint && !destination.waypoint);
    if (!may_join || !near_queue.contains(body.position)) continue;
    const std::optional<FieldWalker> walker =
        field_walker_of(body.id, pedestrian.position, context_, executor_);
    const auto leg = walker ? leg_after(destination, *walker, context_) : std::nullopt;
    if (leg) newcomers.push_back({body.id, pedestrian.position, *leg});
    pedestrian.is_user = leg.has_value();
  }
  return newcomers;
}

void SharedFields::add_targets(const SharedField& field, agentlib::FieldRequest& request) const {
  const city::Atlas& atlas = context_.atlas;
  const FieldDestination& destination = field.destination;
  const Box within = field.queue.grown(request.max_walk);
  if (destination.waypoint) return request.targets.push_back({.position = *destination.waypoint});
  if (destination.place) return add_place(destination.place, within, atlas, request.targets);
  for (const PlaceId place : atlas.place_names().find(destination.goal)) {
    if (atlas.building_with_place(place) == nullptr &&
        atlas.overlay().after_hours(place) == nullptr)
      add_place(place, within, atlas, request.targets);
  }
}

bool SharedFields::is_in_use(FieldId id, SharedField& field) {
  const agentlib::AgentDirectory& people = context_.population.people();
  const auto marched = people.fields().find(id);
  if (marched == people.fields().end()) return false;
  field.due = context_.now() + update_interval_without_choice;
  const std::vector<agentlib::Body> bodies = fetch_bodies_in(marched->second->bounds().grown(1));
  work_owed_ += bodies.size();
  return std::ranges::any_of(
      bodies, [&](const agentlib::Body& body) { return people[body.id].field() == id; });
}

bool SharedFields::update(FieldId id, SharedField& field) {
  const Tick now = context_.now();
  const agentlib::AgentDirectory& people = context_.population.people();
  const auto old = people.fields().find(id);
  const TravelField* previous = old == people.fields().end() ? nullptr : old->second.get();
  agentlib::FieldRequest request{
      .profile = context_.profiles.at(field.destination.profile),
      .previous = previous,
      .max_walk = field.destination.waypoint ? max_walk_to_waypoint : max_walk_to_goal};
  if (field.destination.is_step_free) request.profile["steps"] = infinity;
  const std::vector<Newcomer> newcomers = add_pedestrians(id, request);
  const std::size_t users =
      std::ranges::count_if(request.pedestrians, &agentlib::FieldPedestrian::is_user);
  work_owed_ += request.pedestrians.size() * work_per_person_seen;
  if (users == 0) return false;
  request.max_cells = std::clamp(users * cells_per_user, least_cell_limit, greatest_cell_limit);
  add_targets(field, request);

  TravelField marched = march(request, *ground_, people.zones());
  const std::size_t work = marched.cells.size() + request.pedestrians.size();
  work_owed_ += work;
  field.work = static_cast<std::uint32_t>(work);
  field.users = static_cast<std::uint32_t>(users);
  field.due =
      now + std::max(marched.has_choice ? min_update_interval : update_interval_without_choice,
                     static_cast<Tick>(work / (users * cells_per_user_and_tick)));
  field.is_out_of_reach = users == newcomers.size();
  for (const Newcomer& newcomer : newcomers) {
    if (!marched.sample(newcomer.position, agentlib::FieldCell::no_region)) continue;
    context_.walking.follow_field(newcomer.id, id, newcomer.leg_after);
    field.is_out_of_reach = false;
  }
  context_.walking.set_field(id, field.is_out_of_reach ? TravelField() : std::move(marched));
  return true;
}

void SharedFields::on_city_change(const city::CityEdit& edit) {
  ground_->clear();
  const agentlib::FieldTable& table = context_.population.people().fields();
  std::erase_if(fields_, [&](const auto& entry) {
    const auto field = table.find(entry.first);
    if (field == table.end()) return false;
    const Box bounds = field->second->bounds();
    const auto is_on_field = [&](const city::Patch& patch) {
      return patch.shape.bounds().overlaps(bounds) &&
             std::ranges::count(field->second->blocks, patch.level, &agentlib::BlockKey::level) > 0;
    };
    const auto is_changed = [&](const TravelField::Target& target) {
      return std::ranges::count(edit.doors, target.entrance) > 0 ||
             (edit.after_hours && std::ranges::count(edit.after_hours->places, target.place) > 0);
    };
    if (std::ranges::none_of(edit.patches, is_on_field) &&
        std::ranges::none_of(field->second->targets, is_changed))
      return false;
    context_.walking.remove_field(entry.first);
    return true;
  });
}

void SharedFields::validate() const {
  for (const auto& [id, field] : fields_) {
    const FieldDestination& destination = field.destination;
    THRONG_ASSERT(id.value < next_id_ && context_.profiles.contains(destination.profile));
    THRONG_ASSERT(is_in_range(field.queue.low / 2) && is_in_range(field.queue.high / 2) &&
                  !field.queue.empty());
    THRONG_ASSERT(!destination.waypoint || is_in_range(destination.waypoint->point));
  }
  for (const auto& [id, field] : context_.population.people().fields()) {
    THRONG_ASSERT(fields_.contains(id));
  }
}

}  // namespace throng::crowd
