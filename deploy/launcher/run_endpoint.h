#pragma once

#include "deploy/launcher/run_directory.h"
#include "proto/transport/discovery.h"

namespace throng::deploy {

/// Lets clients find a run, across any restarts of its controller.
class RunEndpoint {
 public:
  /// Throws InputError if the endpoint is in use.
  RunEndpoint(const RunDirectory& directory, const RunSettings& settings);
  ~RunEndpoint();

  /// Returns the endpoint for connections without a key.
  const std::string& plain() const { return plain_; }

 private:
  const RunDirectory& directory_;
  File spec_lock_;
  std::string plain_;
  std::optional<proto::Announcement> announcement_;
};

}  // namespace throng::deploy
