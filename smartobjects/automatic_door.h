#pragma once

#include <string_view>
#include <tuple>

#include "base/id.h"
#include "base/time.h"

namespace throng::smartobjects {

/// A sliding door that opens for whoever its sensor sees, and closes a little after the last.
struct AutomaticDoor {
  static constexpr float sensor_range = 2.0F;
  static constexpr Tick ticks_to_slide = 8;
  static constexpr Tick ticks_held_open = 15;

  EntranceId entrance;
  /// From 0 when closed to `ticks_to_slide` when open.
  Tick travel = 0;
  /// How much longer it is driven open.
  Tick hold = 0;
  std::uint32_t uses = 0;

  void advance(bool sees_somebody);

  bool is_at_rest() const { return travel == 0 && hold == 0; }
  bool lets_people_through() const { return travel >= ticks_to_slide * 3 / 4; }
  /// `closed`, `opening`, `open` or `closing`.
  std::string_view state() const;

  static auto fields(auto& self) {
    return std::tie(self.entrance, self.travel, self.hold, self.uses);
  }
};

}  // namespace throng::smartobjects
