// Converts the records of a run's files from 0.1, which wrote version 1 of each format. All
// functions throw InputError.
#pragma once

#include "base/files.h"
#include "proto/files.pb.h"

namespace throng::migration {

/// Refuses a lost or damaged city. Today's compiler cannot make the one that 0.1's run began in.
void require_city_of_0_1(const Path& city_file);

void upgrade_from_0_1(proto::RunSpec& spec);
void upgrade_from_0_1(proto::JournalEntry& entry);
/// `spec` must already be converted.
void upgrade_from_0_1(proto::Checkpoint& checkpoint, const proto::RunSpec& spec,
                      const Path& city_file);

}  // namespace throng::migration
