#include "api/compat/declarations.hpp"

#include <gtest/gtest.h>

#include "support/dice.hpp"

namespace clfft {
namespace {

using Names = std::set<std::string>;

constexpr const char* kSource = R"(
  #define TWICE(x) \
    int hidden = 2 * (x);
  #ifndef GUARD
  typedef float guarded;
  #endif
  // int comment; /*
  /* int other; */
  typedef struct __attribute__((packed)) Tag { int member; } Name, Pair[2];
  struct Forward;
  enum Colour { red = (1), green };
  __constant float __attribute__((aligned(8))) table[] = {red, green}, gain = green;
  __constant char text[] = "int quoted; \" {";
  float prototype(float parameter);
  enum Colour pick(struct Tag* parameter) { int local; return '}'; }
)";

TEST(Declarations, AreThoseAtFileScope) {
  const Declarations names(kSource);
  Names expected{"Tag", "Name", "Pair", "Colour", "red", "green", "table", "gain", "text", "pick"};
  EXPECT_EQ(names.fixed, expected);
  expected.insert({"TWICE", "guarded"});
  EXPECT_EQ(names.declared, expected);
  EXPECT_TRUE(names.mentioned.contains("prototype"));
  EXPECT_FALSE(names.mentioned.contains("comment") || names.mentioned.contains("quoted"));
}

TEST(Declarations, AnyTextGivesNamesThatItMentions) {
  test::Dice dice(1);
  for (int round = 0; round < 300; ++round) {
    std::string text = kSource;
    text.erase(dice.below(text.size()), dice.below(20));
    text.resize(dice.below(text.size()));
    const Declarations names(text);
    for (const std::string& name : names.fixed) EXPECT_TRUE(names.mentioned.contains(name)) << text;
  }
}

}  // namespace
}  // namespace clfft
