// A polyphase filter bank cuts a wide band into narrow channels. It draws their power over time in
// channeliser.pgm: a steady carrier, and a tone that sweeps across it.
#define CL_TARGET_OPENCL_VERSION 120
#include <clFFT.hpp>
#include <cmath>
#include <complex>
#include <iostream>

#include "device.h"
#include "picture.hpp"

namespace {

constexpr int kChannels = 128;
constexpr int kTaps = 8;
constexpr int kFrames = 96;
constexpr int kFilterLength = kTaps * kChannels;
constexpr int kSamples = (kFrames - 1) * kChannels + kFilterLength;

using Samples = std::vector<std::complex<float>>;

constexpr const char* kChanneliser = R"(
  in complex signal[len(n)*frame + len(n)*tap + n]
  in real filter[tap, n]
  out channels[frame, k] = fft(sum(filter * signal, tap), n -> k)
)";

/// A windowed sinc, one channel wide.
std::vector<float> lowPass() {
  std::vector<float> taps;
  for (int i = 0; i < kFilterLength; ++i) {
    const double angle = PI * (i + 0.5 - kFilterLength / 2.0) / kChannels;
    const double window = std::pow(std::cos(angle / kTaps), 2);
    taps.push_back(static_cast<float>(window * std::sin(angle) / angle / kChannels));
  }
  return taps;
}

Samples channelsOf(Device device, Samples samples, std::vector<float> taps) {
  Samples result(std::size_t{kFrames} * kChannels);
  cl_mem signal = upload(device, samples.data(), samples.size() * sizeof samples[0]);
  cl_mem filter = upload(device, taps.data(), taps.size() * sizeof taps[0]);
  cl_mem channels = upload(device, nullptr, result.size() * sizeof result[0]);

  clfft::Formula channeliser(device.queue, kChanneliser);
  channeliser.setArray("signal", {kSamples});
  channeliser.setArray("filter", {kTaps, kChannels});
  channeliser.setBuffer("signal", signal);
  channeliser.setBuffer("filter", filter);
  channeliser.setBuffer("channels", channels);
  channeliser.enqueue();

  download(device, channels, result.data(), result.size() * sizeof result[0]);
  for (cl_mem buffer : {signal, filter, channels}) clReleaseMemObject(buffer);
  return result;
}

/// The long way: shift the channel down to 0, and filter.
std::complex<double> definingSum(const Samples& samples, const std::vector<float>& taps, int frame,
                                 int channel) {
  std::complex<double> sum;
  for (int i = 0; i < kFilterLength; ++i) {
    sum += std::complex<double>(taps[i] * samples[frame * kChannels + i]) *
           std::polar(1.0, -2 * PI * i * channel / kChannels);
  }
  return sum;
}

}  // namespace

int main() try {
  Samples samples;
  for (int n = 0; n < kSamples; ++n)
    samples.emplace_back(std::polar(1.0, 2 * PI * 0.3 * n) +
                         std::polar(1.0, PI * n * n / kSamples));
  const std::vector<float> taps = lowPass();
  const Device device = openDevice();
  const Samples channels = channelsOf(device, samples, taps);
  closeDevice(device);

  std::vector<float> pixels;  // from -60 dB to 0
  for (const std::complex<float> value : channels)
    pixels.push_back(1 + std::log10(std::abs(value)) / 3);
  writePicture("channeliser.pgm", kChannels, pixels);

  double error = 0;
  for (int at = 0; at < kFrames * kChannels; at += 7) {
    const std::complex<double> exact = definingSum(samples, taps, at / kChannels, at % kChannels);
    error += std::norm(exact - std::complex<double>(channels[at]));
  }
  return verdict(std::sqrt(error * 7 / kFrames / kChannels), 1e-7);
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
