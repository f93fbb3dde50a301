// Richardson-Lucy deconvolution of a volume, with one plan and no kernel of its own. It draws the
// middle plane of the object, of its blurred image and of the estimate in deconvolve.pgm.
#define CL_TARGET_OPENCL_VERSION 120
#include <array>
#include <clFFT.hpp>
#include <iostream>

#include "device.h"
#include "picture.hpp"

namespace {

constexpr std::array<std::size_t, 3> kSize{96, 80, 12};
constexpr std::size_t kPlane = kSize[0] * kSize[1];
constexpr std::size_t kVoxels = kPlane * kSize[2];
constexpr int kIterations = 40;

/// The point-spread function is the product of this along each axis. It is lopsided, so that its
/// adjoint differs from it.
constexpr std::array kSpread{0.04, 0.08, 0.14, 0.3, 0.22, 0.13, 0.09};
constexpr std::size_t kTaps = kSpread.size();
constexpr std::size_t kOrigin = 3;

using Volume = std::vector<float>;

/// Forward, it divides the image by the blurred estimate. Backward, it corrects the estimate.
const char* const kCombine = R"(
  float combine(float value, const ulong* i, __global void* data, const float* backward) {
    const float other = ((__global float*)data)[i[0] + 96 * (i[1] + 80 * i[2])];
    return backward[0] != 0 ? other * value : other / value;
  })";

/// Thin shells around a common centre, on a dim background.
Volume shells() {
  Volume object;
  for (std::size_t at = 0; at < kVoxels; ++at) {
    const auto from = [](std::size_t index, double centre) {
      return static_cast<double>(index) - centre;
    };
    const double radius = std::hypot(from(at % kSize[0], 48), from(at / kSize[0] % kSize[1], 40),
                                     from(at / kPlane, 6));
    object.push_back(radius < 36 && static_cast<int>(radius) % 7 < 2 ? 1 : 0.05F);
  }
  return object;
}

/// By the defining sums, one axis after another.
Volume blurred(Volume volume, bool adjoint) {
  std::size_t stride = 1;
  for (const std::size_t length : kSize) {
    const Volume before = volume;
    for (std::size_t at = 0; at < kVoxels; ++at) {
      const std::size_t n = at / stride % length;
      double sum = 0;
      for (std::size_t j = 0; j < kTaps; ++j) {
        const std::size_t m =
            (adjoint ? n + length + j - kOrigin : n + length + kOrigin - j) % length;
        sum += kSpread.at(j) * before[at + m * stride - n * stride];
      }
      volume[at] = static_cast<float>(sum);
    }
    stride *= length;
  }
  return volume;
}

Volume deconvolved(Device device, Volume measured) {
  Volume taps;
  for (const double z : kSpread) {
    for (const double y : kSpread) {
      for (const double x : kSpread) taps.push_back(static_cast<float>(x * y * z));
    }
  }
  constexpr std::size_t kBytes = kVoxels * sizeof(float);
  cl_mem spread = upload(device, taps.data(), taps.size() * sizeof(float));
  cl_mem image = upload(device, measured.data(), kBytes);
  cl_mem estimate = upload(device, measured.data(), kBytes);
  cl_mem ratio = upload(device, nullptr, kBytes);

  std::vector<clfft::Axis> axes;
  for (const std::size_t length : kSize) {
    clfft::Axis& axis = axes.emplace_back(length, CLFFT_AXIS_CIRCULAR_CONVOLUTION);
    axis.filterLength = kTaps;
    axis.filterOrigin = kOrigin;
  }
  clfft::Plan blur(device.queue, axes, {clfft::Domain::Real, 1, CLFFT_OUTOFPLACE});
  blur.setIndexedCallback(CLFFT_OUTPUT, "combine", kCombine);
  blur.setFilter(spread);
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    blur.setCallbackData(CLFFT_OUTPUT, image, {0});
    blur.forward(estimate, ratio);
    blur.setCallbackData(CLFFT_OUTPUT, estimate, {1});
    blur.backward(ratio, estimate);
  }

  download(device, estimate, measured.data(), kBytes);
  for (cl_mem buffer : {spread, image, estimate, ratio}) clReleaseMemObject(buffer);
  return measured;
}

Volume deconvolvedOnHost(const Volume& image) {
  Volume estimate = image;
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    Volume ratio = blurred(estimate, false);
    for (std::size_t at = 0; at < kVoxels; ++at) ratio[at] = image[at] / ratio[at];
    const Volume correction = blurred(ratio, true);
    for (std::size_t at = 0; at < kVoxels; ++at) estimate[at] *= correction[at];
  }
  return estimate;
}

double meanDistance(const Volume& a, const Volume& b) {
  double sum = 0;
  for (std::size_t at = 0; at < kVoxels; ++at) sum += std::abs(a[at] - b[at]);
  return sum / kVoxels;
}

}  // namespace

int main() try {
  const Volume object = shells();
  const Volume image = blurred(object, false);
  const Device device = openDevice();
  const Volume estimate = deconvolved(device, image);
  closeDevice(device);

  std::vector<float> pixels;
  for (std::size_t row = 0; row < kSize[1]; ++row) {
    for (const Volume* volume : {&object, &image, &estimate}) {
      const float* const start = &(*volume)[kVoxels / 2 + row * kSize[0]];
      pixels.insert(pixels.end(), start, std::next(start, kSize[0]));
    }
  }
  writePicture("deconvolve.pgm", 3 * kSize[0], pixels);
  std::cout.precision(2);
  std::cout << "the mean distance from the object fell from " << meanDistance(image, object)
            << " to " << meanDistance(estimate, object) << "\n";
  return verdict(meanDistance(estimate, deconvolvedOnHost(image)), 1e-5);
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
