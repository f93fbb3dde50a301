// Whole jobs of signal processing, each written twice: as one plan of this library, and as cuFFT's
// users write it, with small kernels between the transforms.
#pragma once

#include "bench/cuda.hpp"

namespace clfft::bench {

using Floats = std::vector<float>;
using Values = std::span<const float>;

/// A job that is set up on the device. It owns its buffers and plans.
struct Pipeline {
  Runner run;
  std::function<Floats()> result;  ///< waits for the runs
};

/// y[f][n] = sum over j of conj(h[f][j]) * x[n + j], wherever the taps lie within the signal.
/// Results are `samples` apart, so each filter's are followed by `taps - 1` unspecified values.
struct FilterBank {
  size_t samples = 0;
  size_t taps = 0;
  size_t filters = 1;
  bool isReal = false;

  [[nodiscard]] size_t results() const { return samples - taps + 1; }
  [[nodiscard]] size_t floatsPerSample() const { return isReal ? 1 : 2; }
};

/// The power of each bin of each frame of a real signal, under a window.
struct Spectrogram {
  size_t samples = 0;
  size_t frame = 0;
  size_t hop = 0;

  [[nodiscard]] size_t frames() const { return (samples - frame) / hop + 1; }
  [[nodiscard]] size_t bins() const { return frame / 2 + 1; }
};

/// One Richardson-Lucy iteration, where blur is the circular convolution with a point-spread
/// function as large as the volume: estimate *= adjoint(image / blur(estimate)).
struct Deconvolution {
  std::array<size_t, 3> lengths{};

  [[nodiscard]] size_t voxels() const { return lengths[0] * lengths[1] * lengths[2]; }
};

/// A job of the folder "formulas".
struct FormulaJob {
  struct Input {
    std::string name;
    std::vector<size_t> lengths;
    Floats values;
  };

  std::string name;
  std::vector<Input> inputs;  ///< in the text's order
  std::vector<std::pair<std::string, size_t>> sizes;
};

/// The result is all outputs, one after another.
Pipeline withOurs(const tools::Session& session, const FormulaJob& job);
Pipeline withCufft(const Cuda& cuda, const FormulaJob& job);

Pipeline withOurs(const tools::Session& session, const FilterBank& job, Values signal, Values taps);
Pipeline withOurs(const tools::Session& session, const Spectrogram& job, Values signal,
                  Values window);
Pipeline withOurs(const tools::Session& session, const Deconvolution& job, Values image,
                  Values spread);

/// By overlap-save with blocks of this length, which may be that of the whole signal.
Pipeline withCufft(const Cuda& cuda, const FilterBank& job, Values signal, Values taps,
                   size_t block);
Pipeline withCufft(const Cuda& cuda, const Spectrogram& job, Values signal, Values window);
Pipeline withCufft(const Cuda& cuda, const Deconvolution& job, Values image, Values spread);

}  // namespace clfft::bench
