#include "nufft/normal_operator.hpp"

namespace clfft::nufft {

// T has twice the modes along each axis. It is made of 2^d blocks, each of which is a type 1 on
// the plan's own grid, of weights whose phases move the block to the centre.
NormalOperator::NormalOperator(PointSet& points, cl_mem weights, Modes modes, int sign,
                               Count vectors)
    : workshop_(points.workshop()),
      precision_(points.scheme().grid.precision),
      modes_(std::move(modes)),
      vectors_(vectors),
      plan_(convolutionOfModes(workshop_, precision_, modes_, vectors)) {
  const auto& [grid, tiling, hasFactors] = points.scheme();
  const Device& device = workshop_.device();
  Lengths doubled;
  for (const Count length : modes_.lengths) doubled.push_back(2 * length);
  Modes block = packedModes(doubled, CLFFT_MODES_CENTRED);
  block.lengths = modes_.lengths;
  const std::unique_ptr<BakedPlan> toBlock = planOfModes(workshop_, grid, block, Side::Out, 1);

  Reusable carries;
  Reusable values;
  Reusable cells;
  Reusable taps;
  if (const Count bytes = prepareSpreading(points, 1); bytes > 0) carries.resize(device, bytes);
  values.resize(device, points.count() * grid.complexBytes());
  cells.resize(device, grid.bytes());
  taps.resize(device, block.strides.back() * grid.complexBytes());
  const QueueHandle queue = createQueue(device.context(), device.id());
  Commands commands(queue.get(), {});
  const Triple lengths = grid.cells();
  for (unsigned halves = 0; halves < 1U << grid.dimensions(); ++halves) {
    std::array<Count, 3> shifts{};
    Count firstTap = 0;
    for (std::size_t a = 0; a < grid.dimensions(); ++a) {
      const Count count = modes_.lengths[a];
      const Count first = (halves >> a & 1U) * count;
      shifts.at(a) = first - count + count / 2;
      firstTap += first * block.strides[a];
    }
    commands.launch(points.kernel(Task::Modulate),
                    {tiling.groupsFor(points.count(), tiling.threads),
                     {points.sorted().points, points.sorted().order, weights, values.get()},
                     {points.count(), grid.window.width, lengths.x, lengths.y, lengths.z, shifts[0],
                      shifts[1], shifts[2]},
                     {toDouble(-sign)}});
    spread(points, {{values.get()}, {cells.get()}}, carries.get(), commands);
    Run run{.orientation = toDouble(sign)};
    run[Buffer::Input] = {{cells.get()}};
    run[Buffer::Output] = Vectors{taps.get(), firstTap}.memory();
    commands.run(*toBlock, run);
  }
  commands.setFilter(*plan_, taps.get());
  commands.finish();
}

BakedPlan& NormalOperator::planFor(Count vectors) {
  if (vectors != vectors_) {
    std::unique_ptr<BakedPlan> plan = convolutionOfModes(workshop_, precision_, modes_, vectors);
    plan->takeFilterOf(*plan_);
    plan_ = std::move(plan);
    vectors_ = vectors;
  }
  return *plan_;
}

}  // namespace clfft::nufft
