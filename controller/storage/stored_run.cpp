#include "controller/storage/stored_run.h"

#include <fcntl.h>

#include <cstring>
#include <iostream>

#include "base/text.h"
#include "base/untrusted.h"
#include "controller/storage/journal_writer.h"
#include "migration/run/run_files.h"
#include "proto/message.h"
#include "proto/service/participant.h"
#include "proto/storage/stored_files.h"
#include "proto/storage/stored_journal.h"

namespace throng::controller {
namespace {

namespace fs = std::filesystem;

/// Returns the files that grow during a run, each with the size that the checkpoint requires.
auto outputs_of(const proto::RunFiles& files, const proto::Checkpoint& checkpoint) {
  return std::array{std::pair{files.events(), checkpoint.events_size()},
                    std::pair{files.recording(), checkpoint.recording_size()},
                    std::pair{files.fingerprints(), checkpoint.fingerprints_size()}};
}

void copy_prefix(const Path& from, const Path& to, std::uint64_t size) {
  constexpr std::uint64_t block = 1 << 20;
  if (size == 0) return;
  File source(from, O_RDONLY);
  File copy(to, O_WRONLY | O_CREAT | O_TRUNC);
  for (std::uint64_t done = 0; done < size; done += block) {
    copy.write(source.read(std::min(block, size - done)));
  }
  copy.sync();
}

/// What was kept from earlier damage is not replaced.
Path unused_name_for_damaged(const Path& file) {
  const Path first = proto::RunFiles::damaged(file);
  Path name = first;
  for (int number = 2; exists(fs::symlink_status(name)); ++number) {
    name = fmt::format("{}-{}", first.string(), number);
  }
  return name;
}

/// A newer file must not be mistaken for a damaged one, which would be set aside and made again.
void refuse_newer_files(const proto::RunFiles& files) {
  for (const auto& [path, format] : {std::pair{files.city(), city_format},
                                     {files.checkpoint(), checkpoint_format},
                                     {files.previous_checkpoint(), checkpoint_format},
                                     {files.fingerprints(), fingerprints_format},
                                     {files.recording(), recording_format},
                                     {files.events(), events_format},
                                     {files.measures(), measures_format}}) {
    try {
      const RecordReader reader(path, format);
    } catch (const NewerVersion&) {
      throw;
    } catch (const InputError&) {
      continue;  // A missing or damaged file is dealt with when it is read.
    }
  }
}

proto::Checkpoint read_checkpoint(const Path& path, const proto::RunSpec& spec, const Path& city) {
  const StoredRecord record = read_single_record(path, checkpoint_format);
  proto::Checkpoint checkpoint;
  if (!checkpoint.ParseFromString(record.bytes)) throw InputError("{}: is damaged", path.string());
  if (checkpoint.run_id() != spec.id()) throw InputError("{}: is of another run", path.string());
  read_untrusted(path.string(), [&] {
    if (checkpoint.tick() > max_run_ticks) throw InputError("is later than a run can be");
    for (const std::string_view service : proto::core_services) {
      if (std::ranges::count(checkpoint.snapshots(), service, &proto::Snapshot::service) != 1)
        throw InputError("does not have one state of {}", service);
    }
    if (record.version == 1) migration::upgrade_from_0_1(checkpoint, spec, city);
  });
  return checkpoint;
}

}  // namespace

proto::JournalEntry version_entry(Tick from) {
  proto::JournalEntry entry;
  entry.set_tick(from);
  entry.set_version(std::string(program_version()));
  return entry;
}

StoredRun::StoredRun(const Path& directory, Tick latest) : files{fs::absolute(directory)} {
  spec = proto::read_spec({directory});
  refuse_newer_files(files);
  choose_checkpoint(latest);

  // The journal is read last, so that it covers these ticks even if the run is still going.
  reached = checkpoint.tick();
  const auto update_reached = [&](std::string_view record) {
    reached = std::max(reached, proto::parse<proto::FingerprintEntry>(record).tick());
  };
  try {
    const std::uint64_t whole = salvage_records(files.fingerprints(), fingerprints_format,
                                                update_reached, checkpoint.fingerprints_size());
    // A run that ended at its checkpoint keeps the hashes that it wrote as it ended.
    if (reached == checkpoint.tick() && reached > 0) checkpoint.set_fingerprints_size(whole);
  } catch (const InputError&) {
    // A power cut can leave the file without even its header. The journal then gives the tick.
    reached = checkpoint.tick();
  }
  read_journal();
  if (strverscmp(last_version().c_str(), std::string(program_version()).c_str()) > 0)
    throw InputError("{}: was written by a newer Throng, {}", directory.string(), last_version());
}

void StoredRun::read_journal() {
  const Path path = files.journal();
  proto::StoredJournal stored = proto::read_journal(files, spec, checkpoint.journal_entries());
  journal = std::move(stored.entries);
  journal_end = stored.end;
  mended_journal_ = std::move(stored.mended);
  reached = std::max(reached, journal_end.tick());
  if (journal_end.version() == 1 && !journal.empty()) migration::require_city_of_0_1(files.city());

  if (stored.lost_from && *stored.lost_from < checkpoint.tick()) {
    stored.damage += fmt::format(
        ". The checkpoint has the effect of those before tick {}, but a replay or an earlier "
        "branch will not",
        checkpoint.tick());
  }
  if (!stored.damage.empty())
    damage_.push_back({path, stored.damage, !mended_journal_.empty() && size_or_zero(path) > 0});
  if (stored.torn_bytes > 0 && mended_journal_.empty()) {
    const std::string why = fmt::format(
        "{}: its last {} bytes are torn, so the run goes on with the {} before them", path.string(),
        stored.torn_bytes, format_count(journal.size(), "entry", "entries"));
    damage_.push_back({path, why});
  }
}

void StoredRun::choose_checkpoint(Tick latest) {
  for (const Path& path : {files.checkpoint(), files.previous_checkpoint()}) {
    if (!fs::exists(path)) continue;
    try {
      proto::Checkpoint candidate = read_checkpoint(path, spec, files.city());
      const auto outputs = outputs_of(files, candidate);
      const auto* const truncated = std::ranges::find_if(
          outputs, [](const auto& output) { return size_or_zero(output.first) < output.second; });
      if (truncated != outputs.end()) {
        const std::string why = fmt::format("{}: counts on more of {} than is there", path.string(),
                                            truncated->first.filename().string());
        damage_.push_back({path, why, false});
      } else if (candidate.tick() <= latest) {
        checkpoint = std::move(candidate);
        checkpoint_file = path;
        break;
      }
    } catch (const NewerVersion&) {
      throw;
    } catch (const InputError& error) {
      damage_.push_back({path, error.what()});
    }
  }
  std::string outcome = fmt::format("goes on from the checkpoint of tick {}", checkpoint.tick());
  if (checkpoint.snapshots().empty()) outcome = "is made again from its start";
  for (Damage& damage : damage_) {
    damage.why += ", so the run " + outcome;
  }
}

const std::string& StoredRun::last_version() const {
  const auto last = std::find_if(journal.rbegin(), journal.rend(),
                                 [](const auto& entry) { return entry.has_version(); });
  return last == journal.rend() ? spec.version() : last->version();
}

std::optional<std::uint64_t> StoredRun::city_hash() const {
  const auto entry = std::ranges::find_if(journal, &proto::JournalEntry::has_city_hash);
  return entry == journal.end() ? std::nullopt : std::optional(entry->city_hash());
}

proto::Pace StoredRun::pace() const {
  const auto last = std::find_if(journal.rbegin(), journal.rend(),
                                 [](const auto& entry) { return entry.has_pace(); });
  if (last != journal.rend()) return last->pace();
  proto::Pace first;
  first.set_paused(spec.paused());
  first.set_speed(spec.speed());
  return first;
}

proto::EventBatch StoredRun::last_events(std::uint64_t bytes) const {
  proto::EventBatch last;
  const std::uint64_t end = checkpoint.events_size();
  if (checkpoint.events() == 0) return last;
  try {
    RecordReader reader(files.events(), events_format);
    while (reader.position() < end) {
      const std::optional<std::string> record = reader.next();
      if (!record || (reader.position() + bytes > end && !last.MergeFromString(*record))) return {};
    }
  } catch (const InputError&) {
    // The run can continue without these events.
    return {};
  }
  return last;
}

void StoredRun::quarantine_damaged_files() {
  const bool is_journal_damaged = std::ranges::count(damage_, files.journal(), &Damage::file) > 0;
  for (const auto& [path, why, is_kept] : std::exchange(damage_, {})) {
    const Path kept = unused_name_for_damaged(path);
    if (path != files.journal()) {
      is_kept ? fs::rename(path, kept) : void(fs::remove(path));
    } else if (is_kept) {
      copy_prefix(path, kept, size_or_zero(path));
    }
    std::cerr << fmt::format("throng: {}{}\n", why,
                             is_kept ? ". The file is kept as " + kept.filename().string() : "");
  }
  if (!mended_journal_.empty())
    write_file_atomically(files.journal(), std::exchange(mended_journal_, {}));
  if (is_journal_damaged) journal_end = JournalWriter(files, journal_end).end();
}

std::string StoredRun::quarantine_checkpoint(std::string_view why) {
  const Path path = std::exchange(checkpoint_file, {});
  const Path kept = unused_name_for_damaged(path);
  fs::rename(path, kept);
  return fmt::format("{}: cannot be resumed: {}. So the run {}. The file is kept as {}",
                     path.string(), printable(why),
                     fs::exists(files.previous_checkpoint()) ? "goes back to the checkpoint before"
                                                             : "is made again from its start",
                     kept.filename().string());
}

void StoredRun::warn_of_earlier_losses() const {
  for (const proto::JournalEntry& entry : journal) {
    const bool is_new = !mended_journal_.empty() && &entry == &journal.back();
    if (entry.has_loss() && !is_new)
      std::cerr << fmt::format("throng: {}\n", printable(entry.loss().description()));
  }
}

void StoredRun::append(const proto::JournalEntry& entry) {
  JournalWriter writer(files, journal_end);
  writer.append({&entry, 1});
  journal_end = writer.end();
  journal.push_back(entry);
}

void StoredRun::branch(const proto::RunFiles& to, Tick at) const {
  for (const Damage& damage : damage_) {
    std::cerr << fmt::format("throng: {}\n", damage.why);
  }
  copy_prefix(files.city(), to.city(), size_or_zero(files.city()));
  if (!checkpoint.snapshots().empty()) {
    for (const auto& [output, size] : outputs_of(files, checkpoint)) {
      copy_prefix(output, to.directory / output.filename(), size);
    }
    copy_prefix(files.trace(), to.trace(),
                std::min(checkpoint.trace_size(), size_or_zero(files.trace())));
    proto::Checkpoint start = checkpoint;
    start.set_journal_entries(std::ranges::count_if(
        journal, [&](const auto& entry) { return entry.tick() < checkpoint.tick(); }));
    write_single_record(to.checkpoint(), checkpoint_format, start.SerializeAsString());
  }
  // The copy is simulated from the checkpoint on by this version, whatever recorded the original.
  std::vector<proto::JournalEntry> entries;
  std::ranges::copy_if(journal, std::back_inserter(entries), [&](const proto::JournalEntry& entry) {
    return entry.tick() < (entry.has_version() ? checkpoint.tick() : at);
  });
  entries.push_back(version_entry(checkpoint.tick()));
  entries.emplace_back().set_tick(std::min(at, reached));
  JournalWriter(to, proto::empty_journal_end(spec.id())).append(entries);
}

}  // namespace throng::controller
