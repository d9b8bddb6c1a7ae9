#include "controller/storage/run_versions.h"

#include <unistd.h>

#include "tests/support/expect.h"

namespace throng::controller {
namespace {

class RunVersions : public testing::Test {
 protected:
  RunVersions() {
    std::filesystem::create_directories(files.directory);
    proto::RunSpec spec;
    spec.set_version("0.0.9");
    write_single_record(files.spec(), spec_format, spec.SerializeAsString());
  }
  ~RunVersions() override { std::filesystem::remove_all(files.directory); }

  void continue_with(const std::string& version, Tick from) const {
    proto::JournalEntry entry = version_entry(from);
    entry.set_version(version);
    StoredRun(files.directory).append(entry);
  }

  proto::RunFiles files{testing::TempDir() + "throng-versions-" + std::to_string(getpid())};
};

TEST_F(RunVersions, TheLastStretchOfAnotherVersionEndsWhereThisOneTookOver) {
  continue_with("0.0.10", 20);
  continue_with(std::string(program_version()), 50);
  const StoredRun run(files.directory);
  EXPECT_EQ(other_version_of(run)->version, "0.0.10");
  EXPECT_REFUSED(require_no_rewrite(run, 100), "up to 5 s, and going on from 0 s");
}

TEST_F(RunVersions, ARunThatALaterReleaseWentOnWithIsRefused) {
  continue_with("10.0.0", 20);
  EXPECT_REFUSED(static_cast<void>(StoredRun(files.directory)), "newer Throng, 10.0.0");
}

}  // namespace
}  // namespace throng::controller
