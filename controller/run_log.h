#pragma once

#include <optional>
#include <span>

#include "base/time.h"
#include "proto/files.pb.h"
#include "proto/run_files.h"

namespace throng::controller {

/// The files that the controller keeps in a run directory, which it holds locked. If they are there
/// already, the run goes on from the last checkpoint, and events after it are written anew.
class RunLog {
 public:
  explicit RunLog(const Path& directory);
  RunLog(const RunLog&) = delete;
  RunLog& operator=(const RunLog&) = delete;
  ~RunLog();

  const proto::RunFiles& files() const { return files_; }
  const proto::RunSpec& spec() const { return spec_; }
  /// What the run goes on from. Without a checkpoint it has no snapshots, and its tick is 0.
  proto::Checkpoint& start() { return start_; }
  /// Every command that was journalled before this controller started.
  const std::vector<proto::Post>& earlier_commands() const { return earlier_commands_; }

  /// Once set-up has succeeded. Until then, nothing of an earlier attempt is touched.
  void begin_writing();

  /// Returns once the disk has it.
  void journal(const proto::Post& command);
  void add_events(std::vector<proto::Event> events);
  void write_checkpoint(proto::Checkpoint checkpoint);
  void write_cluster(const std::string& endpoint,
                     const std::map<std::string, proto::Register>& services) const;
  /// `state` holds the hashes and totals at the end of the run.
  void write_summary(const proto::Checkpoint& state);

 private:
  proto::RunFiles files_;
  File lock_;
  proto::RunSpec spec_;
  proto::Checkpoint start_;
  std::vector<proto::Post> earlier_commands_;
  std::uint64_t journal_size_ = 0;
  std::optional<RecordWriter> journal_;
  std::optional<RecordWriter> events_;
  std::vector<proto::Event> unwritten_events_;
};

}  // namespace throng::controller
