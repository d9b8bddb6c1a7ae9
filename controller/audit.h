#pragma once

#include <map>

#include "base/record_file.h"
#include "base/time.h"
#include "proto/files.pb.h"

namespace throng::controller {

/// Holds a replay against the fingerprints of the run that it repeats.
class Audit {
 public:
  explicit Audit(const Path& fingerprints);

  /// The first tick from there on, and within a window, at which the run's whole state was hashed.
  Tick next_state_check(Tick from);
  /// Throws Hopeless, with the first tick and the parts that differ.
  void compare(const proto::FingerprintEntry& entry);

 private:
  /// By part. One that is hashed several times in a tick has several.
  using Hashes = std::map<std::string, std::vector<std::uint64_t>>;
  using Timeline = std::map<Tick, Hashes>;

  static void add(const proto::FingerprintEntry& entry, Timeline& timeline);
  /// Empty if none does.
  static std::string parts_that_differ(const Hashes& one, const Hashes& other);
  void read_beyond(Tick tick);

  RecordReader file_;
  Tick read_until_ = 0;
  Timeline expected_, actual_, expected_states_;
  Tick last_equal_state_ = 0;
};

}  // namespace throng::controller
