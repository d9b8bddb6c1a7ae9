// The methods and properties of `self` in a mind's script. docs/mind-scripts.md explains each.

#include <unordered_map>

#include "agentlib/mind/library/script_names.h"
#include "agentlib/mind/mind_turn.h"
#include "base/name_lookup.h"

namespace throng::mind {

using script::Call;

class MindTurn::Calls final : public script::Host {
 public:
  /// `demon` is the demon whose behaviour is being called, if any. Only a `run` function can wait.
  Calls(MindTurn& turn, Index demon, bool can_wait)
      : turn_(turn),
        context_(turn.context_),
        mind_(turn.mind_),
        blueprint_(turn.blueprint_),
        demon_(demon),
        can_wait_(can_wait) {}

  /// An empty answer suspends the script.
  using Answer = std::optional<Value>;

  Answer answer(const Call& call) override {
    call_ = call;
    if (call.kind == Call::Kind::random) {
      const Seed seed = context_.seed + (std::uint64_t{turn_.random_draws_++} << 32);
      return Random(seed, turn_.id_.value, turn_.now_, "mind's script").uniform();
    }
    if (call.kind == Call::Kind::method) return (this->*method_named(call.name))();
    const std::optional<Value> fixed = property();
    if (call.kind != Call::Kind::set) return call.read_from(fixed ? *fixed : variable());
    if (fixed) throw InputError("a script cannot change self.{}", call.name);
    variable() = call.written_into(variable());
    return Value();
  }

 private:
  using Method = Answer (Calls::*)();

  static constexpr double max_number = 1e6;
  static constexpr double max_distance = 2 * max_coordinate;

  static Method method_named(std::string_view name) {
    static const std::unordered_map<std::string_view, Method> methods{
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

  // Arguments.

  Index attribute(std::size_t index) const {
    return require_attribute(blueprint_.attributes, call_.text(index));
  }
  std::optional<std::uint32_t> id_of(std::size_t index, const char* sort) const {
    const Value& given = call_.argument(index);
    const Value* is = given.find("is");
    const Value* id = given.find("id");
    if (is == nullptr || *is != Value(sort) || id == nullptr) return std::nullopt;
    return static_cast<std::uint32_t>(checked_number(*id, 0, 1e7, "an id"));
  }
  /// Returns no id unless the argument is a person.
  PersonId person(std::size_t index) const {
    const Value& given = call_.argument(index);
    const PersonId id{given.is_integer() ? static_cast<std::uint32_t>(call_.number(index, 0, 1e7))
                                         : id_of(index, "person").value_or(PersonId::none)};
    return context_.population.people().contains(id) ? id : PersonId();
  }
  /// Returns no id unless the argument is an object or an object's name.
  ObjectId object(std::size_t index) const {
    if (const std::string* name = call_.argument(index).text())
      return context_.object_queries.find(*name);
    const ObjectId id{id_of(index, "object").value_or(ObjectId::none)};
    return context_.object_queries.contains(id) ? id : ObjectId();
  }
  Position point(std::size_t index) const {
    const Value& given = call_.argument(index);
    const Value* x = given.find("x") != nullptr ? given.find("x") : given.find(1);
    const Value* y = given.find("y") != nullptr ? given.find("y") : given.find(2);
    if (x == nullptr || y == nullptr || x->number() == nullptr || y->number() == nullptr)
      throw InputError("{} must have an x and a y, and is {}", call_.describe_argument(index),
                       given.to_string());
    const Value* level = given.find("level");
    return context_.atlas.city().position_at(
        *x->number(), *y->number(),
        level != nullptr ? static_cast<Level>(checked_number(*level, -1000, 1000, "a level"))
                         : turn_.position_.level);
  }
  /// Accepts a personal place, a place's kind or name, a building, or a point.
  Errand destination(std::size_t index) const {
    Errand errand{Errand::Kind::go};
    if (const std::string* name = call_.argument(index).text()) {
      errand.place = mind_.social_role.place_named(fold(*name));
      if (!errand.place) errand.what = *name;
      return errand;
    }
    const ObjectId id = object(index);
    const city::PlacedBuilding* building =
        id ? context_.atlas.building_named(context_.object_queries.name_of(id)) : nullptr;
    if (building != nullptr) {
      errand.place = building->first_place;
    } else {
      errand.point = point(index);
    }
    return errand;
  }
  float metres(std::size_t index, float fallback) const {
    return call_.has(index) ? call_.number(index, 0, max_distance) : fallback;
  }

  // Properties and variables.

  std::optional<Value> property() const {
    const std::string_view name = call_.name;
    const city::Origin& origin = context_.atlas.city().origin;
    if (name == "x") return origin.x + turn_.position_.point.x;
    if (name == "y") return origin.y + turn_.position_.point.y;
    if (name == "id") return turn_.id_.value;
    if (name == "time") return seconds_of(turn_.now_);
    if (name == "time_of_day") return seconds_of(time_of_day());
    if (name == "role") return mind_.social_role.role;
    if (name == "is_indoors") return !turn_.body_;
    if (name == "performance") return demon_ == no_index ? 1 : mind_.demons[demon_].performance;
    if (name == "building") return describe(mind_.social_role.building);
    if (name != "physique") return std::nullopt;
    return agentlib::physiques.at(static_cast<std::size_t>(turn_.person().body_traits.physique))
        .name;
  }

  Tick time_of_day() const { return (context_.start + turn_.now_ % ticks_per_day) % ticks_per_day; }

  Value& variable() {
    if (const auto index = index_of(blueprint_.variables, call_.name))
      return mind_.variables[*index];
    if (std::ranges::count(script_methods().at("self"), call_.name) > 0)
      throw InputError("self.{} is a method; list a variable of another name in [variables]",
                       call_.name);
    std::vector<std::string_view> known(script_properties.begin(), script_properties.end());
    std::ranges::copy(script_methods().at("self"), std::back_inserter(known));
    for (const Blueprint::Variable& any : blueprint_.variables) {
      known.emplace_back(any.name);
    }
    throw_unknown_name("variable, property or method", call_.name, known);
  }

  /// Returns nil for an unset id.
  Value describe(ObjectId id) const {
    if (!id) return {};
    Value table = turn_.describe(context_.object_queries.position_of(id));
    table.set("id", id.value);
    table.set("is", "object");
    table.set("name", context_.object_queries.name_of(id));
    return table;
  }

  // Attributes and signals.

  Answer get() { return mind_.attributes[attribute(0)].value; }
  Answer is_pressing() { return mind_.attributes[attribute(0)].is_pressing(); }

  Answer set() {
    const Index index = attribute(0);
    mind_.attributes[index].value =
        blueprint_.attributes[index].clamp_to_range(call_.number(1, -max_number, max_number));
    return Value();
  }

  Answer add() {
    const Index index = attribute(0);
    turn_.add_to(index, call_.number(1, -max_number, max_number));
    return mind_.attributes[index].value;
  }

  Answer perceive() {
    if (const PersonId other = person(0)) {
      return turn_.attribute_of(
          other, require_attribute(turn_.minds_.library_.attributes(), call_.text(1)));
    }
    const ObjectId id = object(0);
    return id ? context_.object_queries.value_of(id, call_.text(1)) : Value();
  }

  Answer recall() {
    const Percept& percept =
        mind_.percepts[require_index(blueprint_.generators, call_.text(0), "signal")];
    if (percept.at == never) return Value();
    Value table = turn_.describe(percept.signal);
    table.set("age", seconds_of(turn_.now_ - percept.at));
    return table;
  }

  Index behaviour() const {
    return 1 +
           require_index(std::span(blueprint_.behaviours).subspan(1), call_.text(0), "behaviour");
  }

  Answer start() {
    if (turn_.current_signal_ == nullptr) throw InputError("only a process can start a behaviour");
    if (call_.argument(1).entries() == nullptr)
      throw InputError("{} must be the change that it expects, as in {{hunger = -1}}",
                       call_.describe_argument(1));
    std::vector<std::pair<Index, float>> expects;
    for (const auto& [name, change] : *call_.argument(1).entries()) {
      expects.emplace_back(require_attribute(blueprint_.attributes, name.to_string()),
                           checked_number(change, -max_number, max_number, "a change"));
    }
    const Signal* source = turn_.current_signal_;
    turn_.start_urge(behaviour(), std::move(expects), source->at ? source : nullptr);
    return Value();
  }

  Answer stop() {
    if (turn_.current_signal_ == nullptr) throw InputError("only a process can stop a behaviour");
    turn_.end_urge(behaviour());
    return Value();
  }

  // Waiting.

  BehaviourPlan& plan() {
    if (!can_wait_) throw InputError("only a function run can call {}", call_.name);
    return *mind_.demons[demon_].plan;
  }

  Answer await(BehaviourPlan::Wait what, Tick timeout = never, Value otherwise = {}) {
    plan().wait = what;
    plan().due = timeout == never ? never : turn_.now_ + std::max<Tick>(timeout, 1);
    plan().answer = std::move(otherwise);
    return std::nullopt;
  }

  Answer wait() {
    const BehaviourPlan::Wait what =
        call_.name.starts_with("sleep") ? BehaviourPlan::Wait::sleep : BehaviourPlan::Wait::time;
    if (!call_.name.ends_with("until")) return await(what, call_.has(0) ? call_.ticks(0) : never);
    const Tick then = parse_time_of_day(call_.text(0));
    return await(what, (then + ticks_per_day - time_of_day()) % ticks_per_day);
  }

  Answer wait_for() {
    plan().awaited = fold(call_.text(0));
    return await(BehaviourPlan::Wait::message, call_.has(1) ? call_.ticks(1) : never, false);
  }

  Answer think_every() {
    mind_.think_every = std::clamp<Tick>(call_.ticks(0), 1, ticks_per_day);
    return Value();
  }

  // Movement.

  void require_legs() {
    plan();
    if (demon_ != mind_.legs_demon)
      throw InputError("{} needs the legs; give the behaviour needs = {{legs = 1}}", call_.name);
  }

  Answer run(Errand errand) {
    require_legs();
    turn_.set_errand(demon_, std::move(errand));
    return await(BehaviourPlan::Wait::errand);
  }

  Answer go_to() {
    Errand errand = destination(0);
    errand.hurries = call_.name == "hurry_to";
    return run(std::move(errand));
  }

  Answer use() {
    const bool is_named = call_.argument(0).text() != nullptr;
    if (!is_named && !object(0))
      throw InputError("{} must be an object, its name or kind, or what it offers",
                       call_.describe_argument(0));
    return run({.kind = Errand::Kind::use,
                .what = is_named ? call_.text(0) : context_.object_queries.name_of(object(0)),
                .stay = call_.has(1) ? std::optional(call_.ticks(1)) : std::nullopt});
  }

  Answer follow() {
    require_legs();
    if (!person(0) || person(0) == turn_.id_)
      throw InputError("{} must be somebody else, not {}", call_.describe_argument(0),
                       call_.argument(0).to_string());
    turn_.set_errand(demon_, {.kind = Errand::Kind::follow, .leader = person(0)});
    return await(BehaviourPlan::Wait::errand, call_.has(1) ? call_.ticks(1) : never, true);
  }

  Answer flee() {
    const Vec2 danger = point(0).point;
    Random random(context_.seed, turn_.id_.value, turn_.now_, "way to flee");
    const Vec2 away = unit(random.near(turn_.position_.point, 1) - danger);
    const Vec2 refuge = Box::around({}, max_coordinate)
                            .nearest_to(danger + away * call_.number(1, 0, max_distance));
    return run({.kind = Errand::Kind::flee, .point = Position{refuge}, .hurries = true});
  }

  Answer leave() { return run({Errand::Kind::leave}); }

  Answer pose() {
    const std::vector<std::string_view> names(agentlib::pose_names.begin(),
                                              agentlib::pose_names.begin() + 4);
    const auto name = std::ranges::find(names, call_.text(0));
    if (name == names.end()) throw_unknown_name("pose", call_.text(0), names);
    require_legs();
    plan().errand.pose = static_cast<agentlib::Pose>(name - names.begin());
    if (!turn_.has_new_errand_) context_.population.set_pose(turn_.id_, plan().errand.pose);
    return Value();
  }

  Answer is_at() {
    constexpr float close = 3;
    const Errand errand = destination(0);
    const Position here = turn_.position_;
    if (errand.point)
      return errand.point->level == here.level && distance(errand.point->point, here.point) < close;
    const auto holds = [&](PlaceId place) {
      return turn_.person().place() == place || context_.atlas.city().places[place].contains(here);
    };
    // Another person's home or workplace does not count.
    if (errand.what == "home" || errand.what == "work") return false;
    return errand.place
               ? holds(errand.place)
               : std::ranges::any_of(context_.atlas.place_names().find(errand.what), holds);
  }

  Answer has_place() {
    return mind_.social_role.place_named(fold(call_.text(0))) ||
           !context_.atlas.place_names().find(call_.text(0)).empty();
  }

  // Communication and searches.

  Answer say() {
    constexpr Tick default_speech_duration = 3 * ticks_per_second;
    mind_.speech = script::truncate_speech(call_.argument(0).to_string());
    mind_.speaks_until = turn_.now_ + (call_.has(1) ? call_.ticks(1) : default_speech_duration);
    return Value();
  }

  Answer think() {
    if (demon_ == no_index) throw InputError("only a behaviour's states can call think");
    mind_.demons[demon_].plan->thought = script::truncate_speech(call_.has(0) ? call_.text(0) : "");
    return Value();
  }

  Answer message() {
    const float z = turn_.body_ ? turn_.body_->z : 0;
    const Value& given = call_.argument(0);
    const ObjectId named =
        given.text() != nullptr && given != Value("all") ? object(0) : ObjectId();
    context_.population.message_queue().send(
        {call_.text(1), call_.argument(2), turn_.id_, {}},
        agentlib::Recipients::of(named ? describe(named) : given, turn_.position_.point, z));
    return Value();
  }

  Answer report() {
    script::check_event_not_reserved(call_.text(0));
    turn_.report(call_.text(0), call_.has(1) ? call_.argument(1).to_string() : "");
    return Value();
  }

  Answer print() {
    turn_.report("printed", call_.format_arguments());
    return Value();
  }

  Answer find() {
    std::pair<float, ObjectId> best{infinity, {}};
    const agentlib::ObjectQueries::ObjectRequest request{
        call_.text(0), "", turn_.position_, {turn_.person().body_traits.physique}};
    ObjectId nearest;
    float least = infinity;
    for (const ObjectId id :
         context_.object_queries.within(request.what, request.from, metres(1, infinity))) {
      const float separation =
          distance(context_.object_queries.position_of(id).point, request.from.point);
      best = std::min(best, {context_.object_queries.cost_of(id, request, separation), id});
      if (separation < least) std::tie(least, nearest) = std::pair{separation, id};
    }
    // Some objects, such as buildings, have no behaviours and so no cost.
    const bool is_acceptable = nearest && !context_.object_queries.has_behaviours(nearest);
    return describe(best.first < infinity ? best.second : is_acceptable ? nearest : ObjectId());
  }

  Answer find_seller() {
    return describe(context_.object_queries.find_seller(fold(call_.text(0)), turn_.position_,
                                                        metres(1, infinity)));
  }

  Answer people_within() {
    constexpr std::size_t max_listed = 100;
    std::vector<Signal> near;
    const agentlib::Circle circle{turn_.position_.point, call_.number(0, 0, 50)};
    if (turn_.body_) {
      context_.population.people().for_each_within(
          circle, turn_.body_->z, [&](PersonId id, Vec2 at) {
            if (id != turn_.id_)
              near.push_back({1 - distance(at, circle.centre) / circle.radius, id, {}, at});
          });
    }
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
    const std::vector<Position> found = context_.atlas.refuges_near(
        turn_.position_, metres(is_cover ? 1 : 0, default_range),
        is_cover ? city::Refuge::Kind::cover : city::Refuge::Kind::shelter,
        is_cover ? std::optional(point(0).point) : std::nullopt, 1);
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
    const ObjectId building = is_paid ? object(0) : mind_.social_role.building;
    if (!building && is_paid)
      throw InputError("{} must be a building, not {}", call_.describe_argument(0),
                       call_.argument(0).to_string());
    if (!building) throw InputError("only those who belong to a building can {}", call_.name);
    const std::size_t first = is_paid ? 1 : 0;
    return context_.object_queries.trade(
        building, turn_.id_, mind_.inventory,
        {fold(call_.text(first)), amount(first + 1) * (gets ? 1 : -1), is_paid});
  }

  Answer consume() {
    const std::string goods = fold(call_.text(0));
    if (goods == agentlib::money) throw InputError("money can only be spent");
    const auto found = mind_.inventory.find(goods);
    if (found == mind_.inventory.end() || found->second == 0) return 0;
    const std::int64_t used = std::min(found->second, call_.has(1) ? amount(1) : 1);
    found->second -= used;
    turn_.report("consumed", fmt::format("{} {}", used, goods));
    return used;
  }

  MindTurn& turn_;
  const MindContext& context_;
  Mind& mind_;
  const Blueprint& blueprint_;
  Index demon_;
  bool can_wait_;
  Call call_;
};

std::optional<Value> MindTurn::call(const Part& part, const std::string& function,
                                    std::vector<Value> arguments, Index demon) {
  if (mind_.fault_of(part.script) != nullptr) return std::nullopt;
  try {
    script::Coroutine coroutine(part.script, function, {"self"}, std::move(arguments));
    Calls calls(*this, demon, false);
    coroutine.resume(minds_.library_.sandbox(), calls);
    return coroutine.result();
  } catch (const script::ScriptError& error) {
    record_fault(part, error.what());
    return std::nullopt;
  }
}

std::optional<Value> MindTurn::resume(Index demon) {
  const Behaviour& behaviour = behaviour_of(demon);
  if (mind_.fault_of(behaviour.script) != nullptr) return std::nullopt;
  BehaviourPlan& plan = *mind_.demons[demon].plan;
  plan.wait = BehaviourPlan::Wait::time;
  try {
    Calls calls(*this, demon, true);
    if (!plan.coroutine.resume(minds_.library_.sandbox(), calls, std::exchange(plan.answer, {})))
      return std::nullopt;
    return plan.coroutine.result();
  } catch (const script::ScriptError& error) {
    record_fault(behaviour, error.what());
    return std::nullopt;
  }
}

}  // namespace throng::mind
