#pragma once

#include "rbbs/service/command_validator.h"

namespace throng::rbbs {

/// Reloads rule files when they are saved. A reload goes through the journal like any command.
class RuleFileWatcher {
 public:
  RuleFileWatcher(proto::EventLoop& loop, proto::Service& service, CommandValidator& validator);

  /// Loads the files whose text differs from the text in force. Throws InputError.
  void reload(const Request& request);

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uint64_t>;

  struct FileState {
    Stamp loaded;
    Stamp seen;
  };

  /// Returns the files that were loaded from this machine, with the text that is in force.
  std::vector<proto::RuleFile> files_on_disk() const;
  void poll_files();
  void load_sequentially(std::vector<proto::RuleFile> files, const std::string& done,
                         const Request& request);

  proto::Service& service_;
  CommandValidator& validator_;
  /// Keyed by path.
  std::map<std::string, FileState> file_states_;
  proto::EventLoop::Subscription poll_timer_;
};

}  // namespace throng::rbbs
