// What every test on a device starts from.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <optional>

#include "shim/shim.hpp"
#include "support/check.hpp"
#include "support/effort.hpp"
#include "support/guarded_buffers.hpp"
#include "support/invented_devices.hpp"
#include "support/scoped.hpp"

namespace clfft::test {

using tools::Plan;

/// Gives a context and a queue, and afterwards checks that every OpenCL object was released, and
/// each after its dependents.
class DeviceTest : public testing::Test {
 protected:
  void SetUp() override {
    before_ = shim::tally();
    session_.emplace(tools::preferredDevice());
  }

  void TearDown() override {
    shim::failCall(0);
    shim::onBuild(nullptr);
    shim::disguise({});
    shim::limitBuffers(0);
    shim::refuseFrom(0);
    EXPECT_EQ(clfftTeardown(), CLFFT_SUCCESS);
    session_.reset();
    EXPECT_EQ(shim::tally().liveObjects, before_.liveObjects);
    EXPECT_EQ(shim::tally().misuses, before_.misuses);
  }

  [[nodiscard]] const Session& session() const { return session_.value(); }
  [[nodiscard]] cl_context context() const { return session().context(); }
  [[nodiscard]] cl_command_queue queue() const { return session().queue(); }

  /// The library asks a device about itself once, so it has to forget the real one.
  static void pretend(const shim::Disguise& disguise) {
    clfftTeardown();
    shim::disguise(disguise);
  }

  Outcome expectRight(const Case& test) {
    Outcome outcome = check(session(), test);
    EXPECT_EQ(outcome.fault, "");
    return outcome;
  }

  [[nodiscard]] Plan planFor(const std::string& name, bool inPlace = false) const {
    return {context(), caseOf(name, inPlace).transform};
  }

  [[nodiscard]] BufferHandle buffer(size_t bytes) const {
    return createBuffer(context(), bytes, std::vector<std::byte>(bytes).data());
  }

 private:
  shim::Tally before_;
  std::optional<Session> session_;
};

inline tools::HostData randomInput(const Transform& transform, unsigned seed) {
  tools::HostData data(transform.precision, transform.in.planes(),
                       transform.bufferBytes(transform.in));
  data.randomise(seed);
  return data;
}

/// What one more run of the plan makes of this input.
inline tools::HostData resultOf(const Session& session, const Plan& plan,
                                const Transform& transform, const tools::HostData& input) {
  GuardedBuffers in(session, input);
  GuardedBuffers out(
      session, {transform.precision, transform.out.planes(), transform.bufferBytes(transform.out)});
  plan.enqueue(session.queue(), in.get(), out.get());
  session.finish();
  return (transform.inPlace ? in : out).read();
}

inline testing::AssertionResult contains(const std::string& text, const std::string& words) {
  if (text.find(words) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << text << "\" lacks \"" << words << '"';
}

/// Whether a call failed with this status, and with a message that has these words.
inline testing::AssertionResult refused(clfftStatus actual, clfftStatus expected,
                                        const std::string& words) {
  if (actual == expected) return contains(clfftGetLastErrorMessage(), words);
  return testing::AssertionFailure()
         << clfftGetStatusText(actual) << " instead of " << clfftGetStatusText(expected);
}

}  // namespace clfft::test
