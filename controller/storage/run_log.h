#pragma once

#include "controller/storage/journal.h"
#include "controller/storage/replay_verifier.h"

namespace throng::controller {

/// Where a cluster can be reached.
struct Endpoints {
  /// The endpoint for connections without a key.
  std::string plain;
  /// The endpoint for connections with a key; empty if the cluster has no keys.
  std::string secured;
};

/// Writes a run's files. If they already exist, the run resumes from the last good checkpoint, and
/// all later output is written again. A run that is staged replaces the earlier one once it is set
/// up.
class RunLog {
 public:
  /// `remove_report` is called when the run's earlier results become outdated.
  RunLog(proto::EventLoop& loop, const Path& directory, std::function<void()> remove_report);

  const Path& directory() const { return directory_.path(); }
  /// Until `begin_writing`, these may be in a folder inside the directory.
  const proto::RunFiles& files() const { return stored_.files; }
  const proto::RunSpec& spec() const { return stored_.spec; }
  /// Returns the run as it was stored when this controller started.
  StoredRun& stored() { return stored_; }
  /// Returns null unless the run is a replay.
  ReplayVerifier* verifier() { return verifier_ ? &*verifier_ : nullptr; }

  /// Returns an empty string if the city must be compiled, because it is new or its file is lost.
  std::string read_city();
  /// Throws InputError if the run began with a different city.
  void write_city(std::string_view packed);

  /// Call this once set-up has succeeded. Until then, the output of an earlier attempt is kept.
  void begin_writing();
  /// The journal is valid only after `begin_writing`.
  Journal& journal() { return *journal_; }

  /// Writes the services' results for a grant. `done` is the tick count after the grant. Returns
  /// the services' events in order of tick.
  proto::EventBatch add_results(std::map<std::string, proto::GrantDone>& results, Tick done);
  /// Call this for each gathered state, before using the state in any other way.
  void add_state(proto::Checkpoint& state);
  bool is_writing_checkpoint() const { return is_writing_checkpoint_; }
  /// Writes in the background. The previous checkpoint is kept, in case the new one is damaged.
  void write_checkpoint(proto::Checkpoint checkpoint, std::function<void()> then);

  /// Tells services where to join, long before the cluster accepts commands.
  void write_cluster_address(const Endpoints& endpoints) const;
  void write_cluster(const Endpoints& endpoints,
                     const std::map<std::string, proto::Register>& services) const;
  /// `state` holds the hashes and totals at the end of the run.
  void write_summary(const proto::Checkpoint& state);

 private:
  /// An append-only file that buffers its records until it is opened.
  struct Output {
    std::optional<RecordWriter> file;
    std::vector<std::string> buffered;

    void open(const Path& path, FileFormat format, std::uint64_t keep);
    void add(std::string record) {
      file ? file->append(record) : buffered.push_back(std::move(record));
    }
    std::uint64_t size() const { return file ? file->size() : 0; }
  };

  void add_fingerprints(const proto::FingerprintEntry& entry);
  void sync_outputs();

  proto::EventLoop& loop_;
  PinnedPath directory_;
  std::function<void()> remove_report_;
  StoredRun stored_;
  std::uint64_t city_hash_ = 0;
  std::optional<ReplayVerifier> verifier_;
  std::optional<Journal> journal_;
  Output events_, recording_, fingerprints_;
  bool is_writing_checkpoint_ = false;
  proto::BackgroundJob checkpoint_job_;
};

}  // namespace throng::controller
