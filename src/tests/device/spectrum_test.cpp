// The whole spectrum of real samples, and the sign of the exponent. check() tests the symmetry.
#include "device/extension_fixture.hpp"

namespace clfft::test {
namespace {

using Spectra = Extensions;

TEST_F(Spectra, AShortLineIsWholeInOnePass) {
  for (const shim::Disguise& device : {gpu(64, 8192), cpu(8, 65536)}) {
    pretend(device);
    for (const char* name : {"r2c:256:s:9:spectrum=whole", "r2c:101:d:9:spectrum=whole"})
      EXPECT_EQ(expectRight(caseOf(name)).passes(), 1) << name;
  }
}

TEST_F(Spectra, SeveralAxesAndLongLinesAreExactlySymmetric) {
  for (const shim::Disguise& device : {gpu(16, 1024), cpu(4, 4096)}) {
    pretend(device);
    expectRight(caseOf("r2c:6x5x4:s:3:spectrum=whole"));
    expectRight(caseOf("r2c:1000:s:spectrum=whole", true));
  }
}

TEST_F(Spectra, TheOppositeSignConjugatesTheBins) {
  ASSERT_EQ(create({{CLFFT_AXIS_FOURIER, 4, 1, 1}}), CLFFT_SUCCESS);
  clfftSetLayout(plan(), CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED);
  EXPECT_TRUE(refused(clfftSetPlanExponentSign(plan(), 0), CLFFT_INVALID_ARG_VALUE, "not 0"));
  EXPECT_EQ(clfftSetPlanExponentSign(plan(), 1), CLFFT_SUCCESS);
  cl_int sign = 0;
  EXPECT_EQ(clfftGetPlanExponentSign(plan(), &sign), CLFFT_SUCCESS);
  EXPECT_EQ(sign, 1);
  const BufferHandle data = holding({1, 2, 3, 4, 0, 0});
  EXPECT_EQ(run(data.get()), CLFFT_SUCCESS);
  EXPECT_EQ(contents(data, 6), (Floats{10, 0, -2, -2, -2, 0}));

  ASSERT_EQ(create({{CLFFT_AXIS_DCT2, 4, 1, 1}}), CLFFT_SUCCESS);
  EXPECT_TRUE(refused(clfftSetPlanExponentSign(plan(), 1), CLFFT_INVALID_OPERATION, "no Fourier"));
}

}  // namespace
}  // namespace clfft::test
