// Programs that no public call makes, run through the library's own runtime.
#include <gtest/gtest.h>

#include <numeric>

#include "runtime/compiler.hpp"
#include "runtime/executor.hpp"
#include "tools/devices.hpp"

namespace clfft {
namespace {

/// Moves element n of a row to (n + 1) % 60. Each of three groups takes 20, through local memory.
FixedKernel rotation() {
  return {.name = "rotation",
          .source = R"(
void rotation(__global const clfft_real* from, const clfft_index* from_strides,
              __global clfft_real* to, const clfft_index* to_strides,
              clfft_index group, __local clfft_real* shared) {
  for (int i = get_local_id(0); i < 40; i += get_local_size(0))
    shared[i] = from[(20 * group + i / 2) * from_strides[0] + i % 2];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 39 - get_local_id(0); i >= 0; i -= get_local_size(0))
    to[(20 * group + i / 2 + 1) % 60 * to_strides[0] + i % 2] = shared[i];
})",
          .groups = 3,
          .threads = 8,
          .localScalars = 40};
}

class FixedKernels : public testing::TestWithParam<KernelStyle> {
 protected:
  static constexpr Count kLength = 60;
  static constexpr Count kRows = 7;
  static constexpr std::size_t kScalars = 2 * kLength * kRows;

  FixedKernels() { std::iota(samples_.begin(), samples_.end(), 1.0F); }

  static Array rows(Buffer buffer) {
    return {{.buffer = buffer}, packedShape(std::array{kLength, kRows})};
  }

  static Along row() { return {Dimension{{.length = kLength}}}; }

  /// Gives the output, and keeps the routine.
  std::vector<float> run(const Request& request) {
    routine_ = Compiler(session_.context(), session_.device(), GetParam()).routineFor(request, {});
    const std::size_t bytes = kScalars * sizeof(float);
    const BufferHandle input = createBuffer(session_.context(), bytes, samples_.data());
    const BufferHandle output = createBuffer(session_.context(), bytes);
    const BufferHandle scratch = createBuffer(session_.context(), routine_->scratchBytes + 1);
    std::vector<char> zeros(routine_->counterBytes() + 1);
    const BufferHandle counters = createBuffer(session_.context(), zeros.size(), zeros.data());
    clfft::Run run{.queue = session_.queue()};
    run[Buffer::Input].planes = {input.get()};
    run[Buffer::Output].planes = {
        (request.demands.overlap == Overlap::None ? output : input).get()};
    run[Buffer::Scratch].planes = {scratch.get()};
    run[Buffer::Counters].planes = {counters.get()};
    Executor(routine_).enqueue(run, nullptr, nullptr);
    std::vector<float> results(kScalars);
    session_.read(run[Buffer::Output].planes[0], std::as_writable_bytes(std::span(results)));
    return results;
  }

  [[nodiscard]] const Routine& routine() const { return *routine_; }

  /// The scalar that a rotation by so many places puts at an index.
  [[nodiscard]] float rotated(std::size_t index, std::size_t places) const {
    constexpr std::size_t kRow = 2 * kLength;
    return samples_[index / kRow * kRow + (index + kRow - 2 * places) % kRow];
  }

 private:
  tools::Session session_{tools::preferredDevice()};
  std::vector<float> samples_ = std::vector<float>(kScalars);
  std::shared_ptr<const Routine> routine_;
};

TEST_P(FixedKernels, AloneIsOneLaunchWithItsName) {
  Program program{.arrays = {rows(Buffer::Input), rows(Buffer::Output)}};
  program.append(Fixed{{row()}, rotation()}, Program::kOutput);
  const std::vector<float> results = run({program});
  for (std::size_t i = 0; i < kScalars; ++i) ASSERT_EQ(results[i], rotated(i, 1)) << i;
  ASSERT_EQ(routine().launches.size(), 1U);
  EXPECT_EQ(routine().launches[0].name, "rotation");
  EXPECT_EQ(routine().launches[0].bytesRead, kScalars * sizeof(float));
  EXPECT_EQ(routine().scratchBytes, 0U);
}

TEST_P(FixedKernels, InPlaceAndBetweenStepsGetsCopies) {
  Program program{.arrays = {rows(Buffer::Input), rows(Buffer::Output)}};
  program.append(Fixed{{row()}, rotation()});
  program.append(Pointwise{{Divide{4}}}, Program::kOutput);
  const std::vector<float> results = run({program, {.overlap = Overlap::SameStart}});
  for (std::size_t i = 0; i < kScalars; ++i) ASSERT_EQ(results[i], rotated(i, 1) / 4) << i;
}

// Two forward transforms reverse a row, and multiply it by its length.
TEST_P(FixedKernels, IsSlicedWithTheTransformsAroundIt) {
  Program program{.arrays = {rows(Buffer::Input), rows(Buffer::Output)}};
  Array temporary = rows(Buffer::Scratch);
  temporary.isTemporary = true;
  program.append(Fixed{{row()}, rotation()}, program.add(temporary));
  program.append(Transform{.axes = {row()}}, program.add(temporary));
  program.append(Transform{.axes = {row()}}, program.add(temporary));
  program.append(Fixed{{row()}, rotation()}, Program::kOutput);
  const Count limit = kScalars * sizeof(float) * 2;
  const std::vector<float> results = run({program, {.scratchLimit = limit}});
  EXPECT_LE(routine().scratchBytes, limit);
  for (std::size_t i = 0; i < kScalars; ++i) {
    const std::size_t place = i / 2 % kLength;
    const std::size_t mirrored = i - 2 * place + 2 * ((kLength - place) % kLength);
    ASSERT_NEAR(results[i] / kLength, rotated(mirrored, 0), 1e-3) << i;
  }
}

INSTANTIATE_TEST_SUITE_P(Styles, FixedKernels,
                         testing::Values(KernelStyle::Fastest, KernelStyle::Plain));

}  // namespace
}  // namespace clfft
