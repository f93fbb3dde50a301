// clfftPackStrides. It needs no device.
#include <cstring>

#include "device/fixture.hpp"
#include "support/raw_enum.hpp"

namespace clfft::test {
namespace {

using InAndOutStrides = std::vector<std::pair<size_t, size_t>>;

InAndOutStrides packedStrides(std::vector<clfftAxis> axes, clfftLayout in, clfftLayout out,
                              clfftResultLocation location) {
  EXPECT_EQ(clfftPackStrides(axes.size(), axes.data(), in, out, location), CLFFT_SUCCESS);
  InAndOutStrides strides;
  for (const clfftAxis& axis : axes) strides.emplace_back(axis.inStride, axis.outStride);
  return strides;
}

TEST(PackStrides, FollowsTheLayouts) {
  const std::vector<clfftAxis> axes{{.length = 7}, {.length = 5}, {CLFFT_AXIS_BATCH, 2}};
  const InAndOutStrides whole{{1, 1}, {7, 7}, {35, 35}};
  EXPECT_EQ(packedStrides(axes, CLFFT_COMPLEX_PLANAR, CLFFT_COMPLEX_PLANAR, CLFFT_INPLACE), whole);
  EXPECT_EQ(packedStrides(axes, CLFFT_REAL, CLFFT_REAL, CLFFT_INPLACE), whole);
  EXPECT_EQ(packedStrides(axes, CLFFT_REAL, CLFFT_COMPLEX_INTERLEAVED, CLFFT_OUTOFPLACE), whole);
  EXPECT_EQ(packedStrides(axes, CLFFT_REAL, CLFFT_COMPLEX_INTERLEAVED, CLFFT_INPLACE),
            (InAndOutStrides{{1, 1}, {14, 7}, {70, 35}}));
  EXPECT_EQ(packedStrides(axes, CLFFT_REAL, CLFFT_HERMITIAN_PLANAR, CLFFT_OUTOFPLACE),
            (InAndOutStrides{{1, 1}, {7, 4}, {35, 20}}));
  EXPECT_EQ(packedStrides(axes, CLFFT_HERMITIAN_INTERLEAVED, CLFFT_REAL, CLFFT_INPLACE),
            (InAndOutStrides{{1, 1}, {4, 8}, {20, 40}}));
}

TEST(PackStrides, HalvesTheFirstTransformedAxis) {
  EXPECT_EQ(packedStrides({{CLFFT_AXIS_BATCH, 3}, {.length = 6}, {.length = 2}}, CLFFT_REAL,
                          CLFFT_HERMITIAN_INTERLEAVED, CLFFT_OUTOFPLACE),
            (InAndOutStrides{{1, 1}, {3, 3}, {18, 12}}));
}

TEST(PackStrides, StoredLengthsCountOnlyOutOfPlace) {
  const std::vector<clfftAxis> axes{{.length = 8, .inLength = 5, .outLength = 3}, {.length = 2}};
  EXPECT_EQ(packedStrides(axes, CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED, CLFFT_OUTOFPLACE),
            (InAndOutStrides{{1, 1}, {5, 3}}));
  EXPECT_EQ(packedStrides(axes, CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED, CLFFT_INPLACE),
            (InAndOutStrides{{1, 1}, {10, 5}}));
}

TEST(PackStrides, KeepsGivenStridesAndGoesOnFromTheirSize) {
  constexpr size_t kBackwards = 0 - size_t{2};
  EXPECT_EQ(
      packedStrides(
          {{.length = 4, .inStride = kBackwards}, {.length = 3, .outStride = 10}, {.length = 2}},
          CLFFT_REAL, CLFFT_REAL, CLFFT_OUTOFPLACE),
      (InAndOutStrides{{kBackwards, 1}, {8, 10}, {24, 30}}));
}

TEST(PackStrides, RefusesBadInputAndThenChangesNothing) {
  constexpr auto kBad = CLFFT_INVALID_ARG_VALUE;
  std::array<clfftAxis, 2> axes{{{.length = 4}, {.length = 0}}};
  const auto pack = [&](size_t count, int in, int out, int location) {
    return clfftPackStrides(count, axes.data(), RawEnum<clfftLayout>(in), RawEnum<clfftLayout>(out),
                            RawEnum<clfftResultLocation>(location));
  };
  EXPECT_TRUE(refused(clfftPackStrides(1, nullptr, CLFFT_REAL, CLFFT_REAL, CLFFT_INPLACE),
                      CLFFT_INVALID_HOST_PTR, "the axes"));
  EXPECT_TRUE(refused(pack(0, 1, 1, 1), kBad, "no axes"));
  EXPECT_TRUE(refused(pack(1, 0, 1, 1), kBad, "layout"));
  EXPECT_TRUE(refused(pack(1, 1, ENDLAYOUT, 1), kBad, "layout"));
  EXPECT_TRUE(refused(pack(1, 1, 1, ENDPLACE), kBad, "result location"));
  EXPECT_TRUE(refused(pack(2, 1, 1, 1), kBad, "the 2nd axis has the length 0"));
  axes[1].length = 2;
  axes[0].outStride = SIZE_MAX / 4;
  EXPECT_TRUE(refused(pack(2, 1, 1, 1), kBad, "output stride of the 2nd axis overflows"));
  std::memset(&axes[1].kind, 1, sizeof axes[1].kind);
  EXPECT_TRUE(refused(pack(2, 1, 1, 1), kBad, "the 2nd axis has the kind"));
  EXPECT_EQ(axes[0].inStride, 0);
  EXPECT_EQ(axes[1].inStride, 0);
}

}  // namespace
}  // namespace clfft::test
