// The methods and properties of `self` and `user` in object scripts. docs/scripts.md explains each.
#include "proto/run.pb.h"
#include "smartobjects/buildings.h"
#include "smartobjects/kinds/script_names.h"
#include "smartobjects/plans.h"
#include "smartobjects/wiring.h"

namespace throng::smartobjects {

using script::Call;

class Plans::Calls final : public script::Host {
 public:
  Calls(Plans& plans, PlanId id)
      : plans_(plans),
        inventory_(plans.inventory_),
        population_(inventory_.population),
        id_(id),
        plan_(plans.plans_.at(id)),
        kind_(inventory_.kind_of(plan_.object)) {}

  /// nullopt suspends the script until its plan is resumed.
  using Answer = std::optional<Value>;

  Answer answer(const Call& call) override {
    call_ = call;
    if (call.kind == Call::Kind::random) {
      const Seed seed = inventory_.run.seed() + (std::uint64_t{call.ordinal} << 32);
      return Random(seed, id_.value, inventory_.now(), "script").uniform();
    }
    if (call.kind == Call::Kind::method) return (this->*method_called(call.name))();
    return call.kind == Call::Kind::set ? set() : get();
  }

 private:
  using Method = Answer (Calls::*)();

  static Method method_called(std::string_view name) {
    static const std::map<std::string_view, Method> methods{
        {"wait", &Calls::wait},
        {"wait_for", &Calls::wait_for},
        {"command", &Calls::command},
        {"reset", &Calls::reset},
        {"paint", &Calls::paint},
        {"say", &Calls::say},
        {"tell", &Calls::tell},
        {"print", &Calls::print},
        {"report", &Calls::report},
        {"people_within", &Calls::people_within},
        {"list_floors", &Calls::list_floors},
        {"count_users", &Calls::count_users},
        {"send", &Calls::send},
        {"message", &Calls::message},
        {"go_to", &Calls::go_to},
        {"perform", &Calls::perform},
        {"pose", &Calls::pose},
        {"take_slot", &Calls::take_slot},
        {"go_to_slot", &Calls::go_to_slot},
        {"release_slot", &Calls::release_slot},
        {"get_on", &Calls::get_on},
        {"get_off", &Calls::get_off}};
    return methods.at(name);
  }

  const Object& object() const { return inventory_[plan_.object]; }
  User& user() { return *plan_.user; }

  // Arguments.

  Level level(std::size_t index) const {
    const auto found = std::ranges::find(object().floors, call_.argument(index),
                                         [](const Floor& floor) { return Value(floor.level); });
    if (found == object().floors.end())
      throw InputError("it has no floor {}", call_.argument(index).spelling());
    return found->level;
  }
  /// Accepts the `user` handle, a `person` table or an id.
  PersonId person(std::size_t index) const {
    const Value given = call_.argument(index);
    if (given == Value("user") && plan_.user) return plan_.user->person;
    const Value* id = given.entries() != nullptr ? given.find("id") : &given;
    if (id == nullptr || !id->is_integer() || *id->number() < 0 ||
        *id->number() >= static_cast<double>(population_.people().size()))
      throw InputError("{} must be a person, not {}", call_.which(index), given.spelling());
    return {static_cast<std::uint32_t>(*id->number())};
  }

  // Properties.

  std::optional<Value> object_property(std::string_view name) const {
    const std::uint32_t slots = slot_count(object(), kind_);
    if (name == "name") return object().name;
    if (name == "kind") return kind_.name;
    if (name == "time") return seconds_of(inventory_.now());
    if (name == "time_of_day") return seconds_of(inventory_.time_of_day());
    if (name == "at_entrance") return bool(object().entrance);
    if (name == "slots") return slots;
    if (name == "is_closed") return is_closed(object(), inventory_.atlas);
    if (name == "staff") return count_staff(plan_.object, inventory_);
    if (name != "free_slots") return std::nullopt;
    const auto taken = std::ranges::count_if(plans_.users_of(plan_.object), [](const Plan* plan) {
      return plan->user->slot.has_value();
    });
    return std::max<std::ptrdiff_t>(slots - taken, 0);
  }

  Value user_property(const Plan& plan, std::string_view name) const {
    const User& who = *plan.user;
    const agentlib::Person& person = population_.people()[who.person];
    if (name == "id") return who.person.value;
    if (name == "physique")
      return agentlib::physiques.at(static_cast<std::size_t>(person.build.physique)).name;
    if (name == "companions") return population_.party(person.party).members.size() - 1;
    if (name == "is_behind") return who.is_behind;
    if (name == "level") return who.floor;
    if (name == "to_level") return who.to_floor ? Value(*who.to_floor) : Value();
    if (name == "stay") return who.stay ? Value(seconds_of(*who.stay)) : Value();
    if (name == "has_slot") return who.slot.has_value();
    if (name == "note") return who.note;
    if (name != "x" && name != "y") {
      std::vector<std::string_view> known(user_properties.begin(), user_properties.end());
      std::ranges::copy(script_methods().at("user"), std::back_inserter(known));
      refuse_name("property or method of a user", name, known);
    }
    const Vec2 own = plans_.stance_of(plan).to_own(population_.departure_of(who.person).point);
    return name == "x" ? own.x : own.y;
  }

  std::uint32_t field() const {
    if (const auto index = index_of(kind_.fields, call_.name)) return *index;
    std::vector<std::string_view> known(object_properties.begin(), object_properties.end());
    std::ranges::copy(script_methods().at("self"), std::back_inserter(known));
    for (const Field& any : kind_.fields) {
      known.emplace_back(any.name);
    }
    refuse_name("variable, setting or method", call_.name, known);
  }

  Value get() const {
    const std::optional<Value> property =
        call_.handle == "user" ? user_property(plan_, call_.name) : object_property(call_.name);
    return call_.read_from(property ? *property : object().values[field()]);
  }

  Value set() {
    const bool is_users = call_.handle == "user";
    if (is_users
            ? call_.name != "note"
            : object_property(call_.name) || kind_.fields[field()].role != Field::Role::variable)
      throw InputError("a script cannot change {}.{}", call_.handle, call_.name);
    Value& kept = is_users ? user().note : inventory_.edit(plan_.object).values[field()];
    Value whole = call_.written_into(kept);
    kept = is_users ? std::move(whole) : kind_.fields[field()].admit(std::move(whole));
    return {};
  }

  // Waiting.

  Answer await(Plan::Wait what, Tick most = never, Value otherwise = {}) {
    plan_.wait = what;
    plans_.schedule(id_, most == never ? never : inventory_.now() + std::max<Tick>(most, 1),
                    std::move(otherwise));
    return std::nullopt;
  }

  Answer wait() { return await(Plan::Wait::time, call_.ticks(0)); }

  Answer wait_for() {
    plan_.until = Condition::of(call_.argument(0), kind_.fields);
    if (plan_.until.holds(object().values)) return true;
    return await(Plan::Wait::condition, call_.has(1) ? call_.ticks(1) : never, false);
  }

  // Methods of `self`.

  Answer command() {
    return seconds_of(inventory_.command(plan_.object,
                                         require_index(kind_.commands, call_.text(0), "command"),
                                         call_.has(1) ? call_.number(1, -1000, 1000) : 1,
                                         call_.has(2) ? level(2) : Channel::every_floor));
  }

  Answer reset() {
    const Channel channel{Channel::Kind::command,
                          require_index(kind_.commands, call_.text(0), "command")};
    inventory_.animate(plan_.object, channel, {}, 0);
    return Value();
  }

  Answer paint() {
    inventory_.animate(plan_.object,
                       {Channel::Kind::colour, require_index(kind_.parts, call_.text(0), "part"),
                        call_.has(2) ? level(2) : Channel::every_floor},
                       parse_colour(call_.text(1)), 0);
    return Value();
  }

  Answer say() {
    inventory_.say(plan_.object, call_.argument(0).spelling(),
                   call_.has(1) ? call_.ticks(1) : usual_speech);
    return Value();
  }

  Answer tell() {
    inventory_.report("told", agentlib::name_of(person(0)), object().name, call_.text(1));
    inventory_.say(plan_.object, call_.text(1), usual_speech);
    return Value();
  }

  Answer print() {
    inventory_.report("printed", object().name, call_.spell_arguments());
    return Value();
  }

  Answer report() {
    script::require_own_event(call_.text(0));
    if (!call_.has(1)) {
      inventory_.report(call_.text(0), object().name, "");
    } else {
      inventory_.report(call_.text(0), agentlib::name_of(person(1)), object().name);
    }
    return Value();
  }

  Answer people_within() {
    constexpr std::size_t most_listed = 100;
    std::vector<std::pair<float, PersonId>> near;
    const agentlib::Circle circle{object().position.point, call_.number(0, 0, 50)};
    for (const agentlib::Sighting& other : population_.people().within(circle, object().z)) {
      near.emplace_back(distance(other.body.position, circle.centre), other.body.id);
    }
    std::ranges::sort(near);
    std::vector<Value> list;
    for (const auto& [apart, id] : std::span(near).first(std::min(near.size(), most_listed))) {
      list.push_back(plans_.describe(id, plan_.object));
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
    if (wanted.entries() == nullptr) throw InputError("{} must be a table", call_.which(0));
    return std::ranges::count_if(plans_.users_of(plan_.object), [&](const Plan* plan) {
      return std::ranges::all_of(*wanted.entries(), [&](const Value::Entry& test) {
        return user_property(*plan, test.key.spelling()) == test.value;
      });
    });
  }

  Answer send() {
    const std::uint32_t port = require_index(kind_.ports, call_.text(0), "port");
    if (kind_.ports[port].is_input) throw InputError("{} is not an output port", call_.text(0));
    plans_.wiring_.send(plan_.object, port, call_.argument(1), call_.has(2) ? call_.ticks(2) : 0);
    return Value();
  }

  Answer message() {
    const Value to =
        call_.argument(0) == Value("user") ? Value(person(0).value) : call_.argument(0);
    population_.post().send({call_.text(1), call_.argument(2), {}, plan_.object},
                            agentlib::Audience::of(to, object().position.point, object().z));
    return Value();
  }

  // Methods of `user`.

  void require_on_foot() {
    if (user().carrier) throw InputError("the user is being carried, and must get off first");
  }

  Answer take(agentlib::Step step) {
    require_on_foot();
    step.is_awaited = true;
    population_.set_step(user().person, step);
    return await(Plan::Wait::task);
  }

  Answer go_to() {
    const Stance stance = plans_.stance_of(plan_);
    return take(
        {.spot = stance.to_city({call_.number(0, -500, 500), call_.number(1, -500, 500)}).plan(),
         .facing = !call_.has(2) ? Vec2{} : stance.direction(call_.number(2, -360, 360))});
  }

  Answer perform() {
    const Gesture& gesture =
        kind_.gestures[require_index(kind_.gestures, call_.text(0), "gesture")];
    const Stance stance = plans_.stance_of(plan_);
    const Vector3 shift =
        !call_.has(1) ? Vector3{} : Vector3{call_.number(1, -500, 500), call_.number(2, -500, 500)};
    const Vec2 spot = stance.to_city(gesture.stand.of(object().values) + shift).plan();
    const Vector3 hand = stance.to_city(gesture.hand.of(object().values) + shift);
    return take(
        {.spot = inventory_.atlas.walls(user().floor).step_back(spot, 0.25F),
         .facing = gesture.face ? stance.direction(*gesture.face) : unit(hand.plan() - spot),
         .reach = agentlib::Reach{hand, gesture.grip, gesture.hold}});
  }

  Answer pose() {
    using agentlib::Pose;
    Field poses{.name = "pose"};
    for (const Pose any :
         {Pose::standing, Pose::seated, Pose::sitting, Pose::talking, Pose::applauding}) {
      poses.choices.emplace_back(agentlib::pose_names.at(static_cast<std::size_t>(any)));
    }
    const auto* name =
        std::ranges::find(agentlib::pose_names, poses.admit(call_.text(0)).spelling());
    population_.set_pose(user().person, static_cast<Pose>(name - agentlib::pose_names.begin()));
    return Value();
  }

  Answer take_slot() {
    if (!kind_.slots) throw InputError("the object has no [slots]");
    require_on_foot();
    if (user().slot) return *user().slot + 1;
    plan_.until = Condition::of(call_.argument(0), kind_.fields);
    inventory_.edit(plan_.object);
    return await(Plan::Wait::slot, call_.has(1) ? call_.ticks(1) : never, false);
  }

  Answer go_to_slot() {
    if (!user().slot) throw InputError("the user has no slot; call take_slot first");
    const Stance stance = plans_.stance_of(plan_);
    return take({.spot = stance.to_city(slot_point(object(), kind_, *user().slot)).plan(),
                 .facing = stance.direction(kind_.slots->face)});
  }

  Answer release_slot() {
    user().slot.reset();
    inventory_.edit(plan_.object);
    return Value();
  }

  Answer get_on() {
    const std::uint32_t part = require_index(kind_.parts, call_.text(0), "part");
    require_on_foot();
    // The user may have been set down in this tick, so take the level from `user().floor`.
    const Position at{population_.departure_of(user().person).point, user().floor};
    const Tick now = inventory_.now();
    const Mount mount = mount_of(object(), now) * mount_of_part(object(), kind_, part, {}, now);
    user().carrier = {part, mount.to_own(Vector3::above(at.point, inventory_.atlas.height_at(at)))};
    plans_.carrying_.insert(id_);
    population_.set_step(user().person, {.spot = at.point, .is_carried = true});
    return Value();
  }

  Answer get_off() {
    if (!user().carrier) throw InputError("the user is not being carried");
    plans_.set_down(id_, !call_.has(0) ? std::nullopt : std::optional(level(0)));
    // An interrupted plan is suspended here, so that resume() can cancel it.
    return user().is_interrupted ? await(Plan::Wait::time) : Value();
  }

  static constexpr Tick usual_speech = 3 * ticks_per_second;

  Plans& plans_;
  Inventory& inventory_;
  agentlib::Population& population_;
  PlanId id_;
  Plan& plan_;
  const Kind& kind_;
  Call call_;
};

bool Plans::take_turn(PlanId id) {
  Plan& plan = plans_.at(id);
  Value answer = std::move(plan.answer);
  schedule(id, never, {});
  // A user whose wait for a slot has timed out leaves a gap, so the queue must be updated.
  if (std::exchange(plan.wait, Plan::Wait::time) == Plan::Wait::slot) inventory_.edit(plan.object);
  Calls calls(*this, id);
  return plan.coroutine.resume(*sandbox_, calls, std::move(answer));
}

}  // namespace throng::smartobjects
