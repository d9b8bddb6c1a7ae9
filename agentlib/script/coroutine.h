#pragma once

#include "agentlib/script/call.h"
#include "agentlib/script/sandbox.h"

namespace throng::script {

/// One call of a script's function, which can wait. Lua cannot save a coroutine, so this keeps the
/// engine's answers instead, and once it has been restored runs the function again against them.
class Coroutine {
 public:
  Coroutine() = default;
  /// A function in a table of the script's is called `table.function`. It gets the handles with
  /// those names, at least one, and then the arguments.
  Coroutine(ScriptId script, std::string function, std::vector<std::string> handles,
            std::vector<Value> arguments = {})
      : script_(script),
        function_(std::move(function)),
        handles_(std::move(handles)),
        arguments_(std::move(arguments)) {}

  /// Starts it, or ends its wait with that answer. Returns whether it has ended. Throws
  /// ScriptError. It must not outlive the sandbox.
  bool resume(Sandbox& sandbox, Host& host, Value answer = {});

  /// To the same script in another sandbox, where it goes on as it would after a restore.
  void move_to(ScriptId script) {
    script_ = script;
    thread_.reset();
    calls_made_ = 0;
    expenses_ = {};
  }

  /// What the function returned, once it has ended. Throws ScriptError if that is not plain data.
  Value result() const { return thread_->result(); }

  static auto fields(auto& self) {
    return std::tie(self.script_, self.function_, self.handles_, self.arguments_, self.log_);
  }

 private:
  struct Answer {
    Value value;
    bool was_awaited = false;

    static auto fields(auto& self) { return std::tie(self.value, self.was_awaited); }
  };

  /// Returns how many values it has put on the stack.
  int begin(Sandbox& sandbox);
  bool call_engine(lua_State* stack, Host& host);

  ScriptId script_;
  std::string function_;
  std::vector<std::string> handles_;
  std::vector<Value> arguments_;
  std::vector<Answer> log_;

  // These follow from the log.
  std::unique_ptr<Sandbox::Thread> thread_;
  std::size_t calls_made_ = 0;
  Expenses expenses_;
};

}  // namespace throng::script
