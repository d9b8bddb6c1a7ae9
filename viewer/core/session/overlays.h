#pragma once

#include <array>
#include <bitset>
#include <string_view>

namespace throng::viewer {

enum class Overlay : std::uint8_t {
  density,
  trails,
  routes,
  areas,
  graphs,
  navmesh,
  balloons,
  cluster,
  names,
  wiring
};

/// In the order of `Overlay`, which is also the order of the keys 1 to 9 and then 0.
inline constexpr std::array<std::string_view, 10> overlay_names{
    "density", "trails",   "routes",  "areas", "graphs",
    "navmesh", "balloons", "cluster", "names", "wiring"};

class Overlays {
 public:
  bool operator[](Overlay overlay) const { return on_[static_cast<std::size_t>(overlay)]; }
  void set(Overlay overlay, bool is_on) { on_[static_cast<std::size_t>(overlay)] = is_on; }

 private:
  std::bitset<overlay_names.size()> on_;
};

}  // namespace throng::viewer
