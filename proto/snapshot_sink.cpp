#include "proto/snapshot_sink.h"

#include "proto/service.h"

namespace throng::proto {

void SnapshotSink::begin_part(std::string_view name) {
  end_part();
  part_name_ = name;
  part_ = Hasher();
}

void SnapshotSink::begin_notes() {
  is_in_the_notes_ = true;
}

void SnapshotSink::add(std::string_view bytes) {
  if (keeps_state_) *snapshot_.mutable_state() += compress(bytes);
  if (is_in_the_notes_) return;
  whole_.add(bytes);
  part_.add(bytes);
}

void SnapshotSink::finish() {
  end_part();
  snapshot_.set_state_hash(whole_.hash());
  if (keeps_state_ && snapshot_.state().empty()) snapshot_.set_state(compress(""));
}

void SnapshotSink::end_part() {
  if (!part_name_.empty())
    add_fingerprint(*snapshot_.mutable_fingerprints(), part_name_, tick_, part_.hash());
}

}  // namespace throng::proto
