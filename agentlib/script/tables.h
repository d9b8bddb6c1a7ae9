// A script's tables are Lua's own, so reading a field or changing it is as fast as ever. But each
// has a metatable, which scripts cannot reach, to see every new entry. That is where a table's
// memory is charged, and where Lua's hash tables are kept from their worst cases.
#pragma once

#include <vector>

#include "agentlib/script/binding.h"
#include "agentlib/script/instrumenter.h"

namespace throng::script {

/// A string up to this long needs no special care as a key.
inline constexpr std::size_t max_plain_key_length = 256;

/// Creates the metatables, once for each interpreter.
void open_tables(lua_State* lua);

// None of the functions below raises a Lua error, and all can throw InputError.

/// Makes the new table at the top of the stack a script's table, and charges its `size` entries.
void adopt_table(lua_State* lua, std::size_t size, TableKeys keys);
/// Pushes an empty table for a call's global variables. Other names are looked up in the library.
void push_globals(lua_State* lua, int expected_size);
/// Pops the table of the library's names, for `push_globals`.
void set_library(lua_State* lua);

/// A key that `pairs` can put in order. A string's characters belong to the table.
struct TableKey {
  enum class Kind : std::uint8_t { boolean, integer, fraction, text };

  void push(lua_State* lua) const;

  Kind kind = Kind::boolean;
  /// It holds every integer and every double exactly.
  long double number = 0;
  std::string_view text;
};

/// False and true, then numbers, then strings. Lua's own order differs from process to process.
std::vector<TableKey> sorted_keys(lua_State* lua, int table);
/// Replaces the key at the top of the stack with its value in the table.
void get_entry(lua_State* lua, int table);

}  // namespace throng::script
