#pragma once

#include "rbbs/gatekeeper.h"

namespace throng::rbbs {

/// Has rule files loaded again when they are saved. They go through the journal like any command.
class RuleWatch {
 public:
  RuleWatch(proto::EventLoop& loop, proto::Service& service, Gatekeeper& gatekeeper);

  /// Loads those that differ from what is in force. Throws InputError.
  void reload(const Request& request);

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uint64_t>;

  struct Sighting {
    Stamp loaded;
    Stamp seen;
  };

  /// With the text that is in force.
  std::vector<proto::RuleFile> files_on_disk() const;
  void look();
  void load_in_turn(std::vector<proto::RuleFile> files, const std::string& done,
                    const Request& request);

  proto::Service& service_;
  Gatekeeper& gatekeeper_;
  /// By path.
  std::map<std::string, Sighting> sightings_;
  proto::EventLoop::Subscription looking_;
};

}  // namespace throng::rbbs
