// Lua's own hooks count instructions, but one instruction can compare 64 KiB or copy a million
// values, and `^` calls the C library. So a script is rewritten before Lua compiles it: each
// stretch of statements charges its steps, and each operation whose cost depends on its operands
// goes through a hook. For example, `while a < t[1] do t = {} end` becomes
//
//   while a < scan(t[1]) do fuel = fuel - 3 if fuel < 0 then fuel = refuel(fuel) end
//     t = (table(0, 0, {})) end
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace throng::script {

/// The functions that rewritten code calls. hooks.cpp explains each.
enum class Hook : std::uint8_t {
  refuel,
  allocate,
  loop,
  scan,
  text,
  values,
  items,
  table,
  power,
  modulo
};
inline constexpr auto hook_names = std::to_array<std::string_view>(
    {"refuel", "allocate", "loop", "scan", "text", "values", "items", "table", "power", "modulo"});

/// The steps that rewritten code counts by itself before it calls `refuel`.
inline constexpr int steps_per_refuel = 500;

/// A string up to this long costs no more than any other operand.
inline constexpr std::size_t max_short_text = 64;

/// Which keys a table has been made with.
enum class TableKeys : std::uint8_t { positions, names, any };

/// Rewrites valid Lua source, keeping everything on its line. The result is a chunk that takes the
/// hooks in order and then their table of flags, and returns a function that runs the script on a
/// table of globals. Throws InputError, whose message starts as Lua's do, if the script uses a name
/// that the hooks need.
std::string instrument(std::string_view source);

}  // namespace throng::script
