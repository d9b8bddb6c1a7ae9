#include "controller/stored_run.h"

#include <fcntl.h>

#include <iostream>

#include "base/text.h"
#include "proto/message.h"

namespace throng::controller {
namespace {

namespace fs = std::filesystem;

/// The files that grow with a run, and how much of each a checkpoint counts on.
auto outputs_of(const proto::RunFiles& files, const proto::Checkpoint& checkpoint) {
  return std::array{std::pair{files.events(), checkpoint.events_size()},
                    std::pair{files.recording(), checkpoint.recording_size()},
                    std::pair{files.fingerprints(), checkpoint.fingerprints_size()}};
}

void copy_start(const Path& from, const Path& to, std::uint64_t size) {
  constexpr std::uint64_t block = 1 << 20;
  if (size == 0) return;
  File source(from, O_RDONLY);
  File copy(to, O_WRONLY | O_CREAT | O_TRUNC);
  for (std::uint64_t done = 0; done < size; done += block) {
    copy.write(source.read(std::min(block, size - done)));
  }
  copy.sync();
}

}  // namespace

proto::Checkpoint read_checkpoint(const Path& path) {
  proto::Checkpoint checkpoint;
  if (!checkpoint.ParseFromString(read_sole_record(path, checkpoint_format)))
    throw InputError("{}: is damaged", path.string());
  return checkpoint;
}

void write_checkpoint(const Path& path, const proto::Checkpoint& checkpoint) {
  write_sole_record(path, checkpoint_format, checkpoint.SerializeAsString());
}

StoredRun::StoredRun(const Path& directory, Tick latest) : files{fs::absolute(directory)} {
  if (!fs::exists(files.spec())) throw InputError("{}: is not a run directory", directory.string());
  spec = proto::parse<proto::RunSpec>(read_sole_record(files.spec(), spec_format));
  choose_checkpoint(latest);

  // The journal is read last, so that it covers the ticks even of a run that is going on.
  reached = checkpoint.tick();
  salvage_records(
      files.fingerprints(), fingerprints_format,
      [&](std::string_view record) {
        reached = std::max(reached, proto::parse<proto::FingerprintEntry>(record).tick());
      },
      checkpoint.fingerprints_size());
  journal_size = salvage_records(files.journal(), journal_format, [&](std::string_view record) {
    reached =
        std::max(reached, journal.emplace_back(proto::parse<proto::JournalEntry>(record)).tick());
  });
  if (const std::uint64_t size = size_or_zero(files.journal()); size > journal_size) {
    damage_[files.journal()] = fmt::format(
        "{}: its last {} bytes are torn or damaged, so the run goes on with the {} before them",
        files.journal().string(), size - journal_size, counted(journal.size(), "entry", "entries"));
  }
}

void StoredRun::choose_checkpoint(Tick latest) {
  for (const Path& path : {files.checkpoint(), files.earlier_checkpoint()}) {
    if (!fs::exists(path)) continue;
    try {
      proto::Checkpoint candidate = read_checkpoint(path);
      for (const auto& [output, size] : outputs_of(files, candidate)) {
        if (size_or_zero(output) < size)
          throw InputError("{}: counts on more of {} than is there", path.string(),
                           output.filename().string());
      }
      if (candidate.tick() > latest) continue;
      checkpoint = std::move(candidate);
      break;
    } catch (const InputError& error) {
      damage_[path] = error.what();
    }
  }
  for (auto& [path, why] : damage_) {
    why +=
        checkpoint.snapshots().empty()
            ? ", so the run is made again from its start"
            : fmt::format(", so the run goes on from the checkpoint of tick {}", checkpoint.tick());
  }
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

void StoredRun::set_damage_aside() {
  for (const auto& [path, why] : std::exchange(damage_, {})) {
    const Path kept = proto::RunFiles::damaged(path);
    if (path == files.journal()) {
      copy_start(path, kept, size_or_zero(path));
      File(path, O_WRONLY).truncate(journal_size);
    } else {
      fs::rename(path, kept);
    }
    std::cerr << fmt::format("throng: {}. The file is kept as {}\n", why, kept.filename().string());
  }
}

void StoredRun::append(const proto::JournalEntry& entry) {
  RecordWriter file(files.journal(), journal_format, journal_size);
  file.append(entry.SerializeAsString());
  file.sync();
  journal_size = file.size();
  journal.push_back(entry);
}

void StoredRun::branch(const proto::RunFiles& to, Tick at) const {
  for (const auto& [path, why] : damage_) {
    std::cerr << fmt::format("throng: {}\n", why);
  }
  copy_start(files.city(), to.city(), size_or_zero(files.city()));
  if (!checkpoint.snapshots().empty()) {
    for (const auto& [output, size] : outputs_of(files, checkpoint)) {
      copy_start(output, to.directory / output.filename(), size);
    }
    copy_start(files.trace(), to.trace(),
               std::min(checkpoint.trace_size(), size_or_zero(files.trace())));
    write_checkpoint(to.checkpoint(), checkpoint);
  }
  RecordWriter copy(to.journal(), journal_format);
  for (const proto::JournalEntry& entry : journal) {
    if (entry.tick() < at) copy.append(entry.SerializeAsString());
  }
  proto::JournalEntry fork;
  fork.set_tick(std::min(at, reached));
  copy.append(fork.SerializeAsString());
  copy.sync();
}

}  // namespace throng::controller
