// Runs a mind's scripts, and answers their calls of `self`. docs/mind-scripts.md explains each.
#include <unordered_map>

#include "agentlib/interaction/message_limits.h"
#include "agentlib/mind/library/script_names.h"
#include "agentlib/mind/mind_call.h"
#include "agentlib/script/variables.h"
#include "base/name_lookup.h"

namespace throng::mind {
namespace {

using script::Call;
using Wait = BehaviourPlan::Wait;

class Calls final : public script::Host {
 public:
  /// `demon` is the demon whose behaviour is being called, if any. Only a `run` function can wait.
  Calls(MindTurn& turn, script::Account& account, Index demon, bool can_wait)
      : turn_(turn), account_(account), demon_(demon), can_wait_(can_wait) {}

  /// An empty answer suspends the script.
  using Answer = std::optional<Value>;

  Answer answer(const Call& call) override {
    call_ = {call, &turn_};
    if (call.kind == Call::Kind::random) {
      const Seed seed = context_.seed + (std::uint64_t{turn_.random_draws++} << 32);
      return Random(seed, turn_.id.value, turn_.now, "mind's script").uniform();
    }
    if (call.kind == Call::Kind::method) return script::call_method(*this, method_named(call.name));
    const std::optional<Value> fixed = property();
    if (call.kind != Call::Kind::set) return call.read_from(fixed ? *fixed : variable());
    if (fixed) throw InputError("a script cannot change self.{}", call.name);
    Value& stored = variable();
    Value changed = call.written_into(stored);
    script::charge_assignment(account_, mind_.variables, stored, changed, mind_.largest_variables);
    stored = std::move(changed);
    return Value();
  }

 private:
  static constexpr double max_number = 1e6;
  static constexpr std::uint64_t steps_per_search = 50;

  static script::Method<Calls> method_named(std::string_view name) {
    static const std::unordered_map<std::string_view, script::Method<Calls>> methods{
        {"get", &Calls::get},
        {"set", &Calls::set},
        {"add", &Calls::add},
        {"is_pressing", &Calls::is_pressing},
        {"perceive", &Calls::perceive},
        {"recall", &Calls::recall},
        {"start", &Calls::start},
        {"stop", &Calls::stop},
        {"wait", &Calls::wait},
        {"wait_until", &Calls::wait},
        {"sleep", &Calls::wait},
        {"sleep_until", &Calls::wait},
        {"wait_for", &Calls::wait_for},
        {"think_every", &Calls::think_every},
        {"go_to", &Calls::go_to},
        {"hurry_to", &Calls::go_to},
        {"use", &Calls::use},
        {"follow", &Calls::follow},
        {"flee", &Calls::flee},
        {"leave", &Calls::leave},
        {"pose", &Calls::pose},
        {"is_at", &Calls::is_at},
        {"has_place", &Calls::has_place},
        {"say", &Calls::say},
        {"think", &Calls::think},
        {"message", &Calls::message},
        {"report", &Calls::report},
        {"print", &Calls::print},
        {"find", &Calls::find},
        {"find_seller", &Calls::find_seller},
        {"people_within", &Calls::people_within},
        {"find_cover", &Calls::find_refuge},
        {"find_shelter", &Calls::find_refuge},
        {"count", &Calls::count},
        {"buy", &Calls::trade},
        {"sell", &Calls::trade},
        {"take", &Calls::trade},
        {"give", &Calls::trade},
        {"consume", &Calls::consume}};
    return methods.at(name);
  }

  // Properties and variables.

  std::optional<Value> property() const {
    const std::string_view name = call_.name;
    const city::Origin& origin = context_.atlas.city().origin;
    if (name == "x") return origin.x + turn_.position.point.x;
    if (name == "y") return origin.y + turn_.position.point.y;
    if (name == "id") return turn_.id.value;
    if (name == "time") return seconds_of(turn_.now);
    if (name == "time_of_day") return seconds_of(time_of_day());
    if (name == "role") return mind_.social_role.role;
    if (name == "is_indoors") return !turn_.body;
    if (name == "performance") return demon_ == no_index ? 1 : mind_.demons[demon_].performance;
    if (name == "building") return turn_.describe(mind_.social_role.building);
    if (name != "physique") return std::nullopt;
    return agentlib::physiques.at(static_cast<std::size_t>(turn_.person().body_traits.physique))
        .name;
  }

  Tick time_of_day() const { return (context_.start + turn_.now % ticks_per_day) % ticks_per_day; }

  Value& variable() {
    if (const auto index = index_of(turn_.blueprint.variables, call_.name))
      return mind_.variables[*index];
    if (std::ranges::count(script_methods().at("self"), call_.name) > 0)
      throw InputError("self.{} is a method; list a variable of another name in [variables]",
                       call_.name);
    std::vector<std::string_view> known(script_properties.begin(), script_properties.end());
    std::ranges::copy(script_methods().at("self"), std::back_inserter(known));
    for (const Blueprint::Variable& any : turn_.blueprint.variables) {
      known.emplace_back(any.name);
    }
    throw_unknown_name("variable, property or method", call_.name, known);
  }

  // Attributes and signals.

  Answer get() { return mind_.attributes[call_.attribute(0)].value; }
  Answer is_pressing() { return mind_.attributes[call_.attribute(0)].is_pressing(); }

  void set() {
    const Index index = call_.attribute(0);
    mind_.attributes[index].value =
        turn_.blueprint.attributes[index].clamp_to_range(call_.number(1, -max_number, max_number));
  }

  Answer add() {
    const Index index = call_.attribute(0);
    turn_.add_to(index, call_.number(1, -max_number, max_number));
    return mind_.attributes[index].value;
  }

  Answer perceive() {
    const auto known = turn_.minds.library().attributes();
    if (const PersonId other = call_.person(0))
      return turn_.attribute_of(other, require_attribute(known, call_.text(1)));
    const ObjectId id = call_.object(0);
    return id ? context_.objects.value_of(id, call_.text(1)) : Value();
  }

  Answer recall() {
    const Percept& percept =
        mind_.percepts[require_index(turn_.blueprint.generators, call_.text(0), "signal")];
    if (percept.at == never) return Value();
    Value table = turn_.describe(percept.signal);
    table.set("age", seconds_of(turn_.now - percept.at));
    return table;
  }

  Index behaviour() const {
    return 1 + require_index(std::span(turn_.blueprint.behaviours).subspan(1), call_.text(0),
                             "behaviour");
  }

  void start() {
    if (turn_.current_signal == nullptr) throw InputError("only a process can start a behaviour");
    if (call_.argument(1).entries() == nullptr)
      throw InputError("{} must be the change that it expects, as in {{hunger = -1}}",
                       call_.describe_argument(1));
    std::vector<std::pair<Index, float>> expects;
    for (const auto& [name, change] : *call_.argument(1).entries()) {
      expects.emplace_back(require_attribute(turn_.blueprint.attributes, name.to_string()),
                           checked_number(change, -max_number, max_number, "a change"));
    }
    const Signal* source = turn_.current_signal;
    turn_.start_urge(behaviour(), std::move(expects), source->at ? source : nullptr);
  }

  void stop() {
    if (turn_.current_signal == nullptr) throw InputError("only a process can stop a behaviour");
    turn_.end_urge(behaviour());
  }

  // Waiting.

  BehaviourPlan& plan() {
    if (!can_wait_) throw InputError("only a function run can call {}", call_.name);
    return *mind_.demons[demon_].plan;
  }

  Answer await(Wait what, Tick timeout = never, Value otherwise = {}) {
    plan().wait = what;
    plan().due = timeout == never ? never : turn_.now + std::max<Tick>(timeout, 1);
    plan().answer = std::move(otherwise);
    return std::nullopt;
  }

  Answer wait() {
    const Wait what = call_.name.starts_with("sleep") ? Wait::sleep : Wait::time;
    if (!call_.name.ends_with("until")) return await(what, call_.ticks_or(0, never));
    const Tick then = parse_time_of_day(call_.text(0));
    return await(what, (then + ticks_per_day - time_of_day()) % ticks_per_day);
  }

  Answer wait_for() {
    plan().awaited = fold(call_.text(0));
    return await(Wait::message, call_.ticks_or(1, never), false);
  }

  void think_every() { mind_.think_every = std::clamp<Tick>(call_.ticks(0), 1, ticks_per_day); }

  // Movement.

  void require_legs() {
    plan();
    if (demon_ != mind_.legs_demon)
      throw InputError("{} needs the legs; give the behaviour needs = {{legs = 1}}", call_.name);
  }

  Answer run(Errand errand) {
    require_legs();
    // The event that ends the errand quotes this name.
    account_.charge_event(errand.what.size());
    turn_.set_errand(demon_, std::move(errand));
    return await(Wait::errand);
  }

  Answer go_to() {
    Errand errand = call_.destination(0);
    errand.hurries = call_.name == "hurry_to";
    errand.patience = call_.ticks_or(1, 0);
    return run(std::move(errand));
  }

  Answer use() {
    const bool is_named = call_.argument(0).text() != nullptr;
    if (!is_named && !call_.object(0))
      throw InputError("{} must be an object, its name or kind, or what it offers",
                       call_.describe_argument(0));
    return run({.kind = Errand::Kind::use,
                .what = is_named ? call_.text(0) : context_.objects.name_of(call_.object(0)),
                .stay = call_.has(1) ? std::optional(call_.ticks(1)) : std::nullopt});
  }

  Answer follow() {
    require_legs();
    if (!call_.person(0) || call_.person(0) == turn_.id)
      throw InputError("{} must be somebody else, not {}", call_.describe_argument(0),
                       call_.argument(0).to_string());
    turn_.set_errand(demon_, {.kind = Errand::Kind::follow, .leader = call_.person(0)});
    return await(Wait::errand, call_.ticks_or(1, never), true);
  }

  Answer flee() {
    const Vec2 danger = call_.point(0).point;
    Random random(context_.seed, turn_.id.value, turn_.now, "way to flee");
    const Vec2 away = unit(random.near(turn_.position.point, 1) - danger);
    const float metres = call_.number(1, 0, MindCall::max_distance);
    const Vec2 refuge = Box::around({}, max_coordinate).nearest_to(danger + away * metres);
    return run({.kind = Errand::Kind::flee,
                .point = Position{refuge},
                .hurries = true,
                .patience = call_.ticks_or(2, 0),
                .danger = danger,
                .safe_distance = metres});
  }

  Answer leave() { return run({Errand::Kind::leave}); }

  void pose() {
    const std::vector<std::string_view> names(agentlib::pose_names.begin(),
                                              agentlib::pose_names.begin() + 4);
    const auto name = std::ranges::find(names, call_.text(0));
    if (name == names.end()) throw_unknown_name("pose", call_.text(0), names);
    require_legs();
    plan().errand.pose = static_cast<agentlib::Pose>(name - names.begin());
    if (!turn_.has_new_errand) context_.locomotion.set_pose(turn_.id, plan().errand.pose);
  }

  Answer is_at() {
    constexpr float close = 3;
    const Errand errand = call_.destination(0);
    const Position here = turn_.position;
    if (errand.point)
      return errand.point->level == here.level && distance(errand.point->point, here.point) < close;
    const auto holds = [&](PlaceId place) {
      return turn_.person().place() == place || context_.atlas.city().places[place].contains(here);
    };
    // Another person's home or workplace does not count.
    if (errand.what == "home" || errand.what == "work") return false;
    if (errand.place) return holds(errand.place);
    const auto places = context_.atlas.place_names().find(errand.what);
    account_.add_engine_steps(places.size());
    return std::ranges::any_of(places, holds);
  }

  Answer has_place() {
    return mind_.social_role.place_named(fold(call_.text(0))) ||
           !context_.atlas.place_names().find(call_.text(0)).empty();
  }

  // Communication and searches.

  void say() {
    constexpr Tick default_speech_duration = 3 * ticks_per_second;
    mind_.speech = script::truncate_speech(call_.argument(0).to_string());
    mind_.speaks_until = turn_.now + call_.ticks_or(1, default_speech_duration);
  }

  void think() {
    if (demon_ == no_index) throw InputError("only a behaviour's states can call think");
    mind_.demons[demon_].plan->thought = script::truncate_speech(call_.has(0) ? call_.text(0) : "");
  }

  void message() {
    const float z = turn_.body ? turn_.body->z : 0;
    const Value& given = call_.argument(0);
    const ObjectId named =
        given.text() != nullptr && given != Value("all") ? call_.object(0) : ObjectId();
    agentlib::send_charged(
        {call_.text(1), call_.argument(2), turn_.id, {}},
        agentlib::Recipients::of(named ? turn_.describe(named) : given, turn_.position.point, z),
        account_, context_.mailboxes.message_queue);
  }

  void log(std::string_view type, std::string_view what) {
    account_.charge_event(type.size() + what.size());
    turn_.report(type, what);
  }

  void report() {
    script::check_event_not_reserved(call_.text(0));
    log(call_.text(0), call_.has(1) ? call_.argument(1).to_string() : "");
  }

  void print() { log("printed", call_.format_arguments()); }

  Answer find() {
    std::pair<float, ObjectId> best{infinity, {}};
    const agentlib::ObjectRequest request{
        call_.text(0), "", turn_.position, {turn_.person().body_traits.physique}};
    ObjectId nearest;
    float least = infinity;
    const float range = call_.metres(1, infinity);
    for (const ObjectId id : context_.objects.within(request.what, request.from, range)) {
      account_.add_engine_steps(1);
      const float separation = distance(context_.objects.position_of(id).point, request.from.point);
      best = std::min(best, {context_.usable_objects.cost_of(id, request, separation), id});
      if (separation < least) std::tie(least, nearest) = std::pair{separation, id};
    }
    if (best.first < infinity) return turn_.describe(best.second);
    // Some objects, such as buildings, have no behaviours and so no cost.
    return nearest && !context_.objects.has_behaviours(nearest) ? turn_.describe(nearest) : Value();
  }

  Answer find_seller() {
    account_.add_engine_steps(steps_per_search);
    return turn_.describe(context_.object_trade.find_seller(fold(call_.text(0)), turn_.position,
                                                            call_.metres(1, infinity)));
  }

  Answer people_within() {
    constexpr std::size_t max_listed = 100;
    std::vector<Signal> near;
    const agentlib::Circle circle{turn_.position.point, call_.number(0, 0, 50)};
    const auto note = [&](PersonId id, Vec2 at) {
      if (id != turn_.id)
        near.push_back({1 - distance(at, circle.centre) / circle.radius, id, {}, at});
    };
    if (turn_.body) context_.population.people().for_each_within(circle, turn_.body->z, note);
    account_.add_engine_steps(near.size());
    std::ranges::sort(near, {},
                      [](const Signal& any) { return std::pair{-any.strength, any.person}; });
    std::vector<Value> list;
    for (const Signal& other : std::span(near).first(std::min(near.size(), max_listed))) {
      list.push_back(turn_.describe(other));
    }
    return Value::list(std::move(list));
  }

  Answer find_refuge() {
    constexpr float default_range = 100;
    const bool is_cover = call_.name == "find_cover";
    const float range = call_.metres(is_cover ? 1 : 0, default_range);
    account_.add_engine_steps(steps_per_search + static_cast<std::uint64_t>(range));
    const std::vector<Position> found = context_.atlas.refuges_near(
        turn_.position, range, is_cover ? city::Refuge::Kind::cover : city::Refuge::Kind::shelter,
        is_cover ? std::optional(call_.point(0).point) : std::nullopt, 1);
    return found.empty() ? Value() : turn_.describe(found.front());
  }

  // Goods.

  std::int64_t amount(std::size_t index) const {
    if (!call_.has(index)) return static_cast<std::int64_t>(max_number);
    return static_cast<std::int64_t>(call_.number(index, 0, max_number));
  }

  Answer count() {
    const auto found = mind_.inventory.find(fold(call_.text(0)));
    return found == mind_.inventory.end() ? 0 : found->second;
  }

  Answer trade() {
    const bool is_paid = call_.name == "buy" || call_.name == "sell";
    const bool gets = call_.name == "buy" || call_.name == "take";
    const ObjectId building = is_paid ? call_.object(0) : mind_.social_role.building;
    if (!building && is_paid)
      throw InputError("{} must be a building, not {}", call_.describe_argument(0),
                       call_.argument(0).to_string());
    if (!building) throw InputError("only those who belong to a building can {}", call_.name);
    const std::size_t first = is_paid ? 1 : 0;
    const std::int64_t traded = context_.object_trade.trade(
        building, turn_.id, mind_.inventory,
        {fold(call_.text(first)), amount(first + 1) * (gets ? 1 : -1), is_paid});
    // The building has logged the trade.
    if (traded > 0) account_.charge_event(0);
    return traded;
  }

  Answer consume() {
    const std::string goods = fold(call_.text(0));
    if (goods == agentlib::money) throw InputError("money can only be spent");
    const auto found = mind_.inventory.find(goods);
    if (found == mind_.inventory.end() || found->second == 0) return 0;
    const std::int64_t used = std::min(found->second, call_.has(1) ? amount(1) : 1);
    log("consumed", fmt::format("{} {}", used, goods));
    found->second -= used;
    return used;
  }

  MindTurn& turn_;
  script::Account& account_;
  Mind& mind_ = turn_.mind;
  const MindContext& context_ = turn_.context;
  Index demon_;
  bool can_wait_;
  MindCall call_;
};

/// Returns the function's result, or nothing if it waits or fails.
std::optional<Value> run_coroutine(MindTurn& turn, const Part& part, script::Coroutine& coroutine,
                                   Index demon, bool can_wait, Value answer) {
  script::Account account(&turn.mind.allowances, turn.script_allowances[part.script], turn.now);
  Calls calls(turn, account, demon, can_wait);
  try {
    return coroutine.resume({.sandbox = turn.minds.library().sandbox(),
                             .host = calls,
                             .account = account,
                             .has_result = true},
                            std::move(answer));
  } catch (const script::ScriptError& error) {
    turn.record_fault(part, error.what());
  }
  return std::nullopt;
}

}  // namespace

Value call_script(MindTurn& turn, const Part& part, const std::string& function,
                  std::vector<Value> arguments, Index demon) {
  if (turn.mind.fault_of(part.script) != nullptr) return {};
  script::Coroutine coroutine(part.script, function, {"self"}, std::move(arguments));
  return run_coroutine(turn, part, coroutine, demon, false, {}).value_or(Value());
}

std::optional<Value> resume_script(MindTurn& turn, const Behaviour& behaviour, Index demon) {
  if (turn.mind.fault_of(behaviour.script) != nullptr) return std::nullopt;
  BehaviourPlan& plan = *turn.mind.demons[demon].plan;
  plan.wait = Wait::time;
  return run_coroutine(turn, behaviour, plan.coroutine, demon, true,
                       std::exchange(plan.answer, {}));
}

}  // namespace throng::mind
