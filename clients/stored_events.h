// Reading a run directory from outside.
#pragma once

#include "proto/files.pb.h"
#include "proto/message.h"
#include "proto/run_files.h"

namespace throng::clients {

/// Throws InputError if it is no run directory.
inline proto::RunSpec read_spec(const proto::RunFiles& files) {
  if (!std::filesystem::exists(files.spec()))
    throw InputError("{}: is not a run directory", files.directory.string());
  return proto::parse<proto::RunSpec>(read_sole_record(files.spec(), spec_format));
}

/// In order of time.
inline void for_each_event(const proto::RunFiles& files,
                           const std::function<void(const proto::Event&)>& visit) {
  RecordReader reader(files.events(), events_format);
  while (const auto record = reader.next()) {
    const auto batch = proto::parse<proto::EventBatch>(*record);
    std::ranges::for_each(batch.events(), visit);
  }
}

}  // namespace throng::clients
