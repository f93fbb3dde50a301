// Starts and ends MPI around the tests of device/main.cpp.
#include <fftw3-mpi.h>

#include "distributed/fixture.hpp"

namespace clfft::test {
namespace {

class MpiEnvironment : public testing::Environment {
 public:
  void SetUp() override {
    clfftMpiPlan plan = nullptr;
    EXPECT_EQ(Request{}.create(&plan, nullptr), CLFFT_INVALID_OPERATION);
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    fftw_mpi_init();
  }

  void TearDown() override { MPI_Finalize(); }
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): as GoogleTest registers its tests
[[maybe_unused]] const auto* const kRegistered =
    testing::AddGlobalTestEnvironment(new MpiEnvironment);

}  // namespace
}  // namespace clfft::test
