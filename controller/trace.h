#pragma once

#include <optional>

#include "base/files.h"
#include "base/time.h"

namespace throng::controller {

/// Writes each message that passes from one party to another as a line of JSON.
class Trace {
 public:
  enum class Kind : std::uint8_t { post, request, reply };

  /// Without a path it writes nothing.
  explicit Trace(const std::optional<Path>& path);

  void set_tick(Tick tick) { tick_ = tick; }
  /// An empty name is a client, or the outside.
  void note(Kind kind, const std::string& from, const std::string& to, const std::string& type,
            const std::string& payload);

 private:
  std::optional<File> file_;
  Tick tick_ = 0;
};

}  // namespace throng::controller
