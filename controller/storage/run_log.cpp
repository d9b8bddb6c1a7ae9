#include "controller/storage/run_log.h"

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <iostream>

#include "base/bytes.h"
#include "controller/storage/run_versions.h"
#include "migration/city.h"
#include "proto/service/service.h"
#include "proto/storage/run_replacement.h"

namespace throng::controller {
namespace {

std::uint64_t hash_of(const proto::Post& post) {
  return hash_bytes(to_bytes(std::tie(post.type(), post.payload())));
}

std::uint64_t hash_of(const proto::Event& event) {
  return hash_bytes(event.SerializeAsString());
}

std::uint64_t hash_of(const proto::Checkpoint& state) {
  ArchiveWriter parts;
  parts.write(state.tick());
  for (const proto::Snapshot& snapshot : state.snapshots()) {
    parts.write(std::tuple{snapshot.service(), snapshot.state_hash()});
  }
  for (const proto::Post& post : state.mail()) {
    parts.write(std::tuple{post.sender(), post.tick(), hash_of(post)});
  }
  return hash_bytes(parts.take());
}

void add_parts(const std::string& service, const auto& parts, proto::FingerprintEntry& entry) {
  for (const proto::Fingerprints& part : parts) {
    (*entry.add_parts() = part).set_part(fmt::format("{}: {}", service, part.part()));
  }
}

/// Adds one hash for each tick that has any items. The items must be in order of tick.
void add_by_tick(const std::string& part, const auto& items, proto::FingerprintEntry& entry) {
  std::map<Tick, std::uint64_t> hashes;
  for (const auto& item : items) {
    std::uint64_t& hash = hashes[item.tick()];
    hash = hash_bytes(to_bytes(std::pair{hash, hash_of(item)}));
  }
  for (const auto& [tick, hash] : hashes) {
    proto::add_fingerprint(*entry.mutable_parts(), part, tick, hash);
  }
}

nlohmann::ordered_json json_of(const Endpoints& endpoints) {
  nlohmann::ordered_json json{{"endpoint", endpoints.plain}};
  if (!endpoints.secured.empty()) json["secured_endpoint"] = endpoints.secured;
  return json;
}

}  // namespace

void RunLog::Output::open(const Path& path, FileFormat format, std::uint64_t keep) {
  file.emplace(path, format, keep);
  for (const std::string& record : std::exchange(buffered, {})) {
    file->append(record);
  }
}

RunLog::RunLog(proto::EventLoop& loop, const Path& directory, std::function<void()> remove_report)
    : loop_(loop),
      directory_(std::filesystem::absolute(directory)),
      remove_report_(std::move(remove_report)),
      stored_(proto::current_files(directory).directory),
      checkpoint_job_(loop) {
  require_no_rewrite(stored_, spec().duration());
  stored_.quarantine_damaged_files();
  if (!spec().replay_of().empty())
    verifier_.emplace(spec().replay_of(), spec().replays_other_version());
}

std::string RunLog::read_city() {
  const std::optional<std::uint64_t> expected = stored_.city_hash();
  if (!expected && !std::filesystem::exists(files().city())) return "";
  try {
    StoredRecord record = read_single_record(files().city(), city_format);
    city_hash_ = hash_bytes(record.bytes);
    if (expected.value_or(city_hash_) != city_hash_)
      throw InputError("{}: is the city of another run", files().city().string());
    return migration::upgrade_city(std::move(record));
  } catch (const InputError& error) {
    std::cerr << fmt::format("throng: {}; compiling the city again\n", error.what());
    return "";
  }
}

void RunLog::write_city(std::string_view packed) {
  city_hash_ = hash_bytes(packed);
  if (stored_.city_hash().value_or(city_hash_) != city_hash_) {
    throw InputError("{}: is lost, and the run's input no longer gives the city that it began in",
                     files().city().string());
  }
  require_in_place(directory_);
  write_single_record(files().city(), city_format, packed);
}

void RunLog::begin_writing() {
  require_in_place(directory_);
  proto::accept_staged_run(directory());
  stored_.files = {directory()};
  note_version(stored_);
  if (!stored_.city_hash()) {
    proto::JournalEntry first;
    first.set_city_hash(city_hash_);
    stored_.append(first);
  }
  // The fingerprints that show how far the run had got are about to be truncated.
  proto::JournalEntry progress_entry;
  progress_entry.set_tick(stored_.reached);
  if (stored_.journal_end.tick() < progress_entry.tick()) stored_.append(progress_entry);
  journal_.emplace(loop_, stored_);

  remove_report_();
  for (const Path& outdated : {files().summary(), files().measures()}) {
    std::filesystem::remove(outdated);
  }
  const proto::Checkpoint& start = stored_.checkpoint;
  events_.open(files().events(), events_format, start.events_size());
  fingerprints_.open(files().fingerprints(), fingerprints_format, start.fingerprints_size());
  if (spec().record() > 0)
    recording_.open(files().recording(), recording_format, start.recording_size());
  File(files().directory, O_RDONLY).sync();
}

proto::EventBatch RunLog::add_results(std::map<std::string, proto::GrantDone>& results, Tick done) {
  proto::FingerprintEntry fingerprints;
  fingerprints.set_tick(done);
  proto::EventBatch batch;
  for (auto& [service, result] : results) {
    add_parts(service, result.fingerprints(), fingerprints);
    add_by_tick(service + ": its posts", result.mail(), fingerprints);
    add_by_tick(service + ": its events", result.events(), fingerprints);
    std::ranges::move(*result.mutable_events(), RepeatedFieldBackInserter(batch.mutable_events()));
    if (service != proto::crowd_service) continue;
    for (std::string& record : *result.mutable_recording()) {
      recording_.add(std::move(record));
    }
  }
  auto& events = *batch.mutable_events();
  std::stable_sort(events.pointer_begin(), events.pointer_end(),
                   [](const auto* a, const auto* b) { return a->tick() < b->tick(); });
  if (!events.empty()) events_.add(batch.SerializeAsString());
  add_fingerprints(fingerprints);
  return batch;
}

void RunLog::add_state(proto::Checkpoint& state) {
  proto::FingerprintEntry fingerprints;
  fingerprints.set_tick(state.tick());
  fingerprints.set_is_of_whole_state(true);
  for (proto::Snapshot& snapshot : *state.mutable_snapshots()) {
    add_parts(snapshot.service(), snapshot.fingerprints(), fingerprints);
    for (std::string& record : *snapshot.mutable_recording()) {
      if (snapshot.service() == proto::crowd_service) recording_.add(std::move(record));
    }
    snapshot.clear_recording();
  }
  add_fingerprints(fingerprints);
}

void RunLog::add_fingerprints(const proto::FingerprintEntry& entry) {
  if (verifier_) verifier_->compare(entry);
  fingerprints_.add(entry.SerializeAsString());
}

void RunLog::sync_outputs() {
  for (Output* output : {&events_, &recording_, &fingerprints_}) {
    if (output->file) output->file->sync();
  }
}

void RunLog::write_checkpoint(proto::Checkpoint checkpoint, std::function<void()> then) {
  checkpoint.set_events_size(events_.size());
  checkpoint.set_recording_size(recording_.size());
  checkpoint.set_fingerprints_size(fingerprints_.size());
  checkpoint.set_trace_size(size_or_zero(files().trace()));
  checkpoint.set_journal_entries(journal_->size());
  checkpoint.set_run_id(spec().id());
  is_writing_checkpoint_ = true;
  stored_.checkpoint_file.clear();
  const auto write = [this, state = std::make_shared<proto::Checkpoint>(std::move(checkpoint))] {
    sync_outputs();
    require_in_place(directory_);
    std::error_code ignored;
    std::filesystem::rename(files().checkpoint(), files().previous_checkpoint(), ignored);
    write_single_record(files().checkpoint(), checkpoint_format, state->SerializeAsString());
  };
  // A checkpoint must not hold the effect of a command that the journal could lose.
  journal_->when_flushed([this, write, then = std::move(then)] {
    checkpoint_job_.start(write, [this, then] {
      is_writing_checkpoint_ = false;
      then();
    });
  });
}

void RunLog::write_cluster_address(const Endpoints& endpoints) const {
  require_in_place(directory_);
  write_file_atomically(proto::RunFiles{directory()}.cluster_address(),
                        json_of(endpoints).dump(2) + "\n");
}

void RunLog::write_cluster(const Endpoints& endpoints,
                           const std::map<std::string, proto::Register>& services) const {
  require_in_place(directory_);
  nlohmann::ordered_json cluster = json_of(endpoints);
  cluster["pids"] = {{"controller", getpid()}};
  for (const auto& [name, service] : services) {
    if (!service.process().empty()) cluster["pids"][service.process()] = service.pid();
  }
  write_file_atomically(files().cluster(), cluster.dump(2) + "\n");
}

void RunLog::write_summary(const proto::Checkpoint& state) {
  sync_outputs();
  require_in_place(directory_);
  nlohmann::ordered_json summary{{"ticks", state.tick()}, {"seed", spec().seed()}};
  if (!spec().date().empty()) summary["date"] = spec().date();
  for (const proto::Snapshot& snapshot : state.snapshots()) {
    if (snapshot.service() == proto::crowd_service)
      write_single_record(files().measures(), measures_format, snapshot.measures());
    for (const proto::Snapshot::Total& total : snapshot.totals()) {
      if (summary.contains(total.name())) continue;
      summary[total.name()] = total.value();
      if (!total.values().empty())
        summary[total.name()] = std::vector(total.values().begin(), total.values().end());
    }
  }
  summary["state_hash"] = format_hash(hash_of(state));
  write_file_atomically(files().summary(), summary.dump(2) + "\n");
}

}  // namespace throng::controller
