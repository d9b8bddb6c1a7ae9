#include "crowd/orders/orders.h"

#include "base/text.h"
#include "crowd/population/capacity.h"
#include "proto/limits.h"

namespace throng::crowd {
namespace {

using proto::Order;

void check_new_name(const std::string& name, const OrderReader& read) {
  if (trim(name).empty()) throw InputError("a group needs a name");
  if (read.context.roster.is_taken(name) || read.is_promised(name))
    throw InputError("there is a group named {} already", name);
}

void check_create_or_add(const Order& order, const OrderReader& read) {
  const Order::Intake& intake = order.has_create() ? order.create() : order.add();
  const proto::Who& who = order.who();
  std::size_t size = intake.people();
  read.place(intake.place());
  checked_duration(intake.over());
  OrderReader::physique(intake);
  if (intake.sort().size() > proto::max_sentence_bytes)
    throw InputError("a sort can be at most {} bytes long", proto::max_sentence_bytes);
  if (order.has_create()) {
    check_new_name(who.group(), read);
    if (intake.place().empty() == !read.point(intake))
      throw InputError("a new group needs either a place or a point");
  } else if (intake.has_point()) {
    throw InputError("only a new group can be put at a point");
  } else if (who.has_person() || who.has_everybody()) {
    throw InputError("people can only be added to a group or a crowd");
  } else if (const Subject joined = read.subject(who); joined.crowd) {
    if (size == 0) throw InputError("at least one person must be added");
    require_unused_ids(size, read.context);
    require_room(size, read.context.roster.crowds()[joined.crowd].spawn_spec,
                 read.place(intake.place()), intake.over(), read.context.atlas.city());
    size = 1;
  } else if (joined.group) {
    size += read.context.roster.groups()[joined.group].members.size();
  }
  if (intake.people() == 0 || size > proto::max_group_size)
    throw InputError("a group has 1 to {} people", proto::max_group_size);
  if (intake.over() > 0 && (order.has_create() || !read.subject(who).crowd))
    throw InputError("only a crowd can take people in over time");
  require_unused_ids(intake.people(), read.context);
}

void check_split_or_merge(const Order& order, const OrderReader& read) {
  if (!order.who().has_group()) throw InputError("only groups with names can be split and merged");
  const GroupId id = read.group(order.who().group());
  const auto size_of = [&](GroupId any) {
    return any ? read.context.roster.groups()[any].members.size() : 0;
  };
  if (order.has_split()) {
    check_new_name(order.split().new_group(), read);
    if (order.split().people() == 0 || (id && order.split().people() >= size_of(id)))
      throw InputError("a split must leave somebody in each group");
  } else if (fold(order.who().group()) == fold(order.merge_into())) {
    throw InputError("a group cannot merge into itself");
  } else if (size_of(id) + size_of(read.group(order.merge_into())) > proto::max_group_size) {
    throw InputError("a group has 1 to {} people", proto::max_group_size);
  }
}

std::string recipient_name(const proto::Who& who, const Roster& roster) {
  if (const GroupId id{who.group_id()}; who.has_group_id()) {
    if (!roster.groups().contains(id) || roster.groups()[id].members.empty()) return "nobody";
    const std::string name = roster.name_of(id);
    return name.empty() ? agentlib::name_of(roster.groups()[id].members.front()) : name;
  }
  if (who.has_person()) return agentlib::name_of({who.person()});
  if (who.has_group()) return who.group();
  if (who.has_crowd()) return who.crowd();
  return who.has_name() ? who.name() : "everybody";
}

script::Value scalar_from_wire(const proto::Datum& wire) {
  if (wire.has_truth()) return wire.truth();
  if (wire.has_number()) return wire.number();
  return wire.has_text() ? script::Value(wire.text()) : script::Value();
}

void add_people(const Subject& subject, const Order::Intake& intake, const OrderTargets& to) {
  const OrderReader read{to.context};
  const PlaceId place = read.place(intake.place());
  Spawner spawner(to.context, OrderReader::physique(intake), intake.sort());
  if (subject.crowd) {
    const Arrivals arrivals =
        intake.over() > 0 ? Arrivals::evenly(to.context.now(), intake.over()) : Arrivals();
    return to.membership.activate(
        spawner.add_to_crowd(subject.crowd, intake.people(), place, arrivals, false));
  }
  const auto added =
      spawner.add_to_group(subject.group, intake.people(), place, read.point(intake));
  if (!to.context.roster.groups()[subject.group].routine_run)
    return to.membership.activate(subject.group);
  std::ranges::for_each(added, [&](PersonId person) { to.membership.activate(person); });
}

/// Removes the newest `count` of the people, or all of them if `count` is zero.
void remove_people(std::vector<PersonId> people, std::uint32_t count, PlanExecutor& executor) {
  std::sort(people.rbegin(), people.rend());
  if (count > 0 && count < people.size()) people.resize(count);
  std::ranges::for_each(people, [&](PersonId person) { executor.remove_person(person); });
}

void apply_order(const Order& order, const OrderReader& read, const OrderTargets& to) {
  CrowdContext& context = to.context;
  const auto subject = [&] { return read.subject(order.who()); };
  const auto people = [&] { return context.roster.people_of(subject()); };
  switch (order.what_case()) {
    case Order::kGo: return to.guidance.guide(subject(), read.plan(order.go()));
    case Order::kSteer: return to.guidance.guide(subject(), OrderReader::plan(order.steer()));
    case Order::kTakeOver: return to.guidance.take_over(subject());
    case Order::kRelease: return to.guidance.release(subject());
    case Order::kSet: return to.guidance.change_settings(subject(), read.settings(order.set()));
    case Order::kReset: return to.guidance.change_settings(subject(), {});
    case Order::kCreate:
      return add_people({.group = context.roster.add_group(order.who().group(), {})},
                        order.create(), to);
    case Order::kAdd: return add_people(subject(), order.add(), to);
    case Order::kRemove: return remove_people(people(), order.remove(), to.executor);
    case Order::kSplit:
      return to.membership.split(subject().group, order.split().people(),
                                 order.split().new_group());
    case Order::kMergeInto:
      return to.membership.merge(subject().group, read.group(order.merge_into()));
    case Order::kStartEvent: return to.incidents.start(read.incident(order.start_event()));
    case Order::kEndEvent: return to.incidents.end(fold(order.end_event()));
    case Order::kTell:
      return context.mailboxes.message_queue.send(
          {order.tell().name(), scalar_from_wire(order.tell().value())}, {people()});
    case Order::kAdjust:
      for (const mind::Adjustment change = read.adjustment(order.adjust());
           const PersonId person : people()) {
        context.minds.adjust(person, change);
      }
      return;
    case Order::kFeel:
      for (const PersonId person : people()) {
        context.minds.set_mood(person, fold(order.feel().mood()), order.feel().holds());
      }
      return;
    case Order::WHAT_NOT_SET: return;
  }
}

}  // namespace

void check_order(const Order& order, const OrderReader& read) {
  switch (order.what_case()) {
    case Order::kCreate:
    case Order::kAdd: return check_create_or_add(order, read);
    case Order::kSplit:
    case Order::kMergeInto: return check_split_or_merge(order, read);
    case Order::kStartEvent: read.incident(order.start_event()); return;
    case Order::kEndEvent: return;
    case Order::kGo:
      read.plan(order.go());
      if (fold(order.go().follow().ShortDebugString()) == fold(order.who().ShortDebugString()) &&
          order.go().has_follow())
        throw InputError("nobody can follow themselves");
      break;
    case Order::kSteer: OrderReader::plan(order.steer()); break;
    case Order::kSet: read.settings(order.set()); break;
    case Order::kAdjust: read.adjustment(order.adjust()); break;
    case Order::kTell:
      if (trim(order.tell().name()).empty() || order.tell().value().has_table() ||
          !std::isfinite(order.tell().value().number()))
        throw InputError(
            "a message needs a name, and its value must be a number, a text, true or false");
      break;
    case Order::kFeel:
    case Order::kTakeOver:
    case Order::kRelease:
    case Order::kReset:
    case Order::kRemove: break;
    case Order::WHAT_NOT_SET: throw InputError("the order does not say what to do");
  }
  const Subject subject = read.subject(order.who());
  if (read.options.are_minds_promised || read.is_promised(order.who().group())) return;
  if (order.has_set()) read.check_mind_settings(subject, order.set());
  if (order.has_adjust()) read.require_minds(subject, nullptr, {order.adjust()});
  if (order.has_tell()) read.require_minds(subject, nullptr, {});
}

void execute_order(const Order& order, const OrderTargets& targets) {
  CrowdContext& context = targets.context;
  const GroupId first_new_group{context.roster.groups().id_count()};
  try {
    const OrderReader read{context, {.skips_name_checks = true}};
    check_order(order, read);
    apply_order(order, read, targets);
  } catch (const InputError& error) {
    context.roster.discard_unfilled_groups(first_new_group);
    const std::string goal = order.go().goals().empty() ? "" : order.go().goals(0).at().place();
    context.outbox.outcomes.push_back({recipient_name(order.who(), context.roster),
                                       std::string(unquoted(goal)), error.what(), true});
  }
  if (order.has_create() || order.has_add() || order.has_remove()) context.presence.commit();
  targets.guidance.arbitrate();
}

}  // namespace throng::crowd
