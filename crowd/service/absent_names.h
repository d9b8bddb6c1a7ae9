#pragma once

#include "crowd/crowds.h"
#include "proto/watching.pb.h"

namespace throng::crowd {

/// Returns those of the names to which nobody in the world answers.
proto::Absent find_absent(const proto::FindAbsent& question, const Crowds& crowds);

}  // namespace throng::crowd
