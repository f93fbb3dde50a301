// Looks for a chirp of unknown rate and time in noise, with a bank of templates. It draws the score
// of each template at each time in matched_filter.pgm.
#define CL_TARGET_OPENCL_VERSION 120
#include <clFFT.hpp>
#include <complex>
#include <iostream>
#include <random>

#include "device.h"
#include "picture.hpp"

namespace {

constexpr std::size_t kSamples = 640;
constexpr std::size_t kTaps = 256;
constexpr std::size_t kTemplates = 96;
constexpr std::size_t kTimes = kSamples - kTaps + 1;

using Signal = std::vector<std::complex<float>>;

/// One after another, each rising faster than the last.
Signal chirps() {
  Signal taps;
  for (std::size_t number = 0; number < kTemplates; ++number) {
    const double rate = 1e-3 + 5e-5 * static_cast<double>(number);
    for (std::size_t j = 0; j < kTaps; ++j)
      taps.emplace_back(std::polar(1.0, rate * std::pow(j, 2)));
  }
  return taps;
}

/// Template 60 from sample 150 on, in noise of more than twice its power.
Signal recording(const Signal& templates) {
  std::minstd_rand random;
  const auto noise = [&] { return static_cast<float>(random() % 4001) / 1000 - 2; };
  Signal signal;
  while (signal.size() < kSamples) signal.push_back({noise(), noise()});
  for (std::size_t j = 0; j < kTaps; ++j) signal[150 + j] += templates[60 * kTaps + j];
  return signal;
}

std::vector<float> scoresOf(Device device, Signal samples, Signal templates) {
  cl_mem signal = upload(device, samples.data(), samples.size() * sizeof samples[0]);
  cl_mem bank = upload(device, templates.data(), templates.size() * sizeof templates[0]);
  std::vector<float> scores(kTemplates * kTimes);
  cl_mem result = upload(device, nullptr, scores.size() * sizeof(float));

  clfft::Axis time(kSamples, CLFFT_AXIS_LINEAR_CORRELATION);
  time.filterLength = kTaps;
  time.outLength = kTimes;
  clfft::Axis rate(kTemplates, CLFFT_AXIS_BATCH);
  rate.filterLength = kTemplates;  // each item has its own filter
  rate.inLength = 1;               // and all have the same input
  clfft::Plan plan(device.queue, {time, rate}, {clfft::Domain::Complex, 1, CLFFT_OUTOFPLACE});
  plan.setScale(CLFFT_FORWARD, 1.0 / kTaps);
  plan.setResultForm(CLFFT_RESULT_MAGNITUDE);
  plan.setFilter(bank);
  plan.forward(signal, result);

  download(device, result, scores.data(), scores.size() * sizeof(float));
  for (cl_mem buffer : {signal, bank, result}) clReleaseMemObject(buffer);
  return scores;
}

double meanError(const Signal& signal, const Signal& templates, const std::vector<float>& scores) {
  double errors = 0;
  for (std::size_t at = 0; at < scores.size(); ++at) {
    std::complex<double> sum;
    for (std::size_t j = 0; j < kTaps; ++j)
      sum += std::conj(templates[at / kTimes * kTaps + j]) * signal[at % kTimes + j];
    errors += std::abs(std::abs(sum) / kTaps - scores[at]);
  }
  return errors / kTemplates / kTimes;
}

}  // namespace

int main() try {
  const Signal templates = chirps();
  const Signal signal = recording(templates);
  const Device device = openDevice();
  const std::vector<float> scores = scoresOf(device, signal, templates);
  closeDevice(device);
  writePicture("matched_filter.pgm", kTimes, scores);
  const std::size_t best = std::max_element(scores.begin(), scores.end()) - scores.begin();
  std::cout << "template " << best / kTimes << " matches best, at sample " << best % kTimes << "\n";
  return verdict(meanError(signal, templates, scores), 1e-6);
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
