// A GPU's schedules vary in their radices, their staging, the lines in a tile, the size of the
// group and the form of the exchange. Each of these is one loop, from the outermost to the
// innermost.
#include <algorithm>
#include <array>
#include <limits>

#include "plan/cost/cost_model.hpp"
#include "plan/cost/occupancy.hpp"
#include "plan/scheduling/enumerate.hpp"
#include "plan/scheduling/radices.hpp"
#include "plan/scheduling/validity.hpp"

namespace clfft {
namespace {

constexpr std::array<Count, 19> kLineCounts{1,  2,  3,  4,  5,  6,  8,   10,  12,        16,
                                            20, 24, 32, 48, 64, 96, 128, 192, kMostLines};

class GpuEnumerator {
 public:
  GpuEnumerator(const Pass& pass, const DeviceTraits& device, Spills spills,
                const ScheduleSink& sink)
      : pass_(pass),
        device_(device),
        costs_(gpuCoefficients(device)),
        spills_(spills),
        sink_(sink),
        in_(accessOf(pass, Side::In)),
        out_(accessOf(pass, Side::Out)),
        linesInBlock_(elementCount(pass.innerLoops())) {}

  void varyRadices() {
    for (Radices& radices : radixCombinations(pass_, kLargestRadix))
      varyStaging({{.radices = std::move(radices), .twiddleBase = 4}});
  }

 private:
  /// Whether a phase's accesses would not coalesce: neighbouring work-items are far apart in
  /// memory.
  [[nodiscard]] bool gainsByStaging(const Phase& phase, Side side) const {
    constexpr Count kCoalescedBytes = 128;
    if (side == Side::Out && out_.scatters) return true;
    const std::size_t fastest = (side == Side::In ? in_ : out_).order.front();
    const Count bytes = scalarBytes(pass_.precision) * (phase.holdsReals ? 1 : 2);
    return phase.taskSize > 1 && phase.axis == fastest &&
           phase.tasks[fastest] * bytes < kCoalescedBytes;
  }

  void varyStaging(GpuSchedule schedule) {
    const std::vector<Phase> plain = phasesOf(pass_, schedule);
    const bool mustStage = plain.size() == 1 && transposes(in_, out_);
    for (const bool load : {false, true}) {
      for (const bool store : {false, true}) {
        const bool needless = (load && !gainsByStaging(plain.front(), Side::In)) ||
                              (store && !gainsByStaging(plain.back(), Side::Out));
        if (mustStage ? !load && !store : needless) continue;
        schedule.stagedLoad = load;
        schedule.stagedStore = store;
        varyGroupShape(schedule);
      }
    }
  }

  void varyGroupShape(GpuSchedule schedule) {
    const WorkCounter counter(pass_, schedule);
    for (const Count lines : kLineCounts) {
      schedule.lines = lines;
      schedule.splitExchange = true;
      byteLimit_ = tileByteLimit(pass_, schedule, device_);
      if (lines > linesInBlock_ || counter.localBytes(schedule) > byteLimit_) break;
      // Lines that wrap around a ragged first loop leave every later tile off the cache lines.
      const Count ragged = pass_.innerLoops().size() > 1 ? pass_.loops.front().length : 0;
      const bool mayAlign = ragged % lines != 0 && ragged > lines && lines % 4 == 0;
      const std::optional<Workload> wrapping = promisingTile(schedule, false, counter);
      const std::optional<Workload> aligned =
          mayAlign ? promisingTile(schedule, true, counter) : std::nullopt;
      if (!wrapping && !aligned) continue;
      for (const Count threads : threadCounts(counter.phases(), lines)) {
        schedule.threads = threads;
        const auto share = [&](const std::optional<Workload>& tile) {
          return tile ? std::optional(counter.withWorkItems(*tile, schedule)) : std::nullopt;
        };
        varyExchange(schedule, counter, {share(wrapping), share(aligned)});
      }
    }
  }

  /// `works` has the work with lines that wrap and with aligned ones, where each is promising.
  void varyExchange(GpuSchedule& schedule, const WorkCounter& counter,
                    std::array<std::optional<Workload>, 2> works) {
    for (const bool split : {false, true}) {
      if (split && counter.phases().size() == 1) continue;
      schedule.splitExchange = split;
      for (const bool aligned : {false, true}) {
        std::optional<Workload>& work = works.at(aligned ? 1 : 0);
        if (!work) continue;
        schedule.alignsLines = aligned;
        work->localBytes = counter.localBytes(schedule);
        rate(schedule, *work, counter);
      }
    }
  }

  void rate(const GpuSchedule& schedule, const Workload& work, const WorkCounter& counter) {
    if (work.localBytes > byteLimit_ || work.arithmetic > kMostOperations) return;
    if (spills_ == Spills::Refused &&
        spillsNeedlessly(pass_.precision, schedule, work, device_.unit))
      return;
    const double cycles = estimateCycles(pass_, schedule, work, device_, costs_);
    if (cycles <= ceiling_ && !faultOf(pass_, schedule, counter, device_))
      ceiling_ = sink_(schedule, work, cycles);
  }

  /// The work of a tile of the schedule's lines, unless no group could do it below the ceiling.
  std::optional<Workload> promisingTile(GpuSchedule& schedule, bool aligned,
                                        const WorkCounter& counter) const {
    schedule.alignsLines = aligned;
    schedule.threads = 1;
    schedule.splitExchange = false;
    const Workload tile = counter.countTile(schedule);
    const double least =
        leastCycles(pass_, schedule, counter.withWorkItems(tile, schedule), device_, costs_);
    return least < ceiling_ ? std::optional(tile) : std::nullopt;
  }

  /// Group sizes that leave no work-item idle in at least one phase.
  [[nodiscard]] std::vector<Count> threadCounts(const std::vector<Phase>& phases,
                                                Count lines) const {
    Count fewest = fewestThreads(phases, lines);
    if (fewest > device_.limits.threads) return {};
    // A group smaller than a wave is a last resort.
    const bool couldGrow = lines < kMostLines && 2 * lines <= linesInBlock_ &&
                           device_.limits.threads >= 2 * device_.unit.waveWidth;
    if (couldGrow && lines > 1) fewest = std::max(fewest, device_.unit.waveWidth * 3 / 4);

    const bool anyButterflies =
        std::any_of(phases.begin(), phases.end(), std::mem_fn(&Phase::hasButterflies));
    std::vector<Count> counts;
    for (const Phase& phase : phases) {
      if (anyButterflies && !phase.hasButterflies()) continue;
      for (const Count tasksEach : {1, 2, 3, 4, 8}) {
        const Count threads = ceilDiv(product(phase.tasks) * lines, tasksEach);
        if (threads >= fewest && threads <= device_.limits.threads) counts.push_back(threads);
      }
    }
    if (counts.empty() && (lines == 1 || !couldGrow)) counts.push_back(fewest);
    std::sort(counts.begin(), counts.end());
    counts.erase(std::unique(counts.begin(), counts.end()), counts.end());
    return counts;
  }

  const Pass& pass_;
  const DeviceTraits& device_;
  const GpuCoefficients& costs_;
  Spills spills_;
  const ScheduleSink& sink_;
  Access in_;
  Access out_;
  Count linesInBlock_;
  Count byteLimit_ = 0;  ///< for the lines that are being tried
  double ceiling_ = std::numeric_limits<double>::infinity();
};

}  // namespace

void enumerateForGpu(const Pass& pass, const DeviceTraits& device, Spills spills,
                     const ScheduleSink& sink) {
  GpuEnumerator(pass, device, spills, sink).varyRadices();
}

}  // namespace clfft
