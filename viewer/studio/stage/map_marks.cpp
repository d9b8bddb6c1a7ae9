// The markers of a scenario's entries on the map, and the handles that move, turn and wire them.

#include "viewer/core/staging.h"
#include "viewer/studio/files/entries.h"
#include "viewer/studio/stage/map_tools.h"

namespace throng::studio {
namespace {

std::optional<Point> point_in(const Node& node) {
  if (node.children.size() != 2 || node.children[0].type != Node::Type::number) return std::nullopt;
  return Point{node.children[0].number, node.children[1].number};
}

struct Socket {
  /// The object's and the port's names, as in `lamp.switch`.
  std::string name;
  Vec3 point;
  bool is_input = false;
};

/// Also draws the wires, unless the wiring overlay already shows them.
std::vector<Socket> sockets_in(const viewer::Session& session, const Sketch& sketch) {
  constexpr int steps = 16;
  const viewer::Staging staging(session.feed.moment());
  const bool is_abstract = session.overlays[viewer::Overlay::wiring];
  std::vector<Socket> sockets;
  for (const auto& [id, object] : staging.fixtures().objects) {
    for (std::uint32_t index = 0; index < object.ports.size(); ++index) {
      sockets.push_back({object.name + "." + object.ports[index].name,
                         staging.port_of(id, index, is_abstract), object.ports[index].is_input});
    }
    for (const viewer::Fixtures::Wire& wire : object.wires) {
      if (is_abstract || !staging.fixtures().objects.contains(wire.receiver)) continue;
      std::vector<Vec3> arc;
      for (int step = 0; step <= steps; ++step) {
        arc.push_back(
            viewer::along_the_arc(staging.port_of(id, wire.port, false),
                                  staging.port_of(wire.receiver, wire.receiver_port, false),
                                  static_cast<float>(step) / steps));
      }
      sketch.path(arc, ink::marked);
    }
  }
  return sockets;
}

}  // namespace

void MapTools::find_marks() {
  constexpr std::array<std::pair<const char*, Rgb>, 5> lists{{{"object", ink::series[3]},
                                                              {"crowd", ink::series[0]},
                                                              {"place", ink::series[2]},
                                                              {"change", ink::series[1]},
                                                              {"gauge", ink::series[4]}}};
  marked_ = scenario_->document;
  marks_.clear();
  for (const auto& [list, colour] : lists) {
    const std::span entries = scenario_->root()[list].entries();
    for (std::size_t index = 0; index < entries.size(); ++index) {
      const Node& entry = entries[index];
      const Ground area(entry["area"].text);
      const std::optional<Point> at = point_in(entry["at"]);
      const std::optional<Point> pin = !area.empty() ? area.middle()
                                       : at          ? at
                                            : point_in(entry.at({"positions", std::size_t{0}}));
      const char* title = entry["name"] ? "name" : entry["tag"] ? "tag" : "kind";
      if (pin)
        marks_.push_back({{list, index},
                          entry[title].text,
                          colour,
                          *pin,
                          area.rings(),
                          at ? std::optional(entry["heading"].number_or(0)) : std::nullopt});
    }
  }
}

void MapTools::show_mark(const Mark& mark) {
  const Editor* editor = desk_.editor_of(*scenario_);
  const bool is_chosen = editor != nullptr && editor->chosen.size() >= 2 &&
                         std::ranges::equal(mark.entry, std::span(editor->chosen).first(2));
  const Rgb colour = is_chosen ? ink::marked : mark.colour;
  outline(mark.rings, colour);
  // Pins are raised so that people stay clickable. A place's is higher, to clear a crowd's pin.
  const Vec3 foot = in_the_city(mark.pin);
  const Vec3 head =
      foot + sketch_.upwards(foot, std::get<std::string>(mark.entry[0]) == "place" ? 54 : 34);
  sketch_.line(foot, head, colour, 1);
  sketch_.label(head, mark.name, colour);
  if (tool_ != Tool::select) return;
  if (is_chosen && mark.heading) turn_by_handle(mark);
  const Sketch::Grip grip =
      sketch_.handle(fmt::format("{} {}", std::get<std::string>(mark.entry[0]),
                                 std::get<std::size_t>(mark.entry[1]) + 1),
                     head, colour);
  const std::optional<Point> point = pointed_at();
  if (grip == Sketch::Grip::taken) stroke_.assign(point ? 1 : 0, point.value_or(Point()));
  if (grip == Sketch::Grip::dropped) desk_.choose(*scenario_, mark.entry);
  if (grip == Sketch::Grip::none || !point || stroke_.empty() || !Sketch::is_a_drag()) return;
  const Point by{point->x - stroke_.front().x, point->y - stroke_.front().y};
  outline(mark.rings, ink::plain, by);
  sketch_.arrow(foot, in_the_city({mark.pin.x + by.x, mark.pin.y + by.y}), ink::plain);
  if (grip == Sketch::Grip::dropped) move(mark, by);
}

void MapTools::turn_by_handle(const Mark& mark) {
  const Vec3 foot = in_the_city(mark.pin);
  const float reach = sketch_.upwards(foot, 60).length();
  const auto tip_at = [&](double heading) {
    return foot +
           viewer::lifted(
               viewer::direction_at(static_cast<float>(heading) * viewer::degree) * reach, 0);
  };
  sketch_.line(foot, tip_at(*mark.heading), ink::marked);
  const Sketch::Grip grip = sketch_.handle("heading", tip_at(*mark.heading), ink::plain, 4);
  const std::optional<Point> point = pointed_at();
  if (grip == Sketch::Grip::none || !point || !Sketch::is_a_drag()) return;
  const double heading = 15 * std::round(std::atan2(point->y - mark.pin.y, point->x - mark.pin.x) /
                                         viewer::degree / 15);
  sketch_.arrow(foot, tip_at(heading), ink::plain);
  if (grip == Sketch::Grip::dropped)
    desk_.set(*scenario_, mark.entry / "heading", spelt_number(heading));
}

void MapTools::move(const Mark& mark, Point by) {
  const Node& entry = scenario_->root().at(mark.entry);
  desk_.edit(*scenario_, "moving " + mark.name, [&](Document& file) {
    const auto shift = [&](const Address& address) {
      if (const std::optional<Point> at = point_in(file.root().at(address)))
        file.set(address,
                 fmt::format("[{}, {}]", spelt_number(at->x + by.x), spelt_number(at->y + by.y)));
    };
    if (!mark.rings.empty())
      file.set(mark.entry / "area", spelt_text(Ground(entry["area"].text).shifted(by).wkt()));
    shift(mark.entry / "at");
    for (std::size_t index = 0; index < entry["positions"].children.size(); ++index) {
      shift(mark.entry / "positions" / index);
    }
  });
}

void MapTools::connect_ports() {
  const std::vector<Socket> sockets = sockets_in(*session_, sketch_);
  for (const Socket& socket : sockets) {
    const Rgb colour = socket.is_input ? 0x59d98e : 0xff9a4a;
    const Sketch::Grip grip = sketch_.handle(socket.name, socket.point, colour);
    if (sketch_.is_hovered(socket.point) || sockets.size() < 12)
      sketch_.label(socket.point, socket.name, colour);
    if (grip == Sketch::Grip::none) continue;
    if (const auto loose = sketch_.pointed_at(socket.point.z()))
      sketch_.line(socket.point, *loose, ink::plain);
    const auto other = std::ranges::find_if(sockets, [&](const Socket& any) {
      return any.is_input != socket.is_input && sketch_.is_hovered(any.point);
    });
    if (grip != Sketch::Grip::dropped || other == sockets.end()) continue;
    desk_.edit(*scenario_, "a wire", [&](Document& file) {
      socket.is_input ? toggle_wire(file, other->name, socket.name)
                      : toggle_wire(file, socket.name, other->name);
    });
  }
}

}  // namespace throng::studio
