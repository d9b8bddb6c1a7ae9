// Every property and method that a mind's script can use. docs/mind-scripts.md explains each.
#pragma once

#include <array>

#include "agentlib/script/sandbox.h"

namespace throng::mind {

inline constexpr auto script_properties =
    std::to_array<std::string_view>({"id", "role", "physique", "time", "time_of_day", "x", "y",
                                     "is_indoors", "performance", "building"});

inline const script::Sandbox::Methods& script_methods() {
  static const script::Sandbox::Methods methods{
      {"self",
       {"get",         "set",          "add",    "is_pressing", "perceive",    "recall",
        "start",       "stop",         "wait",   "wait_until",  "wait_for",    "sleep",
        "sleep_until", "think_every",  "go_to",  "hurry_to",    "use",         "follow",
        "flee",        "leave",        "pose",   "is_at",       "has_place",   "say",
        "think",       "message",      "report", "find",        "find_seller", "people_within",
        "find_cover",  "find_shelter", "count",  "buy",         "sell",        "take",
        "give",        "consume"}}};
  return methods;
}

/// The prefix of script functions that handle a signal or a message.
inline constexpr std::string_view handler_prefix = "on_";

}  // namespace throng::mind
