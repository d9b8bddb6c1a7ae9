#include "agentlib/script/tables.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <optional>
#include <tuple>
#include <utility>

namespace throng::script {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64);

// Lua hashes numbers without a seed, so a script could make thousands of them collide, and it
// compares long strings in full. Such keys go into a second table, the *overflow*, where each
// look-up is charged and numbers are hashed as strings. Lua looks there only after a miss.
constexpr lua_Integer max_plain_integer = 8192;

/// A `list` has only had integer keys. A table is `overflowed` once it has an overflow.
enum class Layout : std::uint8_t { list, record, overflowed, globals };

// The addresses of these are keys, which no script can get hold of.
constexpr std::array<char, 4> metatable_keys{};
constexpr char overflow_key = 0;

const void* key_of(Layout layout) {
  return &metatable_keys.at(static_cast<std::size_t>(layout));
}

void set_layout(lua_State* lua, int table, Layout layout) {
  lua_rawgetp(lua, LUA_REGISTRYINDEX, key_of(layout));
  lua_setmetatable(lua, table);
}

TableHistory& history_of(lua_State* lua, int table) {
  CallState& state = CallState::of(lua);
  const void* address = lua_topointer(lua, table);
  if (address == state.globals) return state.history_of_globals;
  if (state.last_table == nullptr || state.last_table->first != address)
    state.last_table = &*state.tables.try_emplace(address).first;
  return state.last_table->second;
}

std::size_t insertions_into(lua_State* lua, int table) {
  const CallState& state = CallState::of(lua);
  const void* address = lua_topointer(lua, table);
  if (address == state.globals) return state.history_of_globals.insertions;
  const auto found = state.tables.find(address);
  return found == state.tables.end() ? 0 : found->second.insertions;
}

/// A new table can have the address of one that has been collected.
void forget_history(lua_State* lua, int table) {
  CallState& state = CallState::of(lua);
  const void* address = lua_topointer(lua, table);
  if (address == state.globals) state.globals = nullptr;
  if (!state.tables.empty() && state.tables.erase(address) > 0) state.last_table = nullptr;
}

std::size_t bytes_requested(lua_State* lua) {
  return CallState::of(lua).pool->bytes_requested();
}

/// Leaves at least `room` unused nodes in a table, by filling it until it doubles.
void make_room(lua_State* lua, int table, std::size_t room) {
  const auto set_filler = [&](std::size_t number, bool is_present) {
    lua_pushlightuserdata(lua, std::bit_cast<void*>(number + 1));
    is_present ? lua_pushboolean(lua, 1) : lua_pushnil(lua);
    lua_rawset(lua, table);
  };
  std::size_t fillers = 0;
  for (bool has_grown = false; fillers <= room || !has_grown; ++fillers) {
    const std::size_t before = bytes_requested(lua);
    set_filler(fillers, true);
    has_grown = bytes_requested(lua) != before;
  }
  while (fillers > 0) {
    set_filler(--fillers, false);
  }
}

// Lua rehashes a table to the least size that fits. So a script that removes one key and adds
// another can have a large table rehashed every time. When that happens depends on the hash seed,
// so it cannot be charged, and is prevented instead.
void insert_raw(lua_State* lua, int table, TableHistory& history) {
  constexpr std::size_t min_room = 16;
  constexpr std::size_t bytes_per_room = 256;
  const std::size_t before = bytes_requested(lua);
  lua_rawset(lua, table);
  ++history.insertions;
  const std::size_t room = (bytes_requested(lua) - before) / bytes_per_room;
  if (room < min_room) return;
  if (history.insertions - history.insertions_at_rehash < room) make_room(lua, table, room);
  history.insertions_at_rehash = history.insertions;
}

/// Returns nothing unless the value is a number that is whole.
std::optional<lua_Integer> whole_number_at(lua_State* lua, int index) {
  int is_whole = 0;
  const lua_Integer number =
      lua_type(lua, index) == LUA_TNUMBER ? lua_tointegerx(lua, index, &is_whole) : 0;
  return is_whole != 0 ? std::optional(number) : std::nullopt;
}

bool is_plain_key(lua_State* lua, int key) {
  if (lua_type(lua, key) == LUA_TSTRING) return lua_rawlen(lua, key) <= max_plain_key_length;
  if (lua_type(lua, key) != LUA_TNUMBER) return true;
  const std::optional<lua_Integer> number = whole_number_at(lua, key);
  return number && *number >= -max_plain_integer && *number <= max_plain_integer;
}

/// A list can grow beyond the plain keys, since consecutive integers do not collide.
bool extends_list(lua_State* lua, int table, int key) {
  const std::optional<lua_Integer> number = whole_number_at(lua, key);
  if (!number || *number < 1) return false;
  const bool has_previous = *number == 1 || lua_rawgeti(lua, table, *number - 1) != LUA_TNIL;
  if (*number > 1) lua_pop(lua, 1);
  return has_previous;
}

/// A number's key in the overflow: its eight bytes, and whether it is an integer.
using EncodedNumber = std::array<char, 9>;

constexpr std::size_t overflow_entry_size =
    sizes::keyed_entry + sizes::text + sizeof(EncodedNumber);

std::uint64_t steps_to_find(lua_State* lua, int key) {
  return 2 + (lua_type(lua, key) == LUA_TSTRING ? steps_for_bytes(lua_rawlen(lua, key)) : 0);
}

void push_overflow_key(lua_State* lua, int key) {
  if (lua_type(lua, key) == LUA_TSTRING) return lua_pushvalue(lua, key);
  const std::optional<lua_Integer> whole = whole_number_at(lua, key);
  const lua_Integer bits = whole ? *whole : std::bit_cast<lua_Integer>(lua_tonumber(lua, key));
  EncodedNumber encoded{};
  std::memcpy(encoded.data(), &bits, sizeof bits);
  encoded.back() = whole ? 1 : 0;
  lua_pushlstring(lua, encoded.data(), encoded.size());
}

TableKey decoded_key(std::string_view encoded) {
  if (encoded.size() != EncodedNumber().size()) return {TableKey::Kind::text, 0, encoded};
  lua_Integer bits = 0;
  std::memcpy(&bits, encoded.data(), sizeof bits);
  if (encoded.back() == 1) return {TableKey::Kind::integer, static_cast<long double>(bits), {}};
  return {TableKey::Kind::fraction, std::bit_cast<double>(bits), {}};
}

/// Pushes the table's overflow, which it creates if need be, and returns its index.
int push_overflow(lua_State* lua, int table) {
  if (lua_rawgetp(lua, table, &overflow_key) == LUA_TNIL) {
    budget_of(lua).charge_memory(sizes::table + sizes::keyed_entry);
    lua_pop(lua, 1);
    lua_newtable(lua);
    forget_history(lua, -1);
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, table, &overflow_key);
    set_layout(lua, table, Layout::overflowed);
  }
  return lua_gettop(lua);
}

void insert_into_overflow(lua_State* lua, int table, int key, int value) {
  const int overflow = push_overflow(lua, table);
  push_overflow_key(lua, key);
  lua_pushvalue(lua, value);
  insert_raw(lua, overflow, history_of(lua, overflow));
  lua_pop(lua, 1);
}

/// Moves the keys that are not plain, apart from those up to `size`, into the overflow.
void move_keys_to_overflow(lua_State* lua, int table, std::size_t size) {
  const int top = lua_gettop(lua);
  lua_Integer count = 0;
  std::uint64_t steps = 0;
  for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) {
    const lua_Integer position = whole_number_at(lua, -2).value_or(0);
    if (is_plain_key(lua, -2) || (position > 0 && std::cmp_less_equal(position, size))) continue;
    // A table must not grow while it is traversed, so the keys wait in a list below the key.
    if (count == 0) {
      lua_newtable(lua);
      lua_insert(lua, top + 1);
    }
    steps += steps_to_find(lua, -2);
    lua_pushvalue(lua, -2);
    lua_rawseti(lua, top + 1, ++count);
  }
  // The keys come in any order, so the charges for them are made first, and in one piece each.
  budget_of(lua).charge_steps(steps);
  budget_of(lua).charge_memory(static_cast<std::size_t>(count) * overflow_entry_size);
  for (; count > 0; --count) {
    lua_rawgeti(lua, top + 1, count);
    lua_pushvalue(lua, -1);
    lua_rawget(lua, table);
    insert_into_overflow(lua, table, top + 2, top + 3);
    lua_pop(lua, 1);
    lua_pushnil(lua);
    lua_rawset(lua, table);
  }
  lua_settop(lua, top);
}

// Metamethods. Lua passes the table, and then the key and the value.

/// Changes or removes an entry of the overflow. Returns false if it has no such entry.
bool replace_in_overflow(lua_State* lua) {
  budget_of(lua).charge_steps(steps_to_find(lua, 2));
  const int overflow = push_overflow(lua, 1);
  push_overflow_key(lua, 2);
  lua_pushvalue(lua, -1);
  const bool is_there = lua_rawget(lua, overflow) != LUA_TNIL;
  if (is_there) {
    lua_copy(lua, 3, -1);
    lua_rawset(lua, overflow);
  }
  lua_settop(lua, 3);
  return is_there;
}

/// The commonest insertion needs the fewest checks. Returns false for any other.
bool append_to_short_list(lua_State* lua) {
  if (lua_isinteger(lua, 2) == 0 || lua_isnil(lua, 3)) return false;
  const lua_Integer position = lua_tointeger(lua, 2);
  if (position < 1 || position > max_plain_integer) return false;
  TableHistory& history = history_of(lua, 1);
  if (std::cmp_greater(position, history.insertions + 1)) return false;
  budget_of(lua).charge_memory(sizes::list_item);
  insert_raw(lua, 1, history);
  return true;
}

template <Layout layout>
int on_new_entry(lua_State* lua) {
  if (append_to_short_list(lua)) return 0;
  const int type = lua_type(lua, 2);
  if (type == LUA_TNIL) throw InputError("table index is nil");
  if (type == LUA_TNUMBER && std::isnan(lua_tonumber(lua, 2)))
    throw InputError("table index is NaN");
  const bool is_plain = is_plain_key(lua, 2);
  if (layout == Layout::globals && !is_plain) throw InputError("that cannot be a variable's name");
  if (layout == Layout::overflowed && !is_plain && replace_in_overflow(lua)) return 0;
  if (lua_isnil(lua, 3)) return 0;
  const bool is_item = extends_list(lua, 1, 2);
  if (!is_plain && !is_item) {
    budget_of(lua).charge_steps(steps_to_find(lua, 2));
    budget_of(lua).charge_memory(overflow_entry_size);
    insert_into_overflow(lua, 1, 2, 3);
    return 0;
  }
  budget_of(lua).charge_memory(is_item ? sizes::list_item : sizes::keyed_entry);
  if (layout == Layout::list && type != LUA_TNUMBER) set_layout(lua, 1, Layout::record);
  insert_raw(lua, 1, history_of(lua, 1));
  return 0;
}

int on_missing_entry(lua_State* lua) {
  get_entry(lua, 1);
  return 1;
}

// If a list has holes, Lua's `#` depends on when the table was rehashed. Once the table has keys
// other than integers, that depends on the hash seed. This search depends only on the script.
int on_length(lua_State* lua) {
  constexpr lua_Integer max_length = lua_Integer{1} << 40;
  std::uint64_t probes = 0;
  const auto has = [&](lua_Integer position) {
    if (position == 0) return true;
    ++probes;
    lua_pushinteger(lua, position);
    get_entry(lua, 1);
    const bool is_present = !lua_isnil(lua, -1);
    lua_pop(lua, 1);
    return is_present;
  };
  lua_Integer& low = history_of(lua, 1).last_length;
  lua_Integer high = low + 1;
  for (lua_Integer stride = 1; !has(low); stride *= 2) {
    high = std::exchange(low, std::max<lua_Integer>(low - stride, 0));
  }
  for (lua_Integer stride = 1; high < max_length && has(high); stride *= 2) {
    low = std::exchange(high, high + stride);
  }
  while (high - low > 1) {
    const lua_Integer middle = low + (high - low) / 2;
    (has(middle) ? low : high) = middle;
  }
  budget_of(lua).charge_steps(probes / 4);
  lua_pushinteger(lua, low);
  return 1;
}

/// Adds the keys in Lua's order. Returns false if one of them cannot be put in order.
bool collect_keys(lua_State* lua, int table, bool is_overflow, std::vector<TableKey>& keys) {
  // The traversal also passes the nodes of entries that have been removed.
  constexpr std::size_t nodes_per_step = 16;
  budget_of(lua).charge_steps(insertions_into(lua, table) / nodes_per_step);
  bool can_be_ordered = true;
  for (lua_pushnil(lua); lua_next(lua, table) != 0; lua_pop(lua, 1)) {
    using enum TableKey::Kind;
    switch (lua_type(lua, -2)) {
      case LUA_TBOOLEAN:
        keys.push_back({boolean, static_cast<long double>(lua_toboolean(lua, -2)), {}});
        break;
      case LUA_TNUMBER:
        keys.push_back({integer, static_cast<long double>(lua_tointeger(lua, -2)), {}});
        break;
      case LUA_TSTRING:
        keys.push_back(is_overflow ? decoded_key(text_at(lua, -2))
                                   : TableKey{text, 0, text_at(lua, -2)});
        break;
      case LUA_TLIGHTUSERDATA: break;
      default: can_be_ordered = false;
    }
  }
  return can_be_ordered;
}

template <Layout layout>
void create_metatable(lua_State* lua) {
  lua_newtable(lua);
  set_function(lua, "__newindex", bound<on_new_entry<layout>>);
  if (layout != Layout::list) set_function(lua, "__len", bound<on_length>);
  if (layout == Layout::overflowed) set_function(lua, "__index", bound<on_missing_entry>);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, key_of(layout));
}

}  // namespace

void open_tables(lua_State* lua) {
  create_metatable<Layout::list>(lua);
  create_metatable<Layout::record>(lua);
  create_metatable<Layout::overflowed>(lua);
  create_metatable<Layout::globals>(lua);
}

void set_library(lua_State* lua) {
  lua_rawgetp(lua, LUA_REGISTRYINDEX, key_of(Layout::globals));
  lua_insert(lua, -2);
  lua_setfield(lua, -2, "__index");
  lua_pop(lua, 1);
}

void push_globals(lua_State* lua, int expected_size) {
  lua_createtable(lua, 0, expected_size);
  set_layout(lua, lua_gettop(lua), Layout::globals);
  CallState::of(lua).globals = lua_topointer(lua, -1);
}

void adopt_table(lua_State* lua, std::size_t size, TableKeys keys) {
  // A smaller table takes no time to traverse, and needs no history yet.
  constexpr std::size_t min_recorded_size = 32;
  const int table = lua_gettop(lua);
  const bool is_list = keys == TableKeys::positions;
  budget_of(lua).charge_memory(sizes::table +
                               size * (is_list ? sizes::list_item : sizes::keyed_entry));
  forget_history(lua, table);
  if (size >= min_recorded_size) history_of(lua, table).insertions = size;
  set_layout(lua, table, is_list ? Layout::list : Layout::record);
  if (keys == TableKeys::any) move_keys_to_overflow(lua, table, size);
}

void TableKey::push(lua_State* lua) const {
  switch (kind) {
    case Kind::boolean: return lua_pushboolean(lua, static_cast<int>(number));
    case Kind::integer: return lua_pushinteger(lua, static_cast<lua_Integer>(number));
    case Kind::fraction: return lua_pushnumber(lua, static_cast<lua_Number>(number));
    case Kind::text: lua_pushlstring(lua, text.data(), text.size());
  }
}

std::vector<TableKey> sorted_keys(lua_State* lua, int table) {
  constexpr std::uint64_t steps_per_key = 4;
  std::vector<TableKey> keys;
  if (!collect_keys(lua, table, false, keys))
    throw InputError("keys must be numbers, texts, true or false");
  if (lua_rawgetp(lua, table, &overflow_key) != LUA_TNIL)
    collect_keys(lua, lua_gettop(lua), true, keys);
  lua_pop(lua, 1);
  std::uint64_t steps = 0;
  for (const TableKey& key : keys) {
    steps += steps_per_key + steps_for_bytes(key.text.size());
  }
  budget_of(lua).charge_steps(steps);
  std::ranges::sort(keys, {}, [](const TableKey& key) {
    using enum TableKey::Kind;
    return std::tuple(key.kind == fraction ? integer : key.kind, key.number, key.text);
  });
  return keys;
}

void get_entry(lua_State* lua, int table) {
  const int key = lua_gettop(lua);
  lua_pushvalue(lua, key);
  if (lua_rawget(lua, table) == LUA_TNIL && !is_plain_key(lua, key)) {
    if (lua_rawgetp(lua, table, &overflow_key) != LUA_TNIL) {
      budget_of(lua).charge_steps(steps_to_find(lua, key));
      push_overflow_key(lua, key);
      lua_rawget(lua, -2);
    }
  }
  lua_copy(lua, -1, key);
  lua_settop(lua, key);
}

}  // namespace throng::script
