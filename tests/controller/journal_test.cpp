#include <fcntl.h>

#include "base/record_framing.h"
#include "controller/storage/journal_writer.h"
#include "controller/storage/stored_run.h"
#include "proto/service/launcher_protocol.h"
#include "proto/storage/journal_scan.h"
#include "proto/storage/stored_journal.h"
#include "tests/support/expect.h"

namespace throng::controller {
namespace {

using testing::HasSubstr;

proto::JournalEntry order_entry(Tick tick, const std::string& payload = "order") {
  proto::JournalEntry entry;
  entry.set_tick(tick);
  entry.mutable_command()->set_type("x.Order");
  entry.mutable_command()->set_payload(payload);
  return entry;
}

/// Truncating makes some file systems wait for the disk.
void put_bytes(const Path& path, std::string_view bytes) {
  File file(path, O_WRONLY | O_CREAT);
  file.write(bytes);
  if (file.size() > bytes.size()) file.truncate(bytes.size());
}

/// A journal with orders at the ticks 10, 20, 30 and 40.
class JournalOnDisk : public testing::Test {
 protected:
  static constexpr std::size_t count = 4;

  JournalOnDisk() {
    write_single_record(files.spec(), spec_format, "");
    JournalWriter writer(files, proto::empty_journal_end(0));
    for (Tick tick = 10; tick <= 10 * count; tick += 10) {
      starts.push_back(writer.end().size());
      end_before_last = read_file(files.journal_end());
      writer.append(std::array{order_entry(tick)});
    }
    whole = read_file(files.journal());
  }

  proto::StoredJournal read_as(std::string_view bytes) const {
    put_bytes(files.journal(), bytes);
    return proto::read_journal(files, {});
  }

  static std::vector<Tick> orders_in(const proto::StoredJournal& journal) {
    std::vector<Tick> ticks;
    for (const proto::JournalEntry& entry : journal.entries) {
      if (entry.has_command()) ticks.push_back(entry.tick());
    }
    return ticks;
  }

  void expect_each_flip_to_be_damage() const {
    for (std::size_t at = 0; at < whole.size(); ++at) {
      const auto record = std::ranges::upper_bound(starts, at) - starts.begin() - 1;
      const bool is_lost = record >= 0 && at >= starts[record] + sizeof(std::uint32_t);
      std::vector<Tick> expected{10, 20, 30, 40};
      if (is_lost) expected.erase(expected.begin() + record);
      for (const int mask : {1, 2, 3, 4, 8, 16, 32, 64, 128, 255}) {
        SCOPED_TRACE(fmt::format("byte {} ^ {}", at, mask));
        std::string bytes = whole;
        bytes[at] = static_cast<char>(bytes[at] ^ mask);
        const proto::StoredJournal journal = read_as(bytes);
        ASSERT_THAT(journal.damage, HasSubstr(is_lost ? "LOST" : "all of its entries"));
        ASSERT_EQ(orders_in(journal), expected);
        ASSERT_EQ(journal.torn_bytes, 0);
        ASSERT_EQ(journal.mended == whole, !is_lost);
      }
    }
  }

  ScratchDirectory scratch;
  proto::RunFiles files{scratch.path()};
  std::vector<std::size_t> starts;
  std::string whole, end_before_last;
};

TEST_F(JournalOnDisk, EachFlippedByteIsDamageAndCostsAtMostItsOwnRecord) {
  EXPECT_EQ(read_as(whole).damage, "");
  expect_each_flip_to_be_damage();
}

TEST_F(JournalOnDisk, SoItIsInAJournalOfRelease01) {
  std::filesystem::remove(files.journal_end());
  write_single_record(files.spec(), {spec_format.name, 1}, "");
  whole.replace(0, starts[0], first_line({journal_format.name, 1}));
  EXPECT_EQ(read_as(whole).damage, "");
  expect_each_flip_to_be_damage();

  const std::string cut = whole.substr(0, whole.size() - 3);
  EXPECT_EQ(read_as(cut).damage, "");
  EXPECT_GT(read_as(cut).torn_bytes, 0);
  put_bytes(files.summary(), "{}");
  EXPECT_THAT(read_as(cut).damage, HasSubstr("from tick 30 on are LOST"));
}

TEST_F(JournalOnDisk, EachCutIsALossThatIsCounted) {
  for (std::size_t size = 0; size < whole.size(); ++size) {
    const auto kept =
        std::max<std::size_t>(
            static_cast<std::size_t>(std::ranges::upper_bound(starts, size) - starts.begin()), 1) -
        1;
    const proto::StoredJournal journal = read_as(whole.substr(0, size));
    ASSERT_THAT(journal.damage, HasSubstr(fmt::format("from tick {} on are LOST: {} ent", 10 * kept,
                                                      count - kept)));
    ASSERT_EQ(orders_in(journal).size(), kept);
  }
}

TEST_F(JournalOnDisk, NoPowerCutDuringAWriteIsALoss) {
  put_bytes(files.journal_end(), end_before_last);
  const std::string acknowledged = whole.substr(0, starts.back());
  const std::string last = whole.substr(starts.back());
  for (std::size_t size = 0; size <= last.size(); ++size) {
    // The file's size, and each of its blocks, may reach the disk without the others.
    for (const std::string& tail :
         {last.substr(0, size), last.substr(0, size) + std::string(last.size() - size, '\0'),
          std::string(size, '\0') + last.substr(size) + last, std::string(size, 'x')}) {
      const proto::StoredJournal journal = read_as(acknowledged + tail);
      ASSERT_FALSE(journal.lost_from);
      ASSERT_GE(orders_in(journal).size(), count - 1);
    }
  }
}

TEST_F(JournalOnDisk, AMendedJournalRemembersItsLossAndDoesNotReportItAgain) {
  std::string bytes = whole;
  std::fill_n(&bytes[starts[1]], starts[3] - starts[1], '\0');
  EXPECT_THAT(read_as(bytes).damage,
              HasSubstr("from tick 10 to tick 40 are LOST: 2 entries, with 2 orders"));
  StoredRun(files.directory).quarantine_damaged_files();
  EXPECT_EQ(read_file(proto::RunFiles::damaged(files.journal())), bytes);

  const proto::StoredJournal mended = proto::read_journal(files, {}, count);
  EXPECT_EQ(mended.damage, "");
  EXPECT_THAT(orders_in(mended), testing::ElementsAre(10, 40));
  EXPECT_THAT(mended.entries.back().loss().description(), HasSubstr("LOST"));
}

TEST_F(JournalOnDisk, ARecordInsideADamagedOrderIsNotObeyed) {
  std::string inner;
  append_record(inner, order_entry(99).SerializeAsString());
  StoredRun(files.directory).append(order_entry(50, inner));
  const std::string bytes = read_file(files.journal());
  for (const std::size_t at : {whole.size() + 3, whole.size() + 5}) {
    std::string damaged = bytes;
    ++damaged[at];
    EXPECT_THAT(orders_in(read_as(damaged)), testing::Not(testing::Contains(99)));
  }
}

TEST_F(JournalOnDisk, NothingIsAppendedToAJournalThatWasReplaced) {
  JournalWriter writer(files, proto::read_journal(files, {}).end);
  writer.append({});
  write_file_atomically(files.journal(), whole);
  EXPECT_THROW(writer.append({}), proto::FatalError);
  EXPECT_THROW(writer.append(std::array{order_entry(50)}), proto::FatalError);
  EXPECT_EQ(read_file(files.journal()), whole);
}

TEST(JournalScan, TheWorkIsLinearEvenIfEveryOffsetLooksLikeALongRecord) {
  // Each piece is a prefix and the start of one field, which both claim all the rest.
  constexpr std::size_t piece = record_prefix_size + 4;
  constexpr std::size_t size = 1 << 20;
  std::string bytes;
  while (bytes.size() < size) {
    const auto length = static_cast<std::uint32_t>(size - bytes.size() - record_prefix_size);
    const std::uint32_t field = length - 4;
    for (const std::uint32_t byte : {length, length >> 8, length >> 16, 0U, 1U, 1U, 1U, 1U, 1U, 1U,
                                     1U, 1U, 0x1AU, field | 0x80, field >> 7 | 0x80, field >> 14}) {
      bytes += static_cast<char>(byte);
    }
  }
  bytes.replace(0, piece, piece, 'x');
  append_record(bytes, order_entry(7).SerializeAsString());
  proto::JournalScanner scanner(bytes);
  EXPECT_EQ(scanner.record_after(0).value_or(proto::ScannedRecord()).begin, size);
  EXPECT_GT(scanner.bytes_hashed(), size);
  EXPECT_LT(scanner.bytes_hashed(), 40 * size);
}

TEST(RecordLengths, AFlippedOneIsDamageAndACutIsNot) {
  const ScratchDirectory scratch;
  const Path path = scratch.path() / "records";
  // The first record is longer than the blocks in which the reader looks for its end.
  std::string bytes = first_line(events_format);
  std::vector<std::size_t> starts;
  for (const std::size_t size : {1'100'000, 0, 9}) {
    starts.push_back(bytes.size());
    append_record(bytes, std::string(size, 'r'));
  }
  const auto count_records = [&](std::string_view contents) {
    put_bytes(path, contents);
    RecordReader reader(path, events_format);
    int records = 0;
    while (reader.next()) {
      ++records;
    }
    return records;
  };
  for (const std::size_t record : starts) {
    for (std::size_t at = record; at < record + sizeof(std::uint32_t); ++at) {
      std::string flipped = bytes;
      flipped[at] ^= 0x40;
      EXPECT_REFUSED(count_records(flipped),
                     fmt::format("damaged in the record at byte {}", record));
    }
  }
  EXPECT_EQ(count_records(bytes.substr(0, bytes.size() - 1)), 2);
  EXPECT_EQ(count_records(bytes.substr(0, starts[1] - 1)), 0);
}

}  // namespace
}  // namespace throng::controller
