// What the channels of host arrays keep between calls.
#include "runtime/channels.hpp"

#include <gtest/gtest.h>

#include "tools/devices.hpp"

namespace clfft {
namespace {

TEST(Channels, KeepLargeBuffersWithinTheirShareOfTheMemory) {
  const tools::Session session(tools::preferredDevice());
  const auto memory = query<cl_ulong>(session.device(), CL_DEVICE_GLOBAL_MEM_SIZE);
  const Count bytes = static_cast<Count>(memory) / Channels::kShareOfMemory;
  if (bytes <= 2 * Channel::kUsualChunkBytes) GTEST_SKIP() << "the device is too small to keep one";
  const auto channels = std::make_shared<Channels>(session.context(), session.device());
  // Held, so that no new buffer can have the address of one that was dropped.
  const auto bufferFor = [&](Channels::Lease& lease, Side side) {
    return BufferHandle::retain(lease[0].buffer(side, 0, bytes));
  };

  std::optional<Channels::Lease> lease(std::in_place, channels, 1);
  const BufferHandle input = bufferFor(*lease, Side::In);
  const BufferHandle output = bufferFor(*lease, Side::Out);
  lease.emplace(channels, 1);
  EXPECT_EQ(bufferFor(*lease, Side::In).get(), input.get());
  EXPECT_NE(bufferFor(*lease, Side::Out).get(), output.get());
}

}  // namespace
}  // namespace clfft
