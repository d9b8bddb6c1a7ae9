#include "deploy/launcher/run_endpoint.h"

#include "proto/transport/run_lock.h"

namespace throng::deploy {

RunEndpoint::RunEndpoint(const RunDirectory& directory, const RunSettings& settings)
    : directory_(directory),
      spec_lock_(proto::lock_for_other_machines(directory.path(), directory.files().spec())),
      plain_(settings.listen.empty() || !settings.keys.empty() ? proto::private_endpoint()
                                                               : settings.listen) {
  proto::Announcement::check_is_free(plain_);
  // Otherwise the run's services would connect to the process that has the endpoint.
  if (!settings.listen.empty()) proto::require_free_endpoint(settings.listen);
  if (settings.spec.replay_of().empty()) announcement_.emplace(plain_);
}

RunEndpoint::~RunEndpoint() {
  directory_.remove_cluster_files();
  proto::remove_stale_socket(plain_);
}

}  // namespace throng::deploy
