#pragma once

#include "agentlib/mind/library/library.h"
#include "proto/revisions.pb.h"
#include "proto/run.pb.h"

namespace throng::crowd {

struct CrowdContext;

/// A RunSpec contains all the run's mind files, including the stock ones.
std::vector<mind::SourceFile> mind_files_in(const proto::RunSpec& run);

/// Throws InputError if the edited files are faulty, or lack a blueprint that is in use.
void check_revision(const proto::ReviseMinds& revision, const proto::RunSpec& run,
                    const CrowdContext& context);
/// Reloads the edited files. An invalid revision changes nothing, and is reported as refused.
void revise_minds(const proto::ReviseMinds& revision, const proto::RunSpec& run,
                  CrowdContext& context);

}  // namespace throng::crowd
