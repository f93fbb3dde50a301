// The two caches, without a driver.
#include <gtest/gtest.h>

#include <random>

#include "runtime/shared_cache.hpp"
#include "support/effort.hpp"
#include "unit/disk_fixture.hpp"

namespace clfft {
namespace {

namespace fs = std::filesystem;

TEST(CacheEntry, NoMutationIsAccepted) {
  const std::string key = sha256("key");
  const std::string entry = encodeEntry(key, std::string("bin\nary\0!", 9));
  EXPECT_EQ(decodeEntry(key, entry), std::string_view("bin\nary\0!", 9));
  EXPECT_FALSE(decodeEntry(sha256("other"), entry));

  std::mt19937 random(1);
  for (unsigned round = 0; round < test::rounds(5000); ++round) {
    std::string mutant = entry;
    for (size_t edits = 1 + random() % 3; edits > 0; --edits) {
      const size_t at = random() % (mutant.size() + 1);
      const size_t removed = random() % 8 == 0 ? mutant.size() : random() % 3;
      mutant.replace(at, removed, random() % 3,
                     random() % 4 == 0 ? '\n' : static_cast<char>(random()));
    }
    EXPECT_EQ(decodeEntry(key, mutant).has_value(), mutant == entry) << "round " << round;
  }
}

TEST_F(Disk, EvictsItsOwnLeastRecentlyUsedEntriesOnly) {
  const std::vector<std::string> strangers{"notes.txt", sha256("x"),
                                           sha256("x") + ".clfft-kernel.backup1"};
  for (const std::string& name : strangers)
    std::ofstream(directory().path() / name) << std::string(9000, 'x');
  for (const char* name : {"a", "b", "c"}) {
    cache().store(sha256(name), std::string(1000, 'x'));
    for (const fs::path& file : directory().files())
      fs::last_write_time(file, fs::last_write_time(file) - std::chrono::minutes(1));
  }
  EXPECT_TRUE(cache().find(sha256("a")));
  cache().store(sha256("d"), std::string(1000, 'x'));
  cache().store(sha256("too large"), std::string(4000, 'x'));
  for (const std::string name : {"a", "b", "c", "d"})
    EXPECT_EQ(cache().find(sha256(name)).has_value(), name != "b") << name;
  EXPECT_TRUE(cache().clear());
  EXPECT_EQ(directory().files().size(), strangers.size());
}

struct Blob {
  size_t bytes;
  [[nodiscard]] size_t cachedBytes() const { return bytes; }
};

TEST(SharedCache, KeepsRecentValuesWithinBothBoundsAndFindsHeldOnes) {
  SharedCache<int, Blob> cache({.values = 2, .bytes = 10});
  std::vector<int> made;
  const auto get = [&](int key) {
    return cache.get(key, [&] {
      made.push_back(key);
      return std::make_shared<Blob>(Blob{static_cast<size_t>(key)});
    });
  };
  const std::shared_ptr<Blob> held = get(20);
  for (const int key : {1, 2, 1, 3, 1, 2, 9, 2, 20, 30, 30}) get(key);
  EXPECT_EQ(made, (std::vector{20, 1, 2, 3, 2, 9, 2, 30, 30}));
}

/// Counts its comparisons.
struct CountedKey {
  int number;
  size_t* comparisons;

  bool operator==(const CountedKey& other) const {
    ++*comparisons;
    return number == other.number;
  }
};

TEST(SharedCache, ALookUpDoesNotDependOnHowManyValuesAreHeld) {
  const auto hash = [](const CountedKey& key) { return static_cast<size_t>(key.number); };
  size_t comparisons = 0;
  SharedCache<CountedKey, Blob, decltype(hash)> cache({.values = 2, .bytes = 10});
  std::vector<std::shared_ptr<Blob>> held;
  for (int key = 0; key < 2000; ++key)
    held.push_back(cache.get({key, &comparisons}, [] { return std::make_shared<Blob>(); }));
  EXPECT_LT(comparisons, 10 * held.size());
}

TEST(Sha256, MatchesTheStandardsExamples) {
  EXPECT_EQ(sha256(""), "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
  EXPECT_EQ(sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(sha256("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq"),
            "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1");
  EXPECT_EQ(sha256(std::string(1000000, 'a')),
            "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");
}

}  // namespace
}  // namespace clfft
