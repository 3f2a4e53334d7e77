#include <csignal>

#include "base/file/journal.hpp"
#include "base/file/output_file.hpp"
#include "base/system/child_process.hpp"
#include "base/system/cores.hpp"
#include "base/text/markup.hpp"
#include "base/text/printable.hpp"
#include "meshkiln/diagnostic.hpp"
#include "tests/support/support.hpp"

namespace meshkiln::test {
namespace {

TEST(OutputGuard, KnowsAnInputThroughEveryKindOfLink) {
  const ScratchDir dir;
  OutputGuard guard;
  guard.noteInput(dir.write("real/a.png", "texture"));
  fs::create_directory_symlink("real", dir / "folder");
  fs::create_symlink("real/a.png", dir / "soft.png");
  fs::create_hard_link(dir / "real/a.png", dir / "hard.png");
  for (const char* name : {"real/../real/a.png", "folder/a.png", "soft.png", "hard.png"})
    EXPECT_THROW(guard.permit(dir / name), Error) << name;
  guard.permit(dir / "real/new/b.png");
  EXPECT_THROW(guard.permit(dir / "folder/./new/b.png"), Error);
  guard.permit("/dev/null");
  guard.permit("/dev/null");
}

TEST(OutputGuard, SurveysOnlyWhenAFileWouldBeReplaced) {
  const ScratchDir dir;
  OutputGuard guard;
  int surveys = 0;
  guard.noteInputsOnDemand([](const fs::path&) { return true; },
                           [&] {
                             ++surveys;
                             guard.noteInput(dir / "used");
                           });
  for (int i = 0; i < 1000; ++i) guard.permit(dir / std::to_string(i));
  EXPECT_THROW(guard.permit(dir / "517"), Error);
  EXPECT_EQ(surveys, 0);
  EXPECT_THROW(guard.permit(dir.write("used", "")), Error);
  guard.permit(dir.write("unused", ""));
  EXPECT_EQ(surveys, 1);
}

TEST(OutputFile, OnlyOldUnlockedPartsAreSwept) {
  const ScratchDir dir;
  const auto longAgo = fs::file_time_type::clock::now() - std::chrono::hours(1);
  for (const char* name : {".meshkiln-1.part", "notes.part"}) fs::last_write_time(dir.write(name, ""), longAgo);
  dir.write(".meshkiln-2.part", "");
  removeAbandonedParts(dir.path());
  EXPECT_FALSE(exists(dir / ".meshkiln-1.part"));
  EXPECT_TRUE(exists(dir / ".meshkiln-2.part") && exists(dir / "notes.part"));
}

TEST(ChildProcess, DiesOfSignalsThatWeIgnore) {
  const auto before = std::signal(SIGXFSZ, SIG_IGN);
  EXPECT_EQ(ChildProcess({"sh", "-c", "ulimit -c 0; kill -XFSZ $$"}, {}).wait().signal, SIGXFSZ);
  std::signal(SIGXFSZ, before);
  EXPECT_EQ(ChildProcess({"sh", "-c", "exit 7"}, {}).wait().status, 7);
  EXPECT_THROW(ChildProcess({"/no/such/program"}, {}), Error);
}

TEST(Cores, TheTightestQuotaOfEitherCgroupVersionCounts) {
  const ScratchDir two, one, none;
  two.write("proc/self/cgroup", "0::/pods/ours\n");
  two.write("sys/fs/cgroup/pods/ours/cpu.max", "max 100000\n");
  two.write("sys/fs/cgroup/pods/cpu.max", "250000 100000\n");
  two.write("sys/fs/cgroup/cpu.max", "800000 100000\n");
  EXPECT_EQ(coresOfQuota(two.path()), 3);
  one.write("proc/self/cgroup", "3:cpuset:/\n2:cpu,cpuacct:/docker/not-mounted\n");
  one.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  one.write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(coresOfQuota(one.path()), 1);
  one.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(coresOfQuota(one.path()), std::nullopt);
  EXPECT_EQ(coresOfQuota(none.path()), std::nullopt);
}

TEST(Printable, LeavesNothingForATerminalOrARunnerToObey) {
  EXPECT_EQ(printable("風車 é\x1b[2J\xc2\x9b\xff\n"), "風車 é\ufffd[2J\ufffd\ufffd\ufffd");
  EXPECT_EQ(printableLine("::error::a ##[error]b"), "./::error::a ## [error]b");
  EXPECT_EQ(markdownCode("a|`b``"), "``` a\\|`b`` ```");
}

}  // namespace
}  // namespace meshkiln::test
