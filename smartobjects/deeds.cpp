// Executes the actions of wiring rules.
#include "smartobjects/wiring.h"

namespace throng::smartobjects {

class Wiring::Doer {
 public:
  Doer(Wiring& wiring, ObjectId id, const Deed& deed, Outcome& outcome)
      : wiring_(wiring),
        inventory_(wiring.inventory_),
        id_(id),
        object_(inventory_.edit(id)),
        kind_(inventory_.kind_of(id)),
        deed_(deed),
        what_(value_of(deed.what)),
        outcome_(outcome) {}

  Tick perform() {
    using enum Deed::Kind;
    switch (deed_.kind) {
      case send: wiring_.send(id_, *deed_.index, what_, deed_.ticks); break;
      case broadcast: send_to_all(); break;
      case reply: send_to(wiring_.automata_[id_].asker, true); break;
      case state: object_.values[state_field] = kind_.fields[state_field].admit(what_); break;
      case copy: copy_self(); break;
      case destroy: outcome_.destroyed.push_back(id_); return longest_run;
      case move: return deed_.index ? move_part() : move_self();
      case rotate: turn(); break;
      case scale:
        change(Channel::Kind::scale, {number_in(what_, least_scale, most_scale, "the scale")});
        break;
      case colour:
      case animate: paint(); break;
      case sound: make_sound(); break;
      case start:
      case kill: call_program(); break;
      case command: return inventory_.command(id_, *deed_.index, deed_.amount.value_or(1));
      case say:
        inventory_.say(id_, what_.spelling(), std::max(deed_.ticks, 2 * ticks_per_second));
        break;
      case wait: return ticks_of(what_, "the wait");
    }
    return deed_.ticks;
  }

 private:
  Value value_of(const Operand& operand) const {
    if (operand.field) return object_.values[*operand.field];
    if (!operand.port) return operand.constant;
    const std::map<std::uint32_t, Value>& taken = wiring_.automata_[id_].taken;
    const auto found = taken.find(*operand.port);
    if (found == taken.end())
      throw InputError("no rule has taken a message from port {}", kind_.ports[*operand.port].name);
    return found->second;
  }

  void send_to(ObjectId receiver, bool must_have_the_port) {
    if (!receiver || inventory_[receiver].is_removed) return;
    const std::vector<Port>& ports = inventory_.kind_of(receiver).ports;
    const auto port = index_of(ports, deed_.name);
    if (port && ports[*port].is_input &&
        (must_have_the_port || Port::is_of(ports[*port].type, what_))) {
      wiring_.post({what_, 0, id_, std::nullopt, receiver, *port}, deed_.ticks);
    } else if (must_have_the_port) {
      throw InputError("{} has no input port {}", inventory_[receiver].name, deed_.name);
    }
  }

  void send_to_all() {
    const float radius = deed_.amount.value_or(4 * max_coordinate);
    const Vec2 here = object_.position.point;
    std::set<ObjectId> receivers;
    for (const KindId kind : inventory_.kinds.ids()) {
      if (!index_of(inventory_.kinds[kind].ports, deed_.name)) continue;
      const auto& all = inventory_.of_kind(kind);
      for (auto next = all.lower_bound({here.x - radius, {0}});
           next != all.end() && next->first <= here.x + radius; ++next) {
        if (next->second != id_ &&
            distance(inventory_[next->second].position.point, here) <= radius)
          receivers.insert(next->second);
      }
    }
    for (const ObjectId receiver : receivers) {
      send_to(receiver, false);
    }
  }

  static Vector3 within_the_city(Vector3 point) {
    if (!is_in_range(point.plan())) throw InputError("that is outside the city");
    return point;
  }

  void copy_self() {
    Object copy{.kind = object_.kind,
                .position = {within_the_city(mount_of(object_)(vector_in(what_, 2))).plan(),
                             object_.position.level},
                .heading = object_.heading,
                .values = object_.values,
                .wires = object_.wires};
    if (!deed_.name.empty()) copy.values[state_field] = deed_.name;
    copy.values[occupied_field] = false;
    outcome_.copies.push_back(std::move(copy));
  }

  Channel channel(Channel::Kind kind) const {
    return {kind, deed_.index.value_or(Channel::whole_object)};
  }
  Vector3 present(Channel::Kind kind) const {
    return smartobjects::value_of(object_, kind_, channel(kind), never);
  }
  void change(Channel::Kind kind, Vector3 to) {
    inventory_.animate(id_, channel(kind), to, deed_.ticks, deed_.ease);
  }

  Tick shift_to(Vector3 to) {
    const float metres = magnitude(to - present(Channel::Kind::shift));
    const Tick ticks = deed_.amount
                           ? static_cast<Tick>(std::ceil(metres / *deed_.amount * ticks_per_second))
                           : deed_.ticks;
    inventory_.animate(id_, channel(Channel::Kind::shift), to, ticks, deed_.ease);
    return ticks;
  }

  bool is_home() const { return fold(what_.spelling()) == "home"; }

  Tick move_part() { return shift_to(is_home() ? Vector3{} : vector_in(what_, 2)); }

  // An object that moves at a given speed also turns to face its direction of travel.
  Tick move_self() {
    constexpr Tick to_turn = 8;
    if (kind_.joins_floors || object_.entrance) throw InputError("it is built in, and cannot move");
    const city::Origin& origin = inventory_.atlas.city().origin;
    Vector3 to = is_home() ? object_.home : vector_in(what_, 2, {origin.x, origin.y});
    if (!is_home()) to.z += inventory_.atlas.height_at({to.plan(), object_.position.level});
    if (const Vec2 way = to.plan() - object_.position.point; deed_.amount && way != Vec2{}) {
      Vector3 angles = present(Channel::Kind::turn);
      angles.z += std::remainder(degrees_of(way) - angles.z, 360.0F);
      object_.heading = angles.z;
      inventory_.animate(id_, channel(Channel::Kind::turn), angles, to_turn);
    }
    inventory_.relocate(id_, to);
    return shift_to(to);
  }

  void turn() {
    const bool is_about_the_upright = what_.number() != nullptr;
    const Vector3 given = vector_in(what_, is_about_the_upright ? 1 : 3);
    // Whole turns are dropped, or the angles of a spinning object would lose precision.
    const auto wrapped = [](float degrees) { return std::remainder(degrees, 360.0F); };
    const Vector3 now = present(Channel::Kind::turn);
    const Vector3 from{wrapped(now.x), wrapped(now.y), wrapped(now.z)};
    const Vector3 to = from + (is_about_the_upright ? Vector3{0, 0, given.x} : given);
    inventory_.animate(id_, channel(Channel::Kind::turn), from, 0);
    change(Channel::Kind::turn, to);
    if (!deed_.index) object_.heading = to.z;
  }

  /// Applies a colour or a texture scroll to the action's part, or to all parts if it names none.
  void paint() {
    for (std::uint32_t part = 0; part < kind_.parts.size(); ++part) {
      if (deed_.index ? part != *deed_.index : !kind_.parts[part].message.is_nil()) continue;
      if (deed_.kind == Deed::Kind::colour) {
        inventory_.animate(id_, {Channel::Kind::colour, part}, parse_colour(what_.spelling()),
                           deed_.ticks, deed_.ease);
      } else if (!kind_.parts[part].texture.empty()) {
        const Channel scroll{Channel::Kind::scroll, part};
        const Vector3 now = smartobjects::value_of(object_, kind_, scroll, never);
        const Vector3 from{now.x - std::floor(now.x), now.y - std::floor(now.y)};
        inventory_.animate(id_, scroll, from, 0);
        inventory_.animate(id_, scroll, from + vector_in(what_, 2), deed_.ticks, Ease::none);
      }
    }
  }

  void make_sound() {
    const Automaton& automaton = wiring_.automata_[id_];
    object_.sound = {*automaton.rule, automaton.deeds_begun - 1, inventory_.now()};
    inventory_.report("sounded", object_.name,
                      what_.spelling() + (deed_.name.empty() ? " Hz" : ""));
  }

  void call_program() {
    Outbox::ProgramCall call{id_, what_.spelling(), std::nullopt};
    if (deed_.kind == Deed::Kind::start) call.arguments.emplace();
    for (const Operand& argument : deed_.arguments) {
      call.arguments->push_back(value_of(argument).spelling());
    }
    inventory_.outbox.programs.push_back(std::move(call));
  }

  Wiring& wiring_;
  Inventory& inventory_;
  ObjectId id_;
  Object& object_;
  const Kind& kind_;
  const Deed& deed_;
  Value what_;
  Outcome& outcome_;
};

Tick Wiring::perform(ObjectId id, const Deed& deed, Outcome& outcome) {
  return Doer(*this, id, deed, outcome).perform();
}

}  // namespace throng::smartobjects
