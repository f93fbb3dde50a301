// Refocuses a hologram at many depths, and draws them side by side in refocus.pgm. The transfer
// functions are computed where they are needed, and never stored. Lengths are in pixels.
#define CL_TARGET_OPENCL_VERSION 120
#include <clFFT.hpp>
#include <cmath>
#include <complex>
#include <iostream>

#include "device.h"
#include "picture.hpp"

namespace {

constexpr int kSize = 96;
constexpr int kDepths = 6;
constexpr double kWavelength = 0.5;
constexpr double kSpacing = 25;

constexpr const char* kRefocus = R"(
  in complex field[y, x]
  scalar wavelength, spacing
  f2 = (mode(ky) / len(y))^2 + (mode(kx) / len(x))^2
  moved = fft(field, y -> ky, x -> kx) * cis(-pi * wavelength * spacing * index(depth) * f2)
  out intensity[y, depth, x] = abs2(ifft(moved, ky -> y, kx -> x))
)";

/// The exact field of two Gaussian beams, whose foci lie at the depths 1 and 4.
std::complex<double> beams(int x, int y, int depth) {
  const auto beam = [&](int centre, int focus) {
    constexpr double kWaist = 2.5;
    const std::complex<double> spread(
        1, kWavelength * kSpacing * (depth - focus) / (PI * kWaist * kWaist));
    const double r2 = std::pow(x - centre, 2) + std::pow(y - centre, 2);
    return std::exp(-r2 / (kWaist * kWaist * spread)) / spread;
  };
  return beam(38, 1) + beam(58, 4);
}

std::vector<float> refocused(Device device, std::vector<std::complex<float>> hologram) {
  std::vector<float> pixels(hologram.size() * kDepths);
  cl_mem field = upload(device, hologram.data(), hologram.size() * sizeof hologram[0]);
  cl_mem intensity = upload(device, nullptr, pixels.size() * sizeof pixels[0]);

  clfft::Formula refocus(device.queue, kRefocus);
  refocus.setArray("field", {kSize, kSize});
  refocus.setLength("depth", kDepths);
  refocus.setScalar("wavelength", kWavelength);
  refocus.setScalar("spacing", kSpacing);
  refocus.setBuffer("field", field);
  refocus.setBuffer("intensity", intensity);
  refocus.enqueue();

  download(device, intensity, pixels.data(), pixels.size() * sizeof pixels[0]);
  clReleaseMemObject(intensity);
  clReleaseMemObject(field);
  return pixels;
}

}  // namespace

int main() try {
  std::vector<std::complex<float>> hologram;
  for (int at = 0; at < kSize * kSize; ++at)
    hologram.emplace_back(beams(at % kSize, at / kSize, 0));
  const Device device = openDevice();
  const std::vector<float> pixels = refocused(device, hologram);
  closeDevice(device);
  writePicture("refocus.pgm", std::size_t{kDepths} * kSize, pixels);

  double errors = 0;
  double all = 0;
  for (int at = 0; at < kSize * kDepths * kSize; ++at) {
    const double exact = std::norm(beams(at % kSize, at / kSize / kDepths, at / kSize % kDepths));
    errors += std::abs(pixels[at] - exact);
    all += exact;
  }
  return verdict(errors / all, 2e-6);
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
