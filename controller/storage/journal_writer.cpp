#include "controller/storage/journal_writer.h"

#include <fcntl.h>

#include "base/record_framing.h"
#include "proto/service/launcher_protocol.h"
#include "proto/storage/stored_journal.h"

namespace throng::controller {
namespace {

[[noreturn]] void end_run_without(const Path& path) {
  throw proto::FatalError(
      "{}: has been deleted or replaced, so the run could keep no more commands, and ends here. "
      "If its directory was moved, `throng resume` works on the new name",
      path.string());
}

}  // namespace

void require_in_place(const PinnedPath& pinned) {
  if (!pinned.is_in_place()) end_run_without(pinned.path());
}

JournalWriter::JournalWriter(const proto::RunFiles& files, proto::JournalEnd end)
    : files_(files),
      end_(std::move(end)),
      journal_(files.journal(), O_WRONLY | O_CREAT | O_APPEND),
      end_file_(open_end_file()) {
  for (const Path& path : {files.directory, files.journal(), files.journal_end()}) {
    pinned_.emplace_back(path);
  }
}

File JournalWriter::open_end_file() {
  if (journal_.size() < end_.size()) end_run_without(files_.journal());
  if (journal_.size() > end_.size()) journal_.truncate(end_.size());
  const bool is_new = end_.size() == 0;
  if (is_new) {
    journal_.write(first_line({journal_format.name, end_.version()}));
    end_.set_size(journal_.size());
  }
  const std::string record = end_.SerializeAsString();
  const auto stored = proto::read_journal_end(files_, end_.run_id());
  if (is_new || !stored || stored->SerializeAsString() != record) {
    // A crashed controller may have left whole entries that are not on disk yet.
    journal_.sync();
    write_single_record(files_.journal_end(), journal_end_format, record);
  }
  return {files_.journal_end(), O_WRONLY};
}

void JournalWriter::append(std::span<const proto::JournalEntry> entries) {
  require_files_in_place();
  if (entries.empty()) return;
  std::string records;
  for (const proto::JournalEntry& entry : entries) {
    append_record(records, entry.SerializeAsString());
    proto::count_entry(end_, entry);
  }
  end_.set_size(end_.size() + records.size());
  journal_.write(records);
  journal_.sync();
  // The file keeps its size and lies within one sector, which a disk writes whole or not at all.
  end_file_.seek(0);
  end_file_.write(single_record_file(journal_end_format, end_.SerializeAsString()));
  end_file_.sync();
  require_files_in_place();
}

void JournalWriter::require_files_in_place() const {
  std::ranges::for_each(pinned_, require_in_place);
  // Copying another file over the journal keeps it in place, and so does cutting it.
  if (journal_.size() != end_.size()) end_run_without(files_.journal());
  if (!std::filesystem::exists(files_.spec())) end_run_without(files_.spec());
}

}  // namespace throng::controller
