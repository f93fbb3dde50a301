// What the library's files must withstand on a POSIX system.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "runtime/tuning_file.hpp"
#include "unit/disk_fixture.hpp"

namespace clfft {
namespace {

namespace fs = std::filesystem;

/// Runs the body in another process, which succeeds if it returns true.
pid_t spawn(const std::function<bool()>& body) {
  const pid_t child = fork();
  if (child == 0) _exit(body() ? 0 : 1);
  return child;
}

bool succeeded(pid_t child) {
  int status = 1;
  return waitpid(child, &status, 0) == child && status == 0;
}

TEST_F(Disk, DoesNotFollowLinks) {
  const std::string key = sha256("a");
  cache().store(key, "binary");
  const fs::path entry = directory().files().at(0);
  fs::rename(entry, directory().path() / "target");
  fs::create_symlink("target", entry);
  EXPECT_FALSE(cache().find(key));
  cache().store(key, "other");
  EXPECT_EQ(test::contentsOf(directory().path() / "target"), encodeEntry(key, "binary"));
}

TEST(TuningLink, StaysALinkAndItsFileKeepsItsPermissions) {
  for (const std::string_view kind : {"symbolic", "dangling", "hard"}) {
    SCOPED_TRACE(kind);
    const test::ScopedDirectory folder;
    const fs::path link = folder.path() / "GPU.tuning";
    const fs::path file = folder.path() / "shared";
    const fs::perms shared = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read;
    if (kind != "dangling") {
      std::ofstream(file) << "# mine\n";
      fs::permissions(file, shared);
    }
    fs::create_symlink("shared", folder.path() / "between");
    kind == "hard" ? fs::create_hard_link(file, link) : fs::create_symlink("between", link);

    TuningFile::update({.name = "GPU"}, {.tuningDirectory = folder.path()}, [](TuningTable&) {});
    EXPECT_TRUE(test::contentsOf(file).ends_with("device GPU\n"));
    EXPECT_TRUE(fs::equivalent(link, file));
    EXPECT_EQ(fs::status(file).permissions() == shared, kind != "dangling");
  }
}

TEST_F(Disk, AFullDiskLeavesTheOldEntryAndNoDebris) {
  const std::string key = sha256("a");
  cache().store(key, "old");
  EXPECT_TRUE(succeeded(spawn([&] {
    const rlimit full{200, 200};
    if (std::signal(SIGXFSZ, SIG_IGN) == SIG_ERR || setrlimit(RLIMIT_FSIZE, &full) != 0)
      return false;
    cache().store(key, std::string(1000, 'x'));
    return cache().find(key) == "old";
  })));
  EXPECT_EQ(directory().files().size(), 1);
}

TEST_F(Disk, ProcessesNeverSeeHalfAnEntry) {
  const std::string key = sha256("a");
  cache().store(key, std::string(100, 'x'));
  std::vector<pid_t> children;
  for (const char letter : {'a', 'b', 'c', 'd'}) {
    children.push_back(spawn([&] {
      for (int round = 0; round < 200; ++round) {
        cache().store(key, std::string(100, letter));
        if (!cache().find(key)) return false;
      }
      return true;
    }));
  }
  for (const pid_t child : children) EXPECT_TRUE(succeeded(child));
}

}  // namespace
}  // namespace clfft
