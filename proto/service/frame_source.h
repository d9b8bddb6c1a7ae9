#pragma once

#include <bit>

#include "base/geometry.h"
#include "base/id.h"
#include "base/time.h"
#include "proto/frames.pb.h"
#include "proto/geometry.h"

namespace throng::proto {

/// The read-only view of the world that the frame channel and the recorder use. Its functions are
/// called only between ticks.
class FrameSource {
 public:
  enum class Absence : std::uint8_t { out_of_view, indoors, removed };

  virtual Tick tick() const = 0;
  /// The frame omits the fixtures and the lists of people who have appeared or disappeared.
  virtual Frame frame(const Watch& watch) const = 0;
  virtual Absence absence_of(PersonId person) const = 0;
  virtual Fixtures fixtures() const = 0;
  /// The version changes whenever the fixtures change.
  virtual std::uint64_t fixtures_version() const = 0;

 protected:
  ~FrameSource() = default;
};

/// Returns a power of two, so that the same people stay visible when a few more come into view.
inline std::uint32_t thinning_factor(std::size_t people, std::uint32_t max_shown) {
  return max_shown == 0 || people == 0
             ? 1
             : std::bit_ceil(static_cast<std::uint32_t>((people - 1) / max_shown + 1));
}

/// Clamps the box to the coordinate range. An inverted box, or one with a NaN, becomes empty.
inline Box from_wire(const Watch::Box& wire) {
  const Box box{from_wire(wire.low()), from_wire(wire.high())};
  if (!(box.low.x <= box.high.x && box.low.y <= box.high.y)) return {};
  const Box range = Box::around({}, max_coordinate);
  return {range.nearest_to(box.low), range.nearest_to(box.high)};
}

inline Box region_of(const Watch& watch) {
  return watch.has_region() ? from_wire(watch.region()) : Box::around({}, max_coordinate);
}

}  // namespace throng::proto
