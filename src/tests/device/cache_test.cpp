// The disk cache, as a user sees it. Teardown stands in for the end of a process.
#include <sys/stat.h>

#include "device/fixture.hpp"

namespace clfft::test {
namespace {

namespace fs = std::filesystem;

class Cache : public DeviceTest {
 protected:
  /// How many kernels a new process compiles from source for a right result.
  size_t compilations() {
    clfftTeardown();
    const size_t before = shim::tally().sourceBuilds;
    expectRight(caseOf("c2c:12:s"));
    return shim::tally().sourceBuilds - before;
  }

  [[nodiscard]] const ScopedDirectory& directory() const { return directory_; }

  /// A blueprint has the kernel's source, with its comments.
  [[nodiscard]] fs::path entry(bool isBlueprint = false) const {
    for (const fs::path& path : directory_.files()) {
      const bool hasSource =
          contentsOf(path, std::ios::binary).find("// phase 1 of") != std::string::npos;
      if (hasSource == isBlueprint) return path;
    }
    throw std::runtime_error("there is no such entry");
  }

 private:
  ScopedDirectory directory_;
  ScopedVariable path_{"CLFFT_CACHE_PATH", directory_.path() / "new" / "folder"};
  ScopedVariable size_{"CLFFT_CACHE_MIB", std::nullopt};
};

TEST_F(Cache, ASecondProcessCompilesNothing) {
  EXPECT_EQ(compilations(), 1);
  EXPECT_EQ(compilations(), 0);
  ASSERT_EQ(directory().files().size(), 2);
#ifndef _WIN32  // its access rules are in unit/windows_test.cpp
  EXPECT_EQ(fs::status(entry()).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(fs::status(entry().parent_path()).permissions(), fs::perms::owner_all);
#endif

  std::array<cl_ulong, 3> usage{};
  ASSERT_EQ(clfftGetCacheUsage(&usage.at(0), &usage.at(1), &usage.at(2)), CLFFT_SUCCESS);
  EXPECT_EQ(usage, (std::array<cl_ulong, 3>{2, fs::file_size(entry()) + fs::file_size(entry(true)),
                                            256 << 20}));
  EXPECT_EQ(clfftClearCache(), CLFFT_SUCCESS);
  EXPECT_EQ(compilations(), 1);
}

TEST_F(Cache, AnUnusableEntryIsAMissAndIsRewritten) {
  compilations();
  const std::string good = contentsOf(entry(), std::ios::binary);
  std::string garbled = good;
  garbled[good.size() / 2] ^= 1;
  std::string foreign = good;
  foreign[20] ^= 1;
  const std::vector<std::function<void()>> damages{
      [&] { fs::resize_file(entry(), good.size() - 1); },
      [&] { std::ofstream(entry(), std::ios::binary) << garbled; },
      [&] { std::ofstream(entry(), std::ios::binary) << foreign; },
#ifndef _WIN32
      [&] { fs::permissions(entry(), fs::perms::others_write, fs::perm_options::add); },
      [&] {
        const fs::path path = entry();
        fs::remove(path);
        mkfifo(path.c_str(), 0600);
      }
#endif
  };
  for (const auto& damage : damages) {
    damage();
    EXPECT_EQ(compilations(), 1);
    EXPECT_EQ(compilations(), 0);
  }
  shim::disguise({.refusesBinaries = true});
  EXPECT_EQ(compilations(), 1);
}

TEST_F(Cache, EitherOfAPlansEntriesServesWithoutTheOther) {
  compilations();
  fs::remove(entry());
  EXPECT_EQ(compilations(), 1);
  fs::resize_file(entry(true), 200);
  EXPECT_EQ(compilations(), 0);
}

TEST_F(Cache, AnotherDriverVersionHasItsOwnEntries) {
  compilations();
  shim::disguise({.driverVersion = "next"});
  EXPECT_EQ(compilations(), 1);
  EXPECT_EQ(directory().files().size(), 3);  // they share the blueprint
}

#ifndef _WIN32
TEST_F(Cache, ItsPlaceFollowsTheEnvironment) {
  const auto place = [] {
    clfftSetup(nullptr);
    return tools::textFrom(clfftGetCachePath);
  };
  const ScopedVariable noPath("CLFFT_CACHE_PATH", std::nullopt);
  const ScopedVariable home("HOME", "/home/someone");
  const ScopedVariable xdg("XDG_CACHE_HOME", "/var/xdg");
  EXPECT_EQ(place(), "/var/xdg/clfft");
  const ScopedVariable relative("XDG_CACHE_HOME", "relative");
  EXPECT_EQ(place(), "/home/someone/.cache/clfft");
  {
    const ScopedVariable off("CLFFT_CACHE_MIB", "0");
    EXPECT_EQ(place(), "");
  }
  const ScopedVariable homeless("HOME", std::nullopt);
  EXPECT_EQ(place(), "");
  EXPECT_EQ(compilations(), 1);
}
#endif

TEST_F(Cache, AFolderThatCannotBeWrittenCostsOnlySpeed) {
  // Unlike a permission, a file in the way stops root too.
  std::ofstream(directory().path() / "new") << "in the way";
  EXPECT_EQ(compilations(), 1);
  EXPECT_EQ(compilations(), 1);
}

}  // namespace
}  // namespace clfft::test
