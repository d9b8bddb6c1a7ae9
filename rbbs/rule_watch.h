#pragma once

#include "rbbs/gatekeeper.h"

namespace throng::rbbs {

/// Reloads rule files when they are saved. A reload goes through the journal like any command.
class RuleWatch {
 public:
  RuleWatch(proto::EventLoop& loop, proto::Service& service, Gatekeeper& gatekeeper);

  /// Loads the files whose text differs from the text in force. Throws InputError.
  void reload(const Request& request);

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uint64_t>;

  struct Sighting {
    Stamp loaded;
    Stamp seen;
  };

  /// Returns the files that were loaded from this machine, with the text that is in force.
  std::vector<proto::RuleFile> files_on_disk() const;
  void look();
  void load_in_turn(std::vector<proto::RuleFile> files, const std::string& done,
                    const Request& request);

  proto::Service& service_;
  Gatekeeper& gatekeeper_;
  /// Keyed by path.
  std::map<std::string, Sighting> sightings_;
  proto::EventLoop::Subscription looking_;
};

}  // namespace throng::rbbs
