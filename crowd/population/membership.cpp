#include "crowd/population/membership.h"

namespace throng::crowd {

void Membership::activate(GroupId id, Tick due) {
  Group& group = roster_.groups()[id];
  group.expected_at = due > context_.now() ? due : 0;
  if (group.is_expected()) pending_entries_.emplace(due, id);
  const Plan* plan = roster_.setting(&BehaviourSettings::plan, id);
  group.routine_run = executor_.add(id, {}, Motive::routine, plan != nullptr ? *plan : Plan{});
  const auto& order = group.crowd ? roster_.crowds()[group.crowd].guidance : std::nullopt;
  group.is_guided = order.has_value();
  if (order) group.order_run = executor_.add(id, {}, Motive::order, *order);
  std::ranges::for_each(group.members, [&](PersonId member) { activate(member); });
}

void Membership::activate(std::span<const Spawner::SpawnedGroup> spawned) {
  std::ranges::for_each(spawned, [&](const auto& each) { activate(each.group, each.due); });
}

void Membership::activate(PersonId person) {
  const Group& group = roster_.groups()[context_.person(person).group];
  if (!group.is_expected()) context_.presence.request_spawn(person);
  guidance_.apply_settings(person);
  if (group.is_guided) guidance_.bid_for_order(person, group.order_run);
  executor_.assign(person, group.is_guided ? group.order_run : group.routine_run);
}

void Membership::admit_due_groups() {
  while (!pending_entries_.empty() && pending_entries_.begin()->first <= context_.now()) {
    Group& group =
        roster_.groups()[pending_entries_.extract(pending_entries_.begin()).value().second];
    group.expected_at = 0;
    for (const PersonId member : group.members) {
      context_.presence.request_spawn(member);
      executor_.on_entered_world(member);
      context_.minds.wake(member);
    }
  }
}

void Membership::split(GroupId id, std::uint32_t count, const std::string& name) {
  const GroupId new_group = roster_.add_group(name, roster_.groups()[id].crowd);
  const Group& whole = roster_.groups()[id];
  Group& part = roster_.groups()[new_group];
  roster_.own_settings_of({.group = new_group}) = roster_.own_settings_of({.group = id});
  part.network = whole.network;
  part.is_guided = whole.is_guided;
  part.routine_run = executor_.add_copy(whole.routine_run, new_group);
  if (whole.is_guided) part.order_run = executor_.add_copy(whole.order_run, new_group);
  transfer({whole.members.end() - count, whole.members.end()}, id, new_group);
}

void Membership::merge(GroupId id, GroupId into) {
  roster_.groups()[id].merged_into = into;
  transfer(roster_.groups()[id].members.to_vector(), id, into);
}

void Membership::transfer(const std::vector<PersonId>& people, GroupId from, GroupId to) {
  Group& left = roster_.groups()[from];
  Group& joined = roster_.groups()[to];
  for (const PersonId person : people) {
    if (left.order_run) context_.arbiter.withdraw(person, concern_of(left.order_run));
    if (joined.is_guided) guidance_.bid_for_order(person, joined.order_run);
    left.members.erase(person);
    joined.members.insert(person);
    context_.walking.set_group(person, to);
    if (!joined.is_expected()) context_.presence.request_spawn(person);
    guidance_.apply_settings(person);
  }
  guidance_.arbitrate();
  std::ranges::for_each(people, [&](PersonId person) { guidance_.reassign(person); });
}

void Membership::forget_removed_groups() {
  std::erase_if(pending_entries_,
                [&](const auto& entry) { return !roster_.groups().contains(entry.second); });
}

void Membership::validate() const {
  for (const auto& [due, id] : pending_entries_) {
    THRONG_ASSERT(roster_.groups()[id].expected_at == due);
  }
  const auto expected = std::ranges::count_if(
      roster_.groups().ids(), [&](GroupId id) { return roster_.groups()[id].is_expected(); });
  THRONG_ASSERT(std::cmp_equal(expected, pending_entries_.size()));
}

}  // namespace throng::crowd
