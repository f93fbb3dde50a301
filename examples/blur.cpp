// Blurs a picture by a linear convolution with a Gaussian, and writes both to blur.pgm.
#define CL_TARGET_OPENCL_VERSION 120
#include <clFFT.hpp>
#include <cmath>
#include <iostream>
#include <numeric>

#include "device.h"
#include "picture.hpp"

namespace {

constexpr int kWidth = 320;
constexpr int kHeight = 200;
constexpr int kRadius = 9;
constexpr int kTaps = 2 * kRadius + 1;

using Picture = std::vector<float>;

Picture ringsAndSquares() {
  Picture picture;
  for (int y = 0; y < kHeight; ++y) {
    for (int x = 0; x < kWidth; ++x) {
      const int ring = static_cast<int>(std::hypot(x - kWidth / 2, y - kHeight / 2)) / 14;
      picture.push_back(static_cast<float>((ring < 6 ? ring : x / 40 + y / 40) % 2));
    }
  }
  return picture;
}

Picture gaussian() {
  Picture taps;
  for (int y = -kRadius; y <= kRadius; ++y) {
    for (int x = -kRadius; x <= kRadius; ++x)
      taps.push_back(std::exp(static_cast<float>(x * x + y * y) / -18));
  }
  const float sum = std::accumulate(taps.begin(), taps.end(), 0.0F);
  for (float& tap : taps) tap /= sum;
  return taps;
}

Picture blurred(Device device, Picture picture, Picture taps) {
  // With the origin at the filter's centre, the result lies where the picture did.
  std::vector<clfft::Axis> axes{{kWidth, CLFFT_AXIS_LINEAR_CONVOLUTION},
                                {kHeight, CLFFT_AXIS_LINEAR_CONVOLUTION}};
  for (clfft::Axis& axis : axes) {
    axis.filterLength = kTaps;
    axis.filterOrigin = kRadius;
  }
  clfft::Plan plan(device.queue, axes, {clfft::Domain::Real});

  cl_mem filter = upload(device, taps.data(), taps.size() * sizeof(float));
  plan.setFilter(filter);
  clReleaseMemObject(filter);
  cl_mem buffer = upload(device, picture.data(), picture.size() * sizeof(float));
  plan.forward(buffer);
  download(device, buffer, picture.data(), picture.size() * sizeof(float));
  clReleaseMemObject(buffer);
  return picture;
}

double meanError(const Picture& picture, const Picture& taps, const Picture& result) {
  double errors = 0;
  for (int at = 0; at < kWidth * kHeight; ++at) {
    double sum = 0;
    for (int tap = 0; tap < kTaps * kTaps; ++tap) {
      const int x = at % kWidth + kRadius - tap % kTaps;
      const int y = at / kWidth + kRadius - tap / kTaps;
      if (x >= 0 && x < kWidth && y >= 0 && y < kHeight) sum += taps[tap] * picture[y * kWidth + x];
    }
    errors += std::abs(sum - result[at]);
  }
  return errors / kWidth / kHeight;
}

}  // namespace

int main() try {
  const Picture picture = ringsAndSquares();
  const Picture taps = gaussian();
  const Device device = openDevice();
  const Picture result = blurred(device, picture, taps);
  closeDevice(device);
  Picture both = picture;
  both.insert(both.end(), result.begin(), result.end());
  writePicture("blur.pgm", kWidth, both);
  return verdict(meanError(picture, taps, result), 1e-6);
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
