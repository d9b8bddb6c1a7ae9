#pragma once

#include <map>

#include "base/record_file.h"
#include "base/time.h"
#include "proto/files.pb.h"

namespace throng::controller {

/// Compares a replay with the fingerprints of the original run.
class ReplayVerifier {
 public:
  /// Another version encodes state and posts differently, so then only what users can observe is
  /// compared: people, objects and events.
  ReplayVerifier(const Path& fingerprints, bool is_of_other_version);

  /// Returns the next tick with a hash of the whole state, reading one window ahead of `from`.
  Tick next_state_check(Tick from);
  /// Throws FatalError, naming the first tick and the parts that differ.
  void compare(const proto::FingerprintEntry& entry);

 private:
  /// Hashes by part. A part that is hashed several times in a tick has several hashes.
  using Hashes = std::map<std::string, std::vector<std::uint64_t>>;
  using Timeline = std::map<Tick, Hashes>;

  void add(const proto::FingerprintEntry& entry, Timeline& timeline) const;
  /// Returns an empty string if all parts match.
  static std::string parts_that_differ(const Hashes& one, const Hashes& other);
  void read_beyond(Tick tick);

  RecordReader file_;
  bool is_of_other_version_;
  Tick read_until_ = 0;
  Timeline expected_, actual_, expected_states_;
  Tick last_equal_state_ = 0;
};

}  // namespace throng::controller
