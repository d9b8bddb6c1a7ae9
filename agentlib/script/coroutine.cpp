#include "agentlib/script/coroutine.h"

#include "agentlib/script/handles.h"
#include "agentlib/script/lua_thread.h"
#include "agentlib/script/lua_values.h"

namespace throng::script {

class Coroutine::Runner final : public EngineLink {
 public:
  Runner(Coroutine& call, const Context& context) : call_(call), context_(context) {}

  std::optional<Value> run() {
    // After a restore, every earlier slice is replayed first, so the budget comes out the same.
    while (true) {
      is_new_slice_ = call_.calls_made_ == call_.log_.size();
      budget_.begin_slice(is_new_slice_ ? context_.account.available_steps()
                                        : limits::steps_per_slice);
      budget_.charge_steps(steps_to_resume);
      if (thread_.resume(call_.calls_made_ == 0 ? push_call() : push_awaited_answer()))
        return result();
      if (is_new_slice_) break;
    }
    hold_memory();
    return std::nullopt;
  }

  /// The steps that have not been paid for in an earlier tick.
  std::uint64_t new_steps() const { return is_new_slice_ ? budget_.slice_steps() : 0; }

  const Value* ask(Call request) override {
    budget_.charge_steps(steps_per_engine_call);
    if (call_.calls_made_ == call_.log_.size()) log_answer_to(request);
    const Answer& answer = call_.log_[call_.calls_made_++];
    if (!answer.was_awaited) {
      charge_kept(answer.value);
      return &answer.value;
    }
    // Only a forged log gets here.
    if (request.kind != Call::Kind::method) throw InputError("only a method can wait");
    ++call_.waits_made_;
    // The engine may keep the arguments while the call waits.
    for (const Value& argument : request.arguments) {
      budget_.charge_memory(argument.byte_size());
    }
    return nullptr;
  }

 private:
  static constexpr std::uint64_t steps_to_resume = 50;
  static constexpr std::uint64_t steps_per_engine_call = 8;
  static constexpr std::size_t folded_bytes_per_step = 8;
  /// A Lua thread, its stack, and the engine's record of the call.
  static constexpr std::size_t empty_call_size = 1536;

  int push_call() {
    budget_.charge_memory(empty_call_size);
    thread_.run_top_level();
    thread_.select_function(call_.function_);
    const auto count = static_cast<int>(call_.handles_.size() + call_.arguments_.size());
    if (lua_checkstack(lua_, count + LUA_MINSTACK) == 0) throw InputError("too many arguments");
    for (const std::string& handle : call_.handles_) {
      push_handle(lua_, handle);
    }
    for (const Value& argument : call_.arguments_) {
      charge_kept(argument);
      push_value(lua_, argument);
    }
    return count;
  }

  int push_awaited_answer() {
    const Value& answer = call_.log_[call_.calls_made_ - 1].value;
    charge_kept(answer);
    push_value(lua_, answer);
    return 1;
  }

  /// Charges for a value that the call keeps, so that it can be replayed.
  void charge_kept(const Value& value) {
    const std::size_t bytes = value.byte_size();
    budget_.charge_memory(bytes);
    budget_.charge_steps(steps_for_bytes(bytes));
  }

  void log_answer_to(Call& request) {
    constexpr std::size_t initial_capacity = 4;
    std::vector<Answer>& log = call_.log_;
    if (log.size() >= limits::engine_calls) {
      throw InputError("one call of a function can make at most {} calls of the engine",
                       limits::engine_calls);
    }
    // The engine folds most strings to look them up by name, which is slower than copying them.
    for (const Value& argument : request.arguments) {
      if (request.kind == Call::Kind::method && argument.text() != nullptr)
        budget_.charge_slice(argument.text()->size() / folded_bytes_per_step);
    }
    request.ordinal = static_cast<std::uint32_t>(log.size());
    const std::optional<Value> answer = context_.host.answer(request);
    if (log.empty()) log.reserve(initial_capacity);
    // Unlike the original, a copy of a table has no spare capacity.
    log.push_back({answer.value_or(Value()), !answer});
    budget_.charge_slice(context_.account.take_engine_steps());
  }

  Value result() {
    if (!context_.has_result || lua_gettop(lua_) == 0) return {};
    try {
      lua_settop(lua_, 1);
      return read_value(lua_, 1);
    } catch (const InputError& error) {
      throw InputError("in what a function returns, {}", error.what());
    }
  }

  void hold_memory() {
    std::size_t& total = context_.sandbox.scripts_[call_.script_].memory_held;
    // The log of any loop that waits grows a little in each round, and so does the call's share.
    constexpr std::size_t bytes_per_wait = 128;
    const std::size_t own =
        context_.own_memory + (context_.own_memory > 0 ? call_.waits_made_ * bytes_per_wait : 0);
    const std::size_t bytes = budget_.memory() - std::min(budget_.memory(), own);
    const bool has_grown = bytes > call_.held_.bytes();
    call_.held_.set(&total, static_cast<std::uint32_t>(bytes));
    if (has_grown && total > max_shared_memory) {
      throw InputError("the waiting calls of one script can hold at most {} MiB of memory",
                       max_shared_memory >> 20);
    }
  }

  Coroutine& call_;
  const Context& context_;
  LuaThread& thread_ = *call_.thread_;
  lua_State* lua_ = thread_.stack();
  Budget& budget_ = thread_.budget();
  bool is_new_slice_ = false;
};

Coroutine::HeldMemory& Coroutine::HeldMemory::operator=(HeldMemory&& other) noexcept {
  std::size_t* total = other.total_;
  const std::uint32_t amount = other.bytes_;
  other.set(nullptr, 0);
  set(total, amount);
  return *this;
}

void Coroutine::HeldMemory::set(std::size_t* total, std::uint32_t amount) {
  if (total_ != nullptr) *total_ -= bytes_;
  total_ = total;
  bytes_ = amount;
  if (total_ != nullptr) *total_ += bytes_;
}

Coroutine::Coroutine() = default;
Coroutine::Coroutine(Coroutine&& other) noexcept = default;
Coroutine& Coroutine::operator=(Coroutine&& other) noexcept = default;
Coroutine::~Coroutine() = default;

Coroutine::Coroutine(ScriptId script, std::string function, std::vector<std::string> handles,
                     std::vector<Value> arguments)
    : script_(script),
      function_(std::move(function)),
      handles_(std::move(handles)),
      arguments_(std::move(arguments)) {}

std::optional<Value> Coroutine::resume(const Context& context, Value answer) {
  if (!log_.empty()) log_.back().value = std::move(answer);
  if (!thread_) thread_ = std::make_unique<LuaThread>(context.sandbox, script_);
  Runner runner(*this, context);
  std::optional<Value> result;
  try {
    result = thread_->run(runner, [&] { return runner.run(); });
  } catch (const ScriptError&) {
    context.account.charge_steps(runner.new_steps());
    release();
    throw;
  }
  context.account.charge_steps(runner.new_steps());
  if (result) release();
  return result;
}

void Coroutine::release() {
  thread_.reset();
  calls_made_ = waits_made_ = 0;
  log_ = std::vector<Answer>();
  held_ = {};
}

void Coroutine::rebind(Sandbox& sandbox, ScriptId script) {
  script_ = script;
  thread_.reset();
  calls_made_ = waits_made_ = 0;
  if (held_.bytes() > 0) held_.set(&sandbox.scripts_[script].memory_held, held_.bytes());
}

}  // namespace throng::script
