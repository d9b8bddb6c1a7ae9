#include "smartobjects/automatic_door.h"

namespace throng::smartobjects {

void AutomaticDoor::advance(bool sees_somebody) {
  if (sees_somebody) hold = ticks_held_open;
  if (hold > 0) {
    --hold;
    if (travel < ticks_to_slide) ++travel;
  } else if (travel > 0) {
    --travel;
  }
}

std::string_view AutomaticDoor::state() const {
  if (travel == ticks_to_slide) return "open";
  if (hold > 0) return "opening";
  return travel == 0 ? "closed" : "closing";
}

}  // namespace throng::smartobjects
