#pragma once

#include "controller/audit.h"
#include "controller/journal.h"

namespace throng::controller {

/// Where a cluster can be reached.
struct Endpoints {
  /// With no key.
  std::string plain;
  /// Empty if the cluster has no keys.
  std::string secured;
};

/// Writes a run's files. If they are there already, the run goes on from the last good checkpoint,
/// and whatever came after it is written anew.
class RunLog {
 public:
  RunLog(proto::EventLoop& loop, const Path& directory);

  const proto::RunFiles& files() const { return stored_.files; }
  const proto::RunSpec& spec() const { return stored_.spec; }
  /// As it was when this controller started.
  StoredRun& stored() { return stored_; }
  /// Null unless the run is a replay.
  Audit* audit() { return audit_ ? &*audit_ : nullptr; }

  /// Empty if it is yet to be compiled, or to be compiled again since it was lost.
  std::string read_city();
  /// Throws InputError if the run began in another.
  void write_city(std::string_view packed);

  /// Once set-up has succeeded. Until then, nothing of an earlier attempt is touched.
  void begin_writing();
  /// From then on.
  Journal& journal() { return *journal_; }

  /// What the services made of a grant, by name. `done` counts its ticks too. Returns their events,
  /// in order.
  proto::EventBatch add_results(std::map<std::string, proto::GrantDone>& results, Tick done);
  /// Call for each state that is gathered, before anything else is done with it.
  void add_state(proto::Checkpoint& state);
  bool is_writing_checkpoint() const { return is_writing_checkpoint_; }
  /// The run can go on meanwhile. The checkpoint before it is kept, in case this one is damaged.
  void write_checkpoint(proto::Checkpoint checkpoint, std::function<void()> then);

  void write_cluster(const Endpoints& endpoints,
                     const std::map<std::string, proto::Register>& services) const;
  /// `state` holds the hashes and totals at the end of the run.
  void write_summary(const proto::Checkpoint& state);

 private:
  /// A file that grows, and holds back what it is given until it is opened.
  class Output {
   public:
    void open(const Path& path, FileFormat format, std::uint64_t keep);
    void add(std::string record);
    std::uint64_t size() const { return file_ ? file_->size() : 0; }
    void sync();

   private:
    std::optional<RecordWriter> file_;
    std::vector<std::string> early_;
  };

  void add_fingerprints(const proto::FingerprintEntry& entry);
  void sync_outputs();

  proto::EventLoop& loop_;
  StoredRun stored_;
  std::uint64_t city_hash_ = 0;
  std::optional<Audit> audit_;
  std::optional<Journal> journal_;
  Output events_, recording_, fingerprints_;
  bool is_writing_checkpoint_ = false;
  proto::BackgroundJob checkpoint_job_;
};

}  // namespace throng::controller
