// Every name that an object's script can use. docs/scripts.md explains each.
#pragma once

#include <array>
#include <string_view>

#include "agentlib/script/sandbox.h"

namespace throng::smartobjects {

inline constexpr std::array<std::string_view, 9> object_properties{
    "name",  "kind",       "time",      "time_of_day", "at_entrance",
    "slots", "free_slots", "is_closed", "staff"};

inline constexpr std::array<std::string_view, 11> user_properties{
    "id",    "physique", "companions", "x",        "y",   "is_behind",
    "level", "to_level", "stay",       "has_slot", "note"};

inline const script::Sandbox::Methods& script_methods() {
  static const script::Sandbox::Methods methods{
      {"self",
       {"wait", "wait_for", "command", "reset", "paint", "say", "tell", "report", "people_within",
        "list_floors", "count_users", "send", "message"}},
      {"user",
       {"wait", "wait_for", "go_to", "perform", "pose", "take_slot", "go_to_slot", "release_slot",
        "get_on", "get_off"}}};
  return methods;
}

/// The functions that the engine calls, besides behaviours.
inline constexpr std::array<std::string_view, 8> script_callbacks{
    "init",     "run",        "on_enter",     "on_leave",
    "on_knock", "on_message", "on_interrupt", "on_configure"};

}  // namespace throng::smartobjects
