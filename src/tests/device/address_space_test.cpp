// Only for a 32-bit process, which can see a device with more memory than it can address.
#include "device/fixture.hpp"

namespace clfft::test {
namespace {

class AddressSpace : public DeviceTest {
 protected:
  /// A packed line, or a batch of them, in place.
  clfftStatus bake(size_t length, size_t batch) {
    pretend({.memoryBytes = cl_ulong{64} << 30});
    shim::limitBuffers(SIZE_MAX, false);
    clfftPlanHandle plan = 0;
    cl_command_queue one = queue();
    EXPECT_EQ(clfftCreateDefaultPlan(&plan, context(), CLFFT_1D, &length), CLFFT_SUCCESS);
    EXPECT_EQ(clfftSetPlanBatchSize(plan, batch), CLFFT_SUCCESS);
    return clfftBakePlan(plan, 1, &one, nullptr, nullptr);
  }
};

TEST_F(AddressSpace, DataOf4GiBIsRefused) {
  EXPECT_TRUE(refused(bake(16, 1 << 25), CLFFT_INVALID_BUFFER_SIZE, "4294967296 bytes"));
}

// The data takes 2 GiB, and the convolution for this prime is over twice as long.
TEST_F(AddressSpace, ScratchOf4GiBIsRefused) {
  EXPECT_TRUE(refused(bake(268435459, 1), CLFFT_MEM_OBJECT_ALLOCATION_FAILURE, "scratch"));
}

// The process could not hold these tables whole, and never tries to. They fit the buffer that the
// device claims to have, so only the real driver refuses them.
TEST_F(AddressSpace, TablesThatTheDriverRefusesGiveItsStatus) {
  EXPECT_TRUE(refused(bake(134217757, 1), CLFFT_INVALID_BUFFER_SIZE, "clCreateBuffer"));
}

}  // namespace
}  // namespace clfft::test
