#include "agentlib/script/sandbox.h"

#include <lua.hpp>

#include "base/geometry_3d.h"
#include "base/text.h"

namespace throng::script {
namespace {

constexpr int instructions_per_hook = 1000;
constexpr std::string_view script_chunk = "=script";

/// Splits Lua's `script:12: cause`. The line is empty if the error is not located in the script.
std::pair<std::string, std::string> line_and_cause(std::string_view message) {
  const std::size_t end = message.find(": ");
  const bool is_in_script = message.starts_with("script:");
  if (end == std::string_view::npos || !(is_in_script || message.starts_with("prelude:")))
    return {"", to_valid_utf8(message)};
  const std::size_t start = message.find(':') + 1;
  return {std::string(is_in_script && start <= end ? message.substr(start, end - start) : ""),
          to_valid_utf8(message.substr(end + 2))};
}

/// Finds the script's line in the stack, which a failed coroutine keeps.
std::string line_of_failure(lua_State* stack) {
  constexpr int max_levels = 100;
  lua_Debug frame{};
  for (int level = 0; level < max_levels && lua_getstack(stack, level, &frame) != 0; ++level) {
    lua_getinfo(stack, "Sl", &frame);
    if (frame.source == script_chunk) return std::to_string(frame.currentline);
  }
  return "1";
}

}  // namespace

struct Sandbox::Callbacks {
  static Slice* slice_of(lua_State* lua) {
    void* sandbox = nullptr;
    lua_getallocf(lua, &sandbox);
    return static_cast<Sandbox*>(sandbox)->slice_;
  }

  // Allocations are counted rather than live memory, which depends on when the collector ran.
  // Allocations for short strings and for growing tables and stacks depend on that too, so they are
  // not charged, and the instruction limit bounds them instead.
  static bool charge(ResourceUsage& usage, std::size_t type, std::size_t size) {
    constexpr std::size_t long_string = 80;
    if (size > (type == LUA_TSTRING ? limits::text + long_string : limits::block)) return false;
    if (type != LUA_TTABLE && type != LUA_TFUNCTION && (type != LUA_TSTRING || size <= long_string))
      return true;
    if (size > limits::memory - usage.memory) return false;
    usage.memory += size;
    return true;
  }

  // For a new object, Lua passes the object's type in `old_size`.
  static void* allocate(void* context, void* block, std::size_t old_size, std::size_t size) {
    Sandbox& sandbox = *static_cast<Sandbox*>(context);
    const std::size_t freed = block == nullptr ? 0 : old_size;
    if (size > freed && sandbox.slice_ != nullptr && !sandbox.slice_->is_in_engine &&
        (sandbox.bytes_held_ > limits::total_memory ||
         !charge(sandbox.slice_->usage, old_size - freed, size)))
      return nullptr;
    sandbox.bytes_held_ += size - freed;
    return sandbox.blocks_.resize(block, freed, size);
  }

  // Scripts have no pcall, so they cannot catch these errors.
  static void count_instructions(lua_State* lua, lua_Debug* /*where*/) {
    Slice& slice = *slice_of(lua);
    slice.instructions += instructions_per_hook;
    slice.usage.instructions += instructions_per_hook;
    if (slice.instructions > limits::instructions_per_slice)
      luaL_error(lua, "it has run %d instructions without waiting", limits::instructions_per_slice);
    if (slice.usage.instructions > limits::instructions)
      luaL_error(lua, "one call of a function can run at most %d instructions",
                 limits::instructions);
  }

  enum class Outcome : std::uint8_t { answered, waits, refused };

  static Outcome try_engine(lua_State* lua) {
    Slice& slice = *slice_of(lua);
    slice.is_in_engine = true;
    Outcome outcome = Outcome::refused;
    try {
      outcome = slice.call_engine(lua) ? Outcome::answered : Outcome::waits;
    } catch (const InputError& error) {
      lua_settop(lua, 0);
      lua_pushstring(lua, error.what());
    }
    slice.is_in_engine = false;
    return outcome;
  }

  // Lua yields and raises errors by longjmp, so nothing with a destructor may be alive here.
  static int engine(lua_State* lua) {
    const Outcome outcome = try_engine(lua);
    if (outcome == Outcome::answered) return 1;
    return outcome == Outcome::waits ? lua_yield(lua, 0) : lua_error(lua);
  }

  static int are_plain(lua_State* lua) {
    lua_pushboolean(lua, static_cast<int>(holds_only_small_plain_values(lua)));
    return 1;
  }

  static int sine(lua_State* lua) {
    lua_pushnumber(lua, sine_of_degrees(luaL_checknumber(lua, 1)));
    return 1;
  }
};

Sandbox::Sandbox(const Methods& methods) : lua_(lua_newstate(Callbacks::allocate, this)) {
  for (const auto& [name, open] : {std::pair<const char*, lua_CFunction>{LUA_GNAME, luaopen_base},
                                   {LUA_MATHLIBNAME, luaopen_math},
                                   {LUA_STRLIBNAME, luaopen_string},
                                   {LUA_TABLIBNAME, luaopen_table}}) {
    luaL_requiref(lua_, name, open, 1);
    lua_pop(lua_, 1);
  }
  Value handles = Value::table();
  for (const auto& [handle, names] : methods) {
    handles.set(handle, Value::list({names.begin(), names.end()}));
  }
  static const std::map<std::string_view, std::string_view> files{
#include "lua_prelude.inc"
  };
  const std::string_view text = files.at("prelude.lua");
  const int status = luaL_loadbufferx(lua_, text.data(), text.size(), "=prelude", "t");
  lua_pushcfunction(lua_, Callbacks::engine);
  lua_pushcfunction(lua_, Callbacks::are_plain);
  lua_pushcfunction(lua_, Callbacks::sine);
  push_value(lua_, handles);
  if (status != LUA_OK || lua_pcall(lua_, 4, 1, 0) != LUA_OK)
    throw Failure("the scripts' prelude does not load");
  prelude_ = luaL_ref(lua_, LUA_REGISTRYINDEX);
}

Sandbox::~Sandbox() {
  lua_close(lua_);
}

ScriptId Sandbox::compile(const std::string& file, const std::string& text) {
  const auto load = [&](const std::string& source) {
    // This prefix makes the script take its globals from a table that each call passes in.
    const std::string chunk = "local _ENV = ...; " + source;
    lua_settop(lua_, 0);
    return luaL_loadbufferx(lua_, chunk.data(), chunk.size(), std::string(script_chunk).c_str(),
                            "t") == LUA_OK;
  };
  if (!load(text) && !load(straighten_quotes(text))) {
    const auto [line, cause] = line_and_cause(lua_tostring(lua_, -1));
    throw ScriptError("{}:{}: {}", file, line.empty() ? "1" : line, cause);
  }
  const ScriptId id = scripts_.add({file, luaL_ref(lua_, LUA_REGISTRYINDEX)});
  Thread trial(*this, "outline", id);
  ResourceUsage usage;
  trial.resume(1, {usage, [](lua_State*) -> bool {
                     throw InputError("this can only be done within a function");
                   }});
  const Value globals = trial.result();
  for (const auto& [name, what] : *globals.entries()) {
    if (what.entries() != nullptr) {
      scripts_[id].tables.set(name, what);
    } else {
      scripts_[id].functions.insert(name.to_string());
    }
  }
  return id;
}

Sandbox::Thread::Thread(Sandbox& sandbox, const char* entry, ScriptId script)
    : sandbox_(sandbox), script_(script) {
  if (sandbox.idle_threads_.empty()) {
    stack_ = lua_newthread(sandbox.lua_);
    registry_ref_ = luaL_ref(sandbox.lua_, LUA_REGISTRYINDEX);
  } else {
    std::tie(stack_, registry_ref_) = sandbox.idle_threads_.back();
    sandbox.idle_threads_.pop_back();
  }
  // Setting the hook also resets the instruction count.
  lua_sethook(stack_, Callbacks::count_instructions, LUA_MASKCOUNT, instructions_per_hook);
  lua_rawgeti(stack_, LUA_REGISTRYINDEX, sandbox.prelude_);
  lua_getfield(stack_, -1, entry);
  lua_remove(stack_, -2);
  lua_rawgeti(stack_, LUA_REGISTRYINDEX, sandbox.scripts_[script].chunk);
}

Sandbox::Thread::~Thread() {
  constexpr std::size_t max_idle = 8;
  if (lua_status(stack_) == LUA_OK && sandbox_.idle_threads_.size() < max_idle) {
    lua_settop(stack_, 0);
    sandbox_.idle_threads_.emplace_back(stack_, registry_ref_);
  } else {
    luaL_unref(sandbox_.lua_, LUA_REGISTRYINDEX, registry_ref_);
  }
}

Value Sandbox::Thread::result() const {
  try {
    return lua_gettop(stack_) == 0 ? Value() : read_value(stack_, -1);
  } catch (const InputError& error) {
    throw ScriptError("{}:1: in what a function returns, {}", sandbox_.scripts_[script_].file,
                      error.what());
  }
}

bool Sandbox::Thread::resume(int arguments, Slice slice) {
  Slice* const outer = std::exchange(sandbox_.slice_, &slice);
  int results = 0;
  const int status = lua_resume(stack_, nullptr, arguments, &results);
  sandbox_.slice_ = outer;
  if (status == LUA_OK || status == LUA_YIELD) return status == LUA_OK;

  const std::string& file = sandbox_.scripts_[script_].file;
  if (status == LUA_ERRMEM) {
    throw ScriptError("{}:{}: one call of a function can use at most {} MiB of memory", file,
                      line_of_failure(stack_), limits::memory >> 20);
  }
  constexpr std::size_t max_cause_length = 300;
  const std::string_view message =
      lua_type(stack_, -1) == LUA_TSTRING ? lua_tostring(stack_, -1) : "it raised an error";
  throw ScriptError("{}:{}: {}", file, line_of_failure(stack_),
                    line_and_cause(message.substr(0, max_cause_length)).second);
}

}  // namespace throng::script
