#pragma once

#include <fmt/format.h>

#include "agentlib/script/coroutine.h"

namespace throng::tests {

/// Runs a script's function `run` without a simulation. `self` has `wait`, `print` and variables.
class LoneScript final : private script::Host {
 public:
  /// `body` starts on line 2.
  explicit LoneScript(const std::string& body)
      : id_(sandbox.compile("lone.lua", fmt::format("function run(self)\n{}\nend", body))) {}

  script::Coroutine start() const { return {id_, "run", {"self"}}; }

  /// Runs one slice, in a tick of its own.
  std::optional<script::Value> resume(script::Coroutine& call, script::Value given = {}) {
    script::Account account(&own_, shared_, tick++);
    return call.resume({.sandbox = sandbox, .host = *this, .account = account, .has_result = true},
                       std::move(given));
  }

  /// Returns the function's result as text, or its error.
  std::string finish(const script::Value& given = {}) {
    script::Coroutine call = start();
    try {
      while (true) {
        if (const auto result = resume(call, given)) return result->to_string();
      }
    } catch (const script::ScriptError& error) {
      return error.what();
    }
  }

  script::Sandbox sandbox{{{"self", {"wait", "print"}}}};
  script::Value variables = script::Value::table();
  /// The kind and name of each call of the engine, as in `1x` for reading `self.x`.
  std::vector<std::string> calls;
  bool logs_calls = false;
  Tick tick = 0;

 private:
  std::optional<script::Value> answer(const script::Call& call) override {
    using enum script::Call::Kind;
    if (logs_calls) calls.push_back(fmt::format("{}{}", static_cast<int>(call.kind), call.name));
    if (call.kind == random) return 0.5;
    if (call.kind == method && call.name == "wait") return std::nullopt;
    if (call.kind == method) return script::Value();
    const script::Value* known = variables.find(call.name);
    const script::Value whole = known != nullptr ? *known : script::Value();
    if (call.kind != set) return call.read_from(whole);
    variables.set(call.name, call.written_into(whole));
    return script::Value();
  }

  script::ScriptId id_;
  script::Allowances own_;
  script::Allowances shared_;
};

}  // namespace throng::tests
