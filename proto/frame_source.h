#pragma once

#include <bit>

#include "base/geometry.h"
#include "base/id.h"
#include "base/time.h"
#include "proto/frames.pb.h"
#include "proto/geometry.h"

namespace throng::proto {

/// The world, as the frame channel and the recorder see it. It is asked only between two ticks, and
/// no answer changes it.
class FrameSource {
 public:
  enum class Absence : std::uint8_t { out_of_view, indoors, removed };

  virtual Tick tick() const = 0;
  /// Without the fixtures, or who has come and gone.
  virtual Frame frame(const Watch& watch) const = 0;
  virtual Absence absence_of(PersonId person) const = 0;
  virtual Fixtures fixtures() const = 0;
  /// Changes whenever the fixtures do.
  virtual std::uint64_t fixtures_version() const = 0;

 protected:
  ~FrameSource() = default;
};

/// A power of two, so that those who are shown stay so when a few more come into view.
inline std::uint32_t thinning_for(std::size_t people, std::uint32_t most) {
  return most == 0 || people == 0
             ? 1
             : std::bit_ceil(static_cast<std::uint32_t>((people - 1) / most + 1));
}

/// Held to the city's range, and empty if it is inside out or not made of numbers.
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
