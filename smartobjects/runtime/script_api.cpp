// The methods and properties of `self` and `user` in object scripts. docs/scripts.md explains each.
#include "agentlib/interaction/message_limits.h"
#include "agentlib/script/variables.h"
#include "agentlib/shards/agent_directory.h"
#include "proto/run.pb.h"
#include "smartobjects/kinds/script_names.h"
#include "smartobjects/runtime/script_runner.h"

namespace throng::smartobjects {
namespace {

using script::Call;

class ScriptApi final : public script::Host {
 public:
  ScriptApi(ObjectPlanId id, ObjectPlans& plans, ObjectStore& store, Wiring& wiring,
            script::Account& account)
      : id_(id), plans_(plans), store_(store), wiring_(wiring), account_(account) {}

  /// nullopt suspends the script until its plan is resumed.
  using Answer = std::optional<Value>;

  Answer answer(const Call& call) override {
    call_ = call;
    if (call.kind == Call::Kind::random) {
      const Seed seed = store_.run.seed() + (std::uint64_t{call.ordinal} << 32);
      return Random(seed, id_.value, store_.now(), "script").uniform();
    }
    if (call.kind == Call::Kind::method) return script::call_method(*this, method_named(call.name));
    return call.kind == Call::Kind::set ? set() : get();
  }

 private:
  static script::Method<ScriptApi> method_named(std::string_view name) {
    static const std::map<std::string_view, script::Method<ScriptApi>> methods{
        {"wait", &ScriptApi::wait},
        {"wait_for", &ScriptApi::wait_for},
        {"command", &ScriptApi::command},
        {"reset", &ScriptApi::reset},
        {"paint", &ScriptApi::paint},
        {"say", &ScriptApi::say},
        {"tell", &ScriptApi::tell},
        {"print", &ScriptApi::print},
        {"report", &ScriptApi::report},
        {"people_within", &ScriptApi::people_within},
        {"list_floors", &ScriptApi::list_floors},
        {"count_users", &ScriptApi::count_users},
        {"send", &ScriptApi::send},
        {"message", &ScriptApi::message},
        {"go_to", &ScriptApi::go_to},
        {"perform", &ScriptApi::perform},
        {"pose", &ScriptApi::pose},
        {"take_slot", &ScriptApi::take_slot},
        {"go_to_slot", &ScriptApi::go_to_slot},
        {"release_slot", &ScriptApi::release_slot},
        {"get_on", &ScriptApi::get_on},
        {"get_off", &ScriptApi::get_off}};
    return methods.at(name);
  }

  const Object& object() const { return store_[plan_.object]; }
  User& user() { return *plan_.user; }

  // Arguments.

  Level level(std::size_t index) const {
    const auto found = std::ranges::find(object().floors, call_.argument(index),
                                         [](const Floor& floor) { return Value(floor.level); });
    if (found == object().floors.end())
      throw InputError("it has no floor {}", call_.argument(index).to_string());
    return found->level;
  }
  /// Accepts the `user` handle, a `person` table or an id.
  PersonId person(std::size_t index) const {
    const Value given = call_.argument(index);
    if (given == Value("user") && plan_.user) return plan_.user->person;
    const Value* id = given.entries() != nullptr ? given.find("id") : &given;
    if (id == nullptr || !id->is_integer() || *id->number() < 0 ||
        *id->number() >= static_cast<double>(population_.people().size()))
      throw InputError("{} must be a person, not {}", call_.describe_argument(index),
                       given.to_string());
    return {static_cast<std::uint32_t>(*id->number())};
  }

  // Properties.

  std::optional<Value> object_property(std::string_view name) const {
    const std::uint32_t slots = slot_count(object(), kind_);
    if (name == "name") return object().name;
    if (name == "kind") return kind_.name;
    if (name == "time") return seconds_of(store_.now());
    if (name == "time_of_day") return seconds_of(store_.time_of_day());
    if (name == "at_entrance") return bool(object().entrance);
    if (name == "slots") return slots;
    if (name == "is_closed") return store_.is_closed(plan_.object);
    if (name == "staff") {
      if (kind_.building) account_.add_engine_steps(steps_to_count_staff);
      return store_.count_staff(plan_.object);
    }
    if (name != "free_slots") return std::nullopt;
    account_.add_engine_steps(plans_.of_object(plan_.object).size());
    const auto has_slot = [](const ObjectPlan* plan) { return plan->user->slot.has_value(); };
    const auto taken = std::ranges::count_if(plans_.users_of(plan_.object), has_slot);
    return std::max<std::ptrdiff_t>(slots - taken, 0);
  }

  Value user_property(const ObjectPlan& plan, std::string_view name) const {
    const User& who = *plan.user;
    const agentlib::Person& person = population_.people()[who.person];
    if (name == "id") return who.person.value;
    if (name == "physique")
      return agentlib::physiques.at(static_cast<std::size_t>(person.body_traits.physique)).name;
    if (name == "companions") return population_.party(person.party).members.size() - 1;
    if (name == "is_behind") return who.is_behind;
    if (name == "level") return who.floor;
    if (name == "to_level") return who.to_floor ? Value(*who.to_floor) : Value();
    if (name == "stay") return who.stay ? Value(seconds_of(*who.stay)) : Value();
    if (name == "has_slot") return who.slot.has_value();
    if (name == "note") {
      account_.add_engine_steps(who.note.byte_size() / copied_bytes_per_step);
      return who.note;
    }
    if (name != "x" && name != "y") {
      std::vector<std::string_view> known(user_properties.begin(), user_properties.end());
      std::ranges::copy(script_methods().at("user"), std::back_inserter(known));
      throw_unknown_name("property or method of a user", name, known);
    }
    const Vec2 local =
        plans_.user_frame_of(plan).to_local(population_.start_position_of(who.person).point);
    return name == "x" ? local.x : local.y;
  }

  std::uint32_t field() const {
    if (const auto index = index_of(kind_.fields, call_.name)) return *index;
    std::vector<std::string_view> known(object_properties.begin(), object_properties.end());
    std::ranges::copy(script_methods().at("self"), std::back_inserter(known));
    for (const Field& any : kind_.fields) {
      known.emplace_back(any.name);
    }
    throw_unknown_name("variable, setting or method", call_.name, known);
  }

  Value get() const {
    const std::optional<Value> property =
        call_.handle == "user" ? user_property(plan_, call_.name) : object_property(call_.name);
    return call_.read_from(property ? *property : object().values[field()]);
  }

  Value set() {
    const bool is_user = call_.handle == "user";
    if (is_user
            ? call_.name != "note"
            : object_property(call_.name) || kind_.fields[field()].role != Field::Role::variable)
      throw InputError("a script cannot change {}.{}", call_.handle, call_.name);
    Value& stored = is_user ? user().note : store_.edit(plan_.object).values[field()];
    Value updated = call_.written_into(stored);
    if (is_user) {
      // A small note is free, since an object can have any number of users.
      constexpr std::uint32_t free_bytes = 1 << 10;
      std::uint32_t largest = free_bytes;
      script::charge_assignment(account_, {&stored, 1}, stored, updated, largest);
    } else {
      Object& owner = store_.edit(plan_.object);
      script::charge_assignment(account_, owner.values, stored, updated, owner.largest_values);
    }
    stored = is_user ? std::move(updated) : kind_.fields[field()].validate(std::move(updated));
    return {};
  }

  // Waiting.

  Answer await(Wait what, Tick timeout = never, Value timeout_result = {}) {
    plan_.wait = what;
    plans_.schedule(id_, timeout == never ? never : store_.now() + std::max<Tick>(timeout, 1),
                    std::move(timeout_result));
    return std::nullopt;
  }

  Answer wait() { return await(Wait::time, call_.ticks(0)); }

  Answer wait_for() {
    plan_.wait_condition = Condition::parse(call_.argument(0), kind_.fields);
    if (plan_.wait_condition.holds(object().values)) return true;
    return await(Wait::condition, call_.ticks_or(1, never), false);
  }

  // Methods of `self`.

  Answer command() {
    return seconds_of(store_.command(plan_.object,
                                     require_index(kind_.commands, call_.text(0), "command"),
                                     call_.has(1) ? call_.number(1, -1000, 1000) : 1,
                                     call_.has(2) ? level(2) : Channel::every_floor));
  }

  void reset() {
    const std::uint32_t index = require_index(kind_.commands, call_.text(0), "command");
    store_.animate(plan_.object, {Channel::Kind::command, index}, {}, 0);
  }

  void paint() {
    store_.animate(plan_.object,
                   {Channel::Kind::colour, require_index(kind_.parts, call_.text(0), "part"),
                    call_.has(2) ? level(2) : Channel::every_floor},
                   parse_colour(call_.text(1)), 0);
  }

  void say() {
    store_.say(plan_.object, call_.argument(0).to_string(), call_.ticks_or(1, speech_ticks));
  }

  void log(std::string_view type, std::string who, std::string_view what,
           std::string_view why = "") {
    account_.charge_event(type.size() + who.size() + what.size() + why.size());
    store_.report(type, std::move(who), what, why);
  }

  void tell() {
    log("told", agentlib::name_of(person(0)), object().name, call_.text(1));
    store_.say(plan_.object, call_.text(1), speech_ticks);
  }

  void print() { log("printed", object().name, call_.format_arguments()); }

  void report() {
    script::check_event_not_reserved(call_.text(0));
    if (!call_.has(1)) return log(call_.text(0), object().name, "");
    log(call_.text(0), agentlib::name_of(person(1)), object().name);
  }

  Answer people_within() {
    constexpr std::size_t max_listed = 100;
    std::vector<std::pair<float, PersonId>> near;
    const agentlib::Circle circle{object().position.point, call_.number(0, 0, 50)};
    for (const agentlib::NeighbourState& other : population_.people().within(circle, object().z)) {
      near.emplace_back(distance(other.body.position, circle.centre), other.body.id);
    }
    account_.add_engine_steps(near.size());
    std::ranges::sort(near);
    std::vector<Value> list;
    for (const auto& [metres, id] : std::span(near).first(std::min(near.size(), max_listed))) {
      list.push_back(store_.describe(id, plan_.object));
    }
    return Value::list(std::move(list));
  }

  Answer list_floors() {
    std::vector<Value> list;
    for (const Floor& floor : object().floors) {
      Value& entry = list.emplace_back(Value::table());
      entry.set("level", floor.level);
      entry.set("height", floor.height);
    }
    return Value::list(std::move(list));
  }

  Answer count_users() {
    const Value wanted = !call_.has(0) ? Value::table() : call_.argument(0);
    if (wanted.entries() == nullptr)
      throw InputError("{} must be a table", call_.describe_argument(0));
    account_.add_engine_steps(plans_.of_object(plan_.object).size() *
                              std::max<std::size_t>(wanted.entries()->size(), 1));
    return std::ranges::count_if(plans_.users_of(plan_.object), [&](const ObjectPlan* plan) {
      return std::ranges::all_of(*wanted.entries(), [&](const Value::Entry& test) {
        return user_property(*plan, test.key.to_string()) == test.value;
      });
    });
  }

  void send() {
    const std::uint32_t port = require_index(kind_.ports, call_.text(0), "port");
    if (kind_.ports[port].is_input) throw InputError("{} is not an output port", call_.text(0));
    account_.add_engine_steps(object().wires.size());
    wiring_.send(plan_.object, port, call_.argument(1), call_.ticks_or(2, 0));
  }

  void message() {
    const Value to =
        call_.argument(0) == Value("user") ? Value(person(0).value) : call_.argument(0);
    agentlib::send_charged({call_.text(1), call_.argument(2), {}, plan_.object},
                           agentlib::Recipients::of(to, object().position.point, object().z),
                           account_, store_.mailboxes.message_queue);
  }

  // Methods of `user`.

  void require_on_foot() {
    if (user().carrier) throw InputError("the user is being carried, and must get off first");
  }

  Answer await_step(agentlib::TaskStep step) {
    require_on_foot();
    step.is_awaited = true;
    store_.commands.add(user().person, agentlib::SetStep{step});
    return await(Wait::task);
  }

  Answer go_to() {
    const UserFrame frame = plans_.user_frame_of(plan_);
    return await_step(
        {.spot = frame.to_city({call_.number(0, -500, 500), call_.number(1, -500, 500)}).xy(),
         .facing = !call_.has(2) ? Vec2{} : frame.direction(call_.number(2, -360, 360))});
  }

  /// A spot in a footprint, such as a seat, stays where it is.
  Vec2 clear_of_walls(Position spot) const {
    if (store_.atlas.overlay().has(city::CityEdit::Kind::obstacle, spot)) return spot.point;
    return store_.atlas.walls(spot.level).push_from_walls(spot.point, 0.25F);
  }

  Answer perform() {
    const auto& gesture = kind_.gestures[require_index(kind_.gestures, call_.text(0), "gesture")];
    const UserFrame frame = plans_.user_frame_of(plan_);
    const Vector3 shift =
        !call_.has(1) ? Vector3{} : Vector3{call_.number(1, -500, 500), call_.number(2, -500, 500)};
    const Vec2 spot = frame.to_city(gesture.stand.evaluate(object().values) + shift).xy();
    const Vector3 hand = frame.to_city(gesture.hand.evaluate(object().values) + shift);
    const Vec2 facing = gesture.face ? frame.direction(*gesture.face) : unit(hand.xy() - spot);
    return await_step({.spot = clear_of_walls({spot, user().floor}),
                       .facing = gesture.is_in_passing ? Vec2{} : facing,
                       .reach = agentlib::Reach{hand, gesture.grip, gesture.hold}});
  }

  void pose() {
    using agentlib::Pose;
    constexpr std::array poses{Pose::standing, Pose::seated, Pose::sitting, Pose::talking,
                               Pose::applauding};
    Field names{.name = "pose"};
    for (const Pose any : poses) {
      names.choices.emplace_back(agentlib::pose_names.at(static_cast<std::size_t>(any)));
    }
    const auto name = std::ranges::find(names.choices, names.validate(call_.text(0)).to_string());
    store_.commands.add(user().person,
                        agentlib::SetStepPose{poses.at(name - names.choices.begin())});
  }

  Answer take_slot() {
    if (!kind_.slots) throw InputError("the object has no [slots]");
    require_on_foot();
    if (user().slot) return *user().slot + 1;
    plan_.wait_condition = Condition::parse(call_.argument(0), kind_.fields);
    store_.edit(plan_.object);
    return await(Wait::slot, call_.ticks_or(1, never), false);
  }

  Answer go_to_slot() {
    if (!user().slot) throw InputError("the user has no slot; call take_slot first");
    const UserFrame frame = plans_.user_frame_of(plan_);
    return await_step({.spot = frame.to_city(slot_point(object(), kind_, *user().slot)).xy(),
                       .facing = frame.direction(kind_.slots->face)});
  }

  void release_slot() {
    user().slot.reset();
    store_.edit(plan_.object);
  }

  void get_on() {
    const std::uint32_t part = require_index(kind_.parts, call_.text(0), "part");
    require_on_foot();
    plans_.pick_up(id_, part);
  }

  Answer get_off() {
    if (!user().carrier) throw InputError("the user is not being carried");
    plans_.set_down(id_, !call_.has(0) ? std::nullopt : std::optional(level(0)));
    // An interrupted plan is suspended here, so that resume() can cancel it.
    return user().is_interrupted ? await(Wait::time) : Value();
  }

  static constexpr Tick speech_ticks = 3 * ticks_per_second;
  static constexpr std::uint64_t steps_to_count_staff = 50;
  static constexpr std::size_t copied_bytes_per_step = 128;

  ObjectPlanId id_;
  ObjectPlans& plans_;
  ObjectStore& store_;
  Wiring& wiring_;
  script::Account& account_;
  const agentlib::PopulationView& population_ = store_.population;
  ObjectPlan& plan_ = plans_[id_];
  const Kind& kind_ = store_.kind_of(plan_.object);
  Call call_;
};

}  // namespace

bool resume_script(ObjectPlanId id, ObjectPlans& plans, ObjectStore& store, Wiring& wiring,
                   script::Sandbox& sandbox) {
  ObjectPlan& plan = plans[id];
  Value wait_result = std::move(plan.wait_result);
  plans.schedule(id, never, {});
  // A user whose wait for a slot has timed out leaves a gap, so the queue must be updated.
  if (std::exchange(plan.wait, Wait::time) == Wait::slot) store.edit(plan.object);
  script::Account account = store.account_of(plan.object);
  ScriptApi api(id, plans, store, wiring, account);
  // There is no bound on how many callbacks and copies a script can cause.
  const bool has_own_memory =
      plan.role != ObjectPlan::Role::callback && store[plan.object].copy_size == 0;
  const script::Coroutine::Context context{
      sandbox, api, account, has_own_memory ? script::Coroutine::usual_own_memory : 0};
  return plan.coroutine.resume(context, std::move(wait_result)).has_value();
}

}  // namespace throng::smartobjects
