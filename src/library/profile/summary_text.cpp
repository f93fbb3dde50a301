#include <algorithm>
#include <array>

#include "model/text.hpp"
#include "profile/advice.hpp"
#include "profile/summary.hpp"
#include "report/numbers.hpp"

namespace clfft {
namespace {

using Cells = std::vector<std::string>;

constexpr std::array kHeadings{"transform", "runs",       "total ms", "median us",
                               "spread us", "GB/s",       "host ms",  "bakes",
                               "bake ms",   "cache hits", "scratch",  "layout"};

std::string sizeText(std::uint64_t bytes) {
  if (bytes == 0) return "0";
  const auto kibibytes = static_cast<double>(bytes) / 1024;
  return kibibytes < 1024 ? concat(fixed(kibibytes, 1), " KiB")
                          : concat(fixed(kibibytes / 1024, 1), " MiB");
}

Cells cellsOf(std::string name, std::uint64_t count, const Work& work) {
  const std::optional<clfftStatistics> times = work.times.statistics();
  const std::optional<double> speed = work.bytesPerSecond();
  return {std::move(name),
          concat(count),
          times ? fixed(work.times.total() * 1e3, 3) : "-",
          times ? fixed(times->median * 1e6, 1) : "-",
          times ? fixed((times->percentile75 - times->percentile25) * 1e6, 1) : "-",
          speed ? fixed(*speed * 1e-9, 1) : "-"};
}

Cells cellsOf(const TransformFigures& transform, bool namesDevice) {
  const Subject& subject = transform.subject;
  Cells cells = cellsOf(subject.title(), transform.runs, transform.work);
  const std::uint64_t hits = transform.origins.memoryCache + transform.origins.diskCache;
  cells.insert(
      cells.end(),
      {fixed(transform.hostSeconds * 1e3, 3), concat(transform.bakes),
       fixed(transform.bakeSeconds * 1e3, 1),
       concat(hits, " of ", hits + transform.origins.compiled), sizeText(transform.scratchBytes),
       concat(subject.layout(), namesDevice ? concat(", device ", subject.device) : "")});
  return cells;
}

/// Numbers are flush right. The first and the last column hold words, and are flush left.
std::string aligned(const std::vector<Cells>& rows) {
  std::array<std::size_t, kHeadings.size()> widths{};
  for (const Cells& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      widths.at(i) = std::max(widths.at(i), row[i].size());
  }
  std::string text;
  for (const Cells& row : rows) {
    text.append(row[0]).append(widths[0] - row[0].size(), ' ');
    for (std::size_t i = 1; i < row.size(); ++i)
      text.append(2 + (i + 1 < widths.size() ? widths.at(i) - row[i].size() : 0), ' ')
          .append(row[i]);
    text += '\n';
  }
  return text;
}

std::string titleOf(const Figures& figures) {
  std::vector<std::string> devices = figures.devices;
  for (std::size_t i = 0; i < devices.size() && devices.size() > 1; ++i)
    devices[i] = concat("device ", i, " (", devices[i], ")");
  return concat("clFFT profile of process ", figures.process, " on ", join(devices, ", "), "\n");
}

std::string omissionsOf(const Figures& figures) {
  std::string text;
  for (const TransformFigures* transform : byTotalTime(figures)) {
    const std::uint64_t untimed = transform->runs - transform->work.times.count();
    if (untimed == 0) continue;
    text += concat("Not timed: ", untimed, " of the runs of ", transform->subject.title(),
                   ". They had not ended, had failed, or could not be followed.\n");
  }
  if (figures.unlistedBakes > 0) {
    text += concat("Not listed: ", figures.unlistedBakes, " bakes of transforms beyond the first ",
                   figures.transforms.size(), ", and their runs.\n");
  }
  return text;
}

}  // namespace

std::string summaryText(const Figures& figures) {
  std::vector<Cells> rows{Cells(kHeadings.begin(), kHeadings.end())};
  for (const TransformFigures* transform : byTotalTime(figures)) {
    rows.push_back(cellsOf(*transform, figures.devices.size() > 1));
    for (const auto& [label, work] : transform->kernels)
      rows.push_back(cellsOf("  " + label.name, work.times.count(), work));
  }
  std::string text = titleOf(figures) + aligned(rows) + omissionsOf(figures);
  for (const Advice& advice : advise(figures)) text += concat("Advice: ", advice.text, "\n");
  return text;
}

}  // namespace clfft
