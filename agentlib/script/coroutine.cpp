#include "agentlib/script/coroutine.h"

#include <lua.hpp>

#include <algorithm>

namespace throng::script {

bool Coroutine::resume(Sandbox& sandbox, Host& host, Value answer) {
  if (!log_.empty()) log_.back().value = std::move(answer);
  const auto engine = [&](lua_State* stack) { return call_engine(stack, host); };
  // After a restore, this loop replays every earlier slice, so the usage comes out the same.
  while (true) {
    int arguments = 1;
    if (thread_) {
      push_value(thread_->stack(), log_[calls_made_ - 1].value);
    } else {
      thread_ = std::make_unique<Sandbox::Thread>(sandbox, "start", script_);
      const auto push = [&](const Value& value) { push_value(thread_->stack(), value); };
      push(function_);
      push(handles_.size());
      std::ranges::for_each(handles_, push);
      std::ranges::for_each(arguments_, push);
      arguments = lua_gettop(thread_->stack()) - 1;
    }
    const std::size_t logged = log_.size();
    if (thread_->resume(arguments, {usage_, engine})) return true;
    if (log_.size() > logged) return false;
  }
}

bool Coroutine::call_engine(lua_State* stack, Host& host) {
  constexpr int first_argument = 4;
  constexpr std::size_t initial_log_capacity = 4;
  const bool is_new = calls_made_ == log_.size();
  if (is_new) {
    if (log_.size() == limits::engine_calls) {
      throw InputError("one call of a function can make at most {} calls of the engine",
                       limits::engine_calls);
    }
    std::vector<Value> arguments;
    arguments.reserve(std::max(lua_gettop(stack) + 1 - first_argument, 0));
    for (int index = first_argument; index <= lua_gettop(stack); ++index) {
      arguments.push_back(read_value(stack, index));
    }
    std::optional<Value> answer =
        host.answer({static_cast<Call::Kind>(lua_tointeger(stack, 1)), lua_tostring(stack, 2),
                     lua_tostring(stack, 3), arguments, static_cast<std::uint32_t>(calls_made_)});
    if (log_.empty()) log_.reserve(initial_log_capacity);
    log_.push_back({answer ? std::move(*answer) : Value(), !answer});
  }
  const Answer& answer = log_[calls_made_++];
  if (answer.was_awaited) return false;
  if (answer.value.byte_size() > limits::memory - usage_.memory)
    throw InputError("one call of a function can use at most {} MiB of memory",
                     limits::memory >> 20);
  usage_.memory += answer.value.byte_size();
  push_value(stack, answer.value);
  return true;
}

}  // namespace throng::script
