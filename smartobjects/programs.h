#pragma once

#include <sys/types.h>

#include "smartobjects/inventory.h"

namespace throng::smartobjects {

/// The outside programs that rules start. A run's result never depends on them, and none outlives
/// this process.
class Programs {
 public:
  explicit Programs(std::vector<std::string> allowed) : allowed_(std::move(allowed)) {}
  Programs(const Programs&) = delete;
  Programs& operator=(const Programs&) = delete;
  ~Programs();

  /// Throws InputError if it is not allowed, or too many are running.
  void call(const Outbox::ProgramCall& call);

 private:
  std::vector<std::string> allowed_;
  /// By the object that started them, and by name.
  std::multimap<std::pair<ObjectId, std::string>, pid_t> running_;
};

}  // namespace throng::smartobjects
