#include "nufft/mode_plans.hpp"

#include "api/to_problem.hpp"

namespace clfft::nufft {
namespace {

/// Mode k is element k of the axis, modulo its length.
Segments segmentsOfModes(Count modes, Count length, clfftModeOrder order) {
  const Count negative = modes / 2;
  if (order == CLFFT_MODES_CENTRED || negative == 0) return wrapped(-negative, modes, length);
  return {{0, modes - negative, 0}, {length - negative, length, modes - negative}};
}

std::shared_ptr<const std::vector<double>> correctionsOf(Count modes, Count length,
                                                         clfftModeOrder order,
                                                         const Window& window) {
  std::vector<double> all(modes);
  const Count zero = order == CLFFT_MODES_CENTRED ? modes / 2 : 0;
  for (Count k = 0; k <= modes / 2; ++k) {
    all[(zero + k) % modes] = all[(zero + modes - k) % modes] =
        window.correction(toDouble(k) / toDouble(length));
  }
  return std::make_shared<const std::vector<double>>(std::move(all));
}

size_t sizeOf(Count count) {
  return static_cast<size_t>(count);
}

Settings settingsOf(std::span<const clfftAxis> axes, Precision precision) {
  Settings settings(axes);
  settings.precision = precision == Precision::Single ? CLFFT_SINGLE : CLFFT_DOUBLE;
  settings.location = CLFFT_OUTOFPLACE;
  return settings;
}

std::unique_ptr<BakedPlan> bake(const Workshop& workshop, Problem problem, Settings settings) {
  settings.effort = workshop.environment->effort;
  return std::make_unique<BakedPlan>(std::move(problem), false, settings,
                                     workshop.device().context(), workshop.device().id());
}

}  // namespace

Modes packedModes(const Lengths& lengths, clfftModeOrder order) {
  Modes modes{lengths, {1}, order};
  for (const Count length : lengths) modes.strides.push_back(modes.strides.back() * length);
  return modes;
}

std::unique_ptr<BakedPlan> planOfModes(const Workshop& workshop, const Grid& grid,
                                       const Modes& modes, Side side, Count vectors) {
  const bool isIn = side == Side::In;
  const std::size_t dimensions = grid.dimensions();
  std::vector<clfftAxis> axes;
  for (std::size_t a = 0; a <= dimensions; ++a) {
    clfftAxis& axis =
        axes.emplace_back(a < dimensions ? clfftAxis{CLFFT_AXIS_FOURIER, sizeOf(grid.lengths[a])}
                                         : clfftAxis{CLFFT_AXIS_BATCH, sizeOf(vectors)});
    axis.inStride = sizeOf((isIn ? modes.strides : grid.strides)[a]);
    axis.outStride = sizeOf((isIn ? grid.strides : modes.strides)[a]);
    if (a < dimensions) (isIn ? axis.inLength : axis.outLength) = sizeOf(modes.lengths[a]);
  }
  Settings settings = settingsOf(axes, grid.precision);
  for (std::size_t a = 0; a < dimensions; ++a) {
    settings.editAxisEnd(a, side).weights =
        correctionsOf(modes.lengths[a], grid.lengths[a], modes.order, grid.window);
  }
  Problem problem = toProblem(settings);
  for (std::size_t a = 0; a < dimensions; ++a) {
    (isIn ? problem.axes[a].input : problem.axes[a].output) =
        segmentsOfModes(modes.lengths[a], grid.lengths[a], modes.order);
  }
  return bake(workshop, std::move(problem), std::move(settings));
}

std::unique_ptr<BakedPlan> convolutionOfModes(const Workshop& workshop, Precision precision,
                                              const Modes& modes, Count vectors) {
  std::vector<clfftAxis> axes;
  for (const Count count : modes.lengths) {
    const size_t stride = sizeOf(modes.strides[axes.size()]);
    axes.push_back({CLFFT_AXIS_CIRCULAR_CONVOLUTION, sizeOf(2 * smoothFrom(count)), stride, stride,
                    sizeOf(count), sizeOf(count), sizeOf(2 * count), sizeOf(count)});
  }
  axes.push_back({CLFFT_AXIS_BATCH, sizeOf(vectors), sizeOf(modes.strides.back()),
                  sizeOf(modes.strides.back())});
  Settings settings = settingsOf(axes, precision);
  Problem problem = toProblem(settings);
  // A shift of both sides changes nothing, so centred modes can stay where they are.
  for (std::size_t a = 0; a < modes.lengths.size() && modes.order == CLFFT_MODES_FFT; ++a) {
    Dimension& axis = problem.axes[a];
    axis.input = axis.output = segmentsOfModes(modes.lengths[a], axis.length, modes.order);
  }
  return bake(workshop, std::move(problem), std::move(settings));
}

}  // namespace clfft::nufft
