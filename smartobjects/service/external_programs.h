#pragma once

#include <sys/types.h>

#include "smartobjects/runtime/object_store.h"
#include "smartobjects/service/output_relay.h"

namespace throng::smartobjects {

/// Starts and kills the external programs that wiring rules name. A run's result never depends on
/// these programs, and none outlives this process.
class ExternalPrograms {
 public:
  explicit ExternalPrograms(std::vector<std::string> allowed) : allowed_(std::move(allowed)) {}
  ExternalPrograms(const ExternalPrograms&) = delete;
  ExternalPrograms& operator=(const ExternalPrograms&) = delete;
  ~ExternalPrograms();

  /// Throws InputError if the program is not allowed, or too many programs are running.
  void call(const Outbox::ProgramCall& call);
  /// Call once in each tick. Kills the programs that have written more than their allowance, and
  /// returns their names.
  std::vector<std::string> limit_output();

 private:
  std::vector<std::string> allowed_;
  /// By the program's name, so that starting it again gains nothing.
  std::map<std::string, std::shared_ptr<OutputAllowance>> output_allowances_;
  /// Keyed by the object that started the program, and the program's name.
  std::multimap<std::pair<ObjectId, std::string>, pid_t> running_;
};

}  // namespace throng::smartobjects
