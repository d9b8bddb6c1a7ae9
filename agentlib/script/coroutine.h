#pragma once

#include <memory>
#include <optional>

#include "agentlib/script/allowance.h"
#include "agentlib/script/call.h"
#include "agentlib/script/sandbox.h"

namespace throng::script {

class LuaThread;

/// One call of a script function, which can be suspended. Lua cannot serialise a coroutine, so this
/// class logs the engine's answers, and after a restore replays the function against the log.
class Coroutine {
 public:
  /// All waiting calls of one script can hold this much, beyond their own shares.
  static constexpr std::size_t max_shared_memory = std::size_t{128} << 20;
  /// The own share of a call of which each object or person has only a few.
  static constexpr std::size_t usual_own_memory = 32 << 10;

  /// What a call runs in. It is the same for every slice of the call.
  struct Context {
    Sandbox& sandbox;
    Host& host;
    Account& account;
    std::size_t own_memory = usual_own_memory;
    /// Whether the function's result is wanted. It must then be plain data.
    bool has_result = false;
  };

  Coroutine();
  /// A function inside a script's table is named `table.function`. It receives the named handles,
  /// followed by the arguments.
  Coroutine(ScriptId script, std::string function, std::vector<std::string> handles,
            std::vector<Value> arguments = {});
  Coroutine(Coroutine&& other) noexcept;
  Coroutine& operator=(Coroutine&& other) noexcept;
  ~Coroutine();

  /// Starts the coroutine, or resumes it with `answer`. Returns its result, or nothing if it waits.
  /// Throws ScriptError. Once it has ended or failed it holds no memory, and must not be resumed.
  /// It must not outlive the sandbox.
  std::optional<Value> resume(const Context& context, Value answer = {});

  /// Call this after a restore, or to move to the same script in another sandbox.
  void rebind(Sandbox& sandbox, ScriptId script);
  ScriptId script() const { return script_; }

  THRONG_FIELDS(script_, function_, handles_, arguments_, log_, held_);

 private:
  struct Answer {
    Value value;
    bool was_awaited = false;

    THRONG_FIELDS(value, was_awaited);
  };

  /// This call's part of the memory that its script's calls hold. It is stored, because a restored
  /// call is replayed only when it is resumed.
  class HeldMemory {
   public:
    HeldMemory() = default;
    HeldMemory(HeldMemory&& other) noexcept { *this = std::move(other); }
    HeldMemory& operator=(HeldMemory&& other) noexcept;
    ~HeldMemory() { set(nullptr, 0); }

    std::uint32_t bytes() const { return bytes_; }
    void set(std::size_t* total, std::uint32_t amount);

    THRONG_STORED_AS(bytes_);

   private:
    std::size_t* total_ = nullptr;
    std::uint32_t bytes_ = 0;
  };

  /// Runs the slices of one `resume`.
  class Runner;

  void release();

  ScriptId script_;
  std::string function_;
  std::vector<std::string> handles_;
  std::vector<Value> arguments_;
  std::vector<Answer> log_;
  HeldMemory held_;

  // These members are rebuilt by replaying the log.
  std::unique_ptr<LuaThread> thread_;
  std::uint32_t calls_made_ = 0;
  std::uint32_t waits_made_ = 0;
};

}  // namespace throng::script
