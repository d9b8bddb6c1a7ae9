#include "proto/storage/stored_journal.h"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "base/record_framing.h"
#include "base/text.h"
#include "base/untrusted.h"
#include "migration/run/run_files.h"
#include "proto/message.h"
#include "proto/rbbs.pb.h"
#include "proto/storage/journal_scan.h"
#include "proto/storage/stored_checks.h"

namespace throng::proto {
namespace {

std::uint64_t entries_in_checkpoints(const RunFiles& files, std::uint64_t run_id) {
  for (const Path& path : {files.checkpoint(), files.previous_checkpoint()}) {
    try {
      const auto checkpoint = parse<Checkpoint>(read_single_record(path, checkpoint_format).bytes);
      if (checkpoint.run_id() == run_id) return checkpoint.journal_entries();
    } catch (const InputError&) {
      continue;  // Whoever needs the checkpoint reports its damage.
    }
  }
  return 0;
}

std::string quote_order(const JournalEntry& entry) {
  constexpr std::size_t max_length = 80;
  Sentence sentence;
  const Post& order = entry.command();
  const bool is_sentence =
      order.type() == proto::type_of<Sentence>() && sentence.ParseFromString(order.payload());
  const std::string& text = is_sentence ? sentence.text() : order.type();
  return fmt::format("`{}`", printable(to_valid_utf8(text.substr(0, max_length))));
}

std::uint64_t shortfall(std::uint64_t found, std::uint64_t expected) {
  return expected - std::min(found, expected);
}

class JournalReader {
 public:
  // The journal is read after all that vouches for its length, because it may be growing.
  JournalReader(const RunFiles& files, std::uint64_t run_id, std::uint64_t entries_expected)
      : files_(files),
        has_ended_(std::filesystem::exists(files.summary())),
        has_begun_(has_ended_ || std::filesystem::exists(files.fingerprints())),
        durable_(read_journal_end(files, run_id)),
        entries_expected_(
            std::max(entries_expected, durable_ ? 0 : entries_in_checkpoints(files, run_id))),
        bytes_(std::filesystem::is_regular_file(files.journal()) ? read_file(files.journal())
                                                                 : "") {
    journal_.end = empty_journal_end(run_id);
  }

  StoredJournal read() && {
    read_first_line();
    read_records();
    find_lost_end();
    if (!gaps_.empty()) {
      record_loss();
    } else if (!durable_ && should_have_end()) {
      record_possible_loss();
    } else if (mended_at_) {
      journal_.damage =
          fmt::format("{}: is damaged at byte {}, but all of its entries are recovered",
                      files_.journal().string(), *mended_at_);
    }
    journal_.end.set_size(whole_.size());
    if (!journal_.damage.empty()) journal_.mended = std::move(whole_);
    return std::move(journal_);
  }

 private:
  /// A place where entries are missing.
  struct Gap {
    /// The index of the first entry after it.
    std::size_t index = 0;
    Tick from = 0;
    Tick until = never;
  };

  /// The first line has no checksum, so a version that another file contradicts is damage. Damage
  /// does not change the line's length, though.
  void read_first_line() {
    const std::optional<std::uint32_t> named = version_in(bytes_, journal_format.name);
    std::uint32_t version = named.value_or(journal_format.version);
    if (durable_) {
      version = durable_->version();
    } else if (!bytes_.empty() && RecordReader(files_.spec(), spec_format).version() == 1) {
      version = 1;
    }
    whole_ = first_line({journal_format.name, version});
    if (named > journal_format.version &&
        (named == version || first_line({journal_format.name, *named}).size() != whole_.size()))
      throw NewerVersion(files_.journal().string(), *named, journal_format.version);
    journal_.end.set_version(version);
    if (named != version) mended_at_ = 0;
  }

  void read_records() {
    JournalScanner scanner(bytes_);
    std::size_t offset = whole_.size();
    while (offset < bytes_.size()) {
      std::optional<ScannedRecord> record = scanner.record_at(offset);
      if (!record) {
        // A power cut can leave anything at all beyond what was acknowledged.
        if (durable_ && offset >= durable_->size()) break;
        record = scanner.record_after(offset);
        if (!record && !durable_ && !has_ended_ && scanner.looks_torn(offset)) break;
        open_gap();
        if (!record) return;
      }
      add(*record);
      offset = record->end;
    }
    // Without a record behind it, a bad first line means that the file was never written.
    if (mended_at_ == 0U && journal_.entries.empty() && gaps_.empty()) {
      mended_at_.reset();
      whole_.clear();
      offset = 0;
    }
    journal_.torn_bytes = bytes_.size() - offset;
  }

  void add(const ScannedRecord& record) {
    JournalEntry entry;
    try {
      parse_into(entry, record.bytes);
      check_stored(entry);
    } catch (const InputError&) {
      return open_gap();
    }
    if (record.has_wrong_length && !mended_at_) mended_at_ = record.begin;
    // The ticks of these two kinds lie in the past.
    if (!entry.has_version() && !entry.has_loss() && is_in_gap())
      gaps_.back().until = std::max(gaps_.back().from, entry.tick());
    append_record(whole_, record.bytes);
    count_entry(journal_.end, entry);
    if (durable_ && record.begin < durable_->size()) count_entry(durable_found_, entry);
    found_until_ = record.end;
    journal_.entries.push_back(std::move(entry));
  }

  bool is_in_gap() const { return !gaps_.empty() && gaps_.back().until == never; }

  void open_gap() {
    if (!is_in_gap()) gaps_.push_back({journal_.entries.size(), journal_.end.tick()});
  }

  std::uint64_t count_missing_entries() const {
    return std::max(shortfall(journal_.end.entries(), entries_expected_),
                    durable_ ? shortfall(durable_found_.entries(), durable_->entries()) : 0);
  }

  void find_lost_end() {
    const bool is_short = durable_ && found_until_ < durable_->size();
    // The journal gets its first entry before any other output file is created.
    if ((count_missing_entries() > 0 && (gaps_.empty() || is_short)) ||
        (journal_.entries.empty() && has_begun_))
      open_gap();
  }

  void record_loss() {
    JournalEntry entry;
    entry.set_tick(gaps_.front().from);
    JournalLoss& loss = *entry.mutable_loss();
    loss.set_entries(std::max<std::uint64_t>(count_missing_entries(), gaps_.size()));
    if (durable_) loss.set_commands(shortfall(durable_found_.commands(), durable_->commands()));
    const std::string what = describe(loss);
    loss.set_description(fmt::format("{}: was {}", files_.journal().filename().string(), what));
    journal_.damage = fmt::format("{}: is {}", files_.journal().string(), what);
    journal_.lost_from = entry.tick();
    append_loss(std::move(entry));
  }

  /// Without its end, a journal that was cut looks like a whole or a torn one.
  void record_possible_loss() {
    JournalEntry entry;
    entry.set_tick(journal_.end.tick());
    const std::string what = fmt::format(
        "missing or damaged, so the journal may have been cut short, and commands that were given "
        "from tick {} on may be LOST",
        entry.tick());
    entry.mutable_loss()->set_description(
        fmt::format("{}: was {}", files_.journal_end().filename().string(), what));
    journal_.damage = fmt::format("{}: is {}", files_.journal_end().string(), what);
    append_loss(std::move(entry));
  }

  void append_loss(JournalEntry entry) {
    journal_.torn_bytes = 0;
    if (whole_.empty()) whole_ = first_line({journal_format.name, journal_.end.version()});
    append_record(whole_, entry.SerializeAsString());
    count_entry(journal_.end, entry);
    journal_.entries.push_back(std::move(entry));
  }

  std::string describe_gaps() const {
    constexpr std::size_t max_listed = 5;
    std::vector<std::string> spans;
    for (const Gap& gap : gaps_) {
      if (spans.size() == max_listed) {
        spans.push_back(
            "in " + format_count(gaps_.size() - max_listed, "later stretch", "later stretches"));
        break;
      }
      spans.push_back(gap.until == never
                          ? fmt::format("from tick {} on", gap.from)
                          : fmt::format("from tick {} to tick {}", gap.from, gap.until));
    }
    return fmt::to_string(fmt::join(spans, " and "));
  }

  std::string describe(const JournalLoss& loss) const {
    std::string text = fmt::format(
        "{}, so any commands that were given {} are LOST: ",
        std::filesystem::exists(files_.journal()) ? "damaged" : "missing", describe_gaps());
    const std::string count = format_count(loss.entries(), "entry", "entries");
    text +=
        durable_ && durable_->entries() >= entries_expected_
            ? fmt::format("{}, with {}", count, format_count(loss.commands(), "order", "orders"))
            : "at least " + count;

    const std::vector<JournalEntry>& entries = journal_.entries;
    const auto after = entries.begin() + static_cast<std::ptrdiff_t>(gaps_.front().index);
    const auto last = std::find_if(std::make_reverse_iterator(after), entries.rend(),
                                   [](const JournalEntry& entry) { return entry.has_command(); });
    if (last != entries.rend()) text += ". The last order before the loss is " + quote_order(*last);
    if (after == entries.end()) return text;
    text += ". Recovered from beyond the damage: " +
            format_count(entries.size() - gaps_.front().index, "entry", "entries");
    const auto next = std::ranges::find_if(after, entries.end(), &JournalEntry::has_command);
    return next == entries.end() ? text : text + ", whose first order is " + quote_order(*next);
  }

  /// Release 0.1 did not store where its journals end.
  bool should_have_end() const {
    return std::ranges::any_of(journal_.entries, [&](const JournalEntry& entry) {
      return journal_.end.version() > 1 || entry.has_version();
    });
  }

  const RunFiles& files_;
  bool has_ended_;
  bool has_begun_;
  /// All of the journal up to here was on disk, and may have been acknowledged.
  std::optional<JournalEnd> durable_;
  std::uint64_t entries_expected_;
  std::string bytes_;

  StoredJournal journal_;
  /// The first line and the whole records, as they should be.
  std::string whole_;
  /// Counts the entries that were found before the durable end.
  JournalEnd durable_found_;
  std::size_t found_until_ = 0;
  std::vector<Gap> gaps_;
  /// The offset of the first damage that cost no entry.
  std::optional<std::size_t> mended_at_;
};

}  // namespace

StoredJournal read_journal(const RunFiles& files, const RunSpec& spec,
                           std::uint64_t entries_expected) {
  StoredJournal journal = JournalReader(files, spec.id(), entries_expected).read();
  if (journal.end.version() > 1) return journal;
  // A later version that goes on with the run appends to the same file, after naming itself.
  for (JournalEntry& entry : journal.entries) {
    if (entry.has_version()) break;
    read_untrusted(files.journal().string(), [&] { migration::upgrade_from_0_1(entry); });
  }
  return journal;
}

void warn_of_journal_damage(const RunFiles& files, const RunSpec& spec) {
  const StoredJournal journal = read_journal(files, spec);
  for (const JournalEntry& entry : journal.entries) {
    const bool is_new = !journal.mended.empty() && &entry == &journal.entries.back();
    if (entry.has_loss() && !is_new)
      std::cerr << fmt::format(
          "throng: {}\n", printable((files.directory / "").string() + entry.loss().description()));
  }
  if (!journal.damage.empty()) std::cerr << fmt::format("throng: {}\n", journal.damage);
}

std::optional<JournalEnd> read_journal_end(const RunFiles& files, std::uint64_t run_id) try {
  auto end = parse<JournalEnd>(read_single_record(files.journal_end(), journal_end_format).bytes);
  if (end.run_id() != run_id || end.version() == 0 || end.version() > journal_format.version)
    return std::nullopt;
  return end;
} catch (const NewerVersion&) {
  throw;
} catch (const InputError&) {
  return std::nullopt;
}

JournalEnd empty_journal_end(std::uint64_t run_id) {
  JournalEnd end;
  end.set_run_id(run_id);
  end.set_version(journal_format.version);
  end.set_size(0);
  end.set_entries(0);
  end.set_commands(0);
  end.set_tick(0);
  return end;
}

void count_entry(JournalEnd& end, const JournalEntry& entry) {
  end.set_entries(end.entries() + 1 + entry.loss().entries());
  end.set_commands(end.commands() + (entry.has_command() ? 1 : 0) + entry.loss().commands());
  end.set_tick(std::max(end.tick(), entry.tick()));
}

}  // namespace throng::proto
