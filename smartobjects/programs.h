#pragma once

#include <sys/types.h>

#include "smartobjects/inventory.h"

namespace throng::smartobjects {

/// Starts and kills the external programs that wiring rules name. A run's result never depends on
/// these programs, and none outlives this process.
class Programs {
 public:
  explicit Programs(std::vector<std::string> allowed) : allowed_(std::move(allowed)) {}
  Programs(const Programs&) = delete;
  Programs& operator=(const Programs&) = delete;
  ~Programs();

  /// Throws InputError if the program is not allowed, or too many programs are running.
  void call(const Outbox::ProgramCall& call);

 private:
  std::vector<std::string> allowed_;
  /// Keyed by the object that started the program, and the program's name.
  std::multimap<std::pair<ObjectId, std::string>, pid_t> running_;
};

}  // namespace throng::smartobjects
