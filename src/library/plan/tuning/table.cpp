#include "plan/tuning/table.hpp"

#include <algorithm>
#include <array>

#include "model/text.hpp"
#include "plan/scheduling/scheduler.hpp"
#include "plan/tuning/calibration_text.hpp"
#include "plan/tuning/keys.hpp"

namespace clfft {
namespace {

constexpr std::string_view kHeader = "clfft-tuning 1";
constexpr std::string_view kArrow = "=>";

/// The line without its comment, and with one space between words. Editors change blanks and line
/// ends, and text that is copied from a web page has no-break spaces.
std::string tidied(std::string_view raw) {
  std::string line(raw.substr(0, raw.find('#')));
  for (const std::string_view blank : {"\xC2\xA0", "\xE2\x80\xAF"}) {
    for (auto at = line.find(blank); at != std::string::npos; at = line.find(blank, at))
      line.replace(at, blank.size(), blank.size(), ' ');
  }
  return join(pieces(line, " \t"), " ");
}

/// With the blanks before it. Empty if the line has none.
std::string commentOf(const std::string& line) {
  const std::size_t sign = line.find('#');
  if (sign == std::string::npos) return "";
  return line.substr(line.substr(0, sign).find_last_not_of(" \t") + 1);
}

/// How the first line ends: as on Windows, as on old Macs, or else as on Unix.
std::string_view firstLineEnd(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
  if (text.starts_with("\r\n")) return "\r\n";
  return text.starts_with('\r') ? "\r" : "\n";
}

/// Without their ends, which may be mixed. Empty lines count.
std::vector<std::string_view> linesOf(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::size_t length =
        lines.emplace_back(text.substr(0, text.find_first_of("\r\n"))).size();
    text.remove_prefix(std::min(length + firstLineEnd(text).size(), text.size()));
  }
  return lines;
}

/// The start of a line for a message, with a ? for each byte that is not printable ASCII.
std::string quoted(std::string_view line) {
  constexpr std::size_t kLongest = 200;
  std::string text(line.substr(0, kLongest));
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
  return concat("\"", text, line.size() > kLongest ? "...\"" : "\"");
}

std::string_view prefixOf(KernelStyle style) {
  if (style == KernelStyle::Fastest) return "";
  return style == KernelStyle::Portable ? "portable " : "plain ";
}

}  // namespace

TuningTable::TuningTable(std::string_view text, const std::string& device, KernelStyle style)
    : lineEnd_(firstLineEnd(text)), stylePrefix_(prefixOf(style)) {
  const std::array<std::string, 2> heading{std::string(kHeader), tidied(concat("device ", device))};
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::size_t headed = 0;
  for (const std::string_view raw : linesOf(text)) {
    const std::string line = tidied(raw);
    Entry& entry = lines_.emplace_back(Entry{std::string(raw)});
    if (line.empty() || refusal_) continue;
    if (headed < heading.size()) {
      if (line != heading.at(headed))
        refusal_ = concat("it has ", quoted(line), " in place of ", quoted(heading.at(headed)));
      ++headed;
      continue;
    }
    const std::size_t arrow = line.find(kArrow);
    const std::string value = arrow == std::string::npos ? "" : line.substr(arrow + kArrow.size());
    if (arrow != std::string::npos) entry.key = tidied(line.substr(0, arrow));
    if (line.starts_with(kCalibrationWord)) {
      entry.calibration = calibrationIn(value);
      if (!entry.calibration)
        complaints_.push_back(concat("it is a damaged calibration: ", quoted(line)));
      continue;
    }
    if (arrow != std::string::npos) {
      entry.schedule = scheduleIn(value);
      entry.plan = planChoiceIn(value);
    }
    if (!entry.schedule && !entry.plan)
      complaints_.push_back(concat("it is not a key and a choice: ", quoted(line)));
  }
  for (; headed < heading.size(); ++headed) lines_.push_back({heading.at(headed)});
}

std::optional<Schedule> TuningTable::find(const Pass& pass, const DeviceTraits& device) {
  const std::string unstyled = keyOf(pass);
  const std::string own = concat(stylePrefix_, unstyled);
  for (const std::string& key :
       stylePrefix_.empty() ? std::vector{own} : std::vector{own, unstyled}) {
    for (auto entry = lines_.rbegin(); entry != lines_.rend(); ++entry) {
      if (entry->key != key || !entry->schedule) continue;
      const Fault fault = faultOf(pass, *entry->schedule, device);
      if (!fault) return completed(*entry->schedule, pass, device);
      if (key != own) continue;
      complaints_.push_back(concat("its schedule does not fit its pass on this device, as ", *fault,
                                   ": ", quoted(tidied(entry->text))));
    }
  }
  return std::nullopt;
}

void TuningTable::set(std::string_view key, std::string_view choice) {
  const std::string own = concat(stylePrefix_, key);
  replace({concat(own, " ", kArrow, " ", choice), own, scheduleIn(choice), planChoiceIn(choice)});
}

std::optional<Calibration> TuningTable::findCalibration(const DeviceFacts& device) {
  const std::string key = calibrationKey(device.computeUnits);
  for (auto entry = lines_.rbegin(); entry != lines_.rend(); ++entry) {
    if (entry->key != key || !entry->calibration) continue;
    const Fault fault = absurdityOf(*entry->calibration, device);
    if (!fault) return entry->calibration;
    complaints_.push_back(concat(*fault, ": ", quoted(tidied(entry->text))));
  }
  return std::nullopt;
}

void TuningTable::setCalibration(const DeviceFacts& device, const Calibration& calibration) {
  const std::string key = calibrationKey(device.computeUnits);
  replace({.text = concat(key, " ", kArrow, " ", textOf(calibration)),
           .key = key,
           .calibration = calibration});
}

bool TuningTable::has(std::string_view key) const {
  return std::any_of(lines_.begin(), lines_.end(), [&](const Entry& line) {
    return line.key == key || line.key == concat(stylePrefix_, key);
  });
}

bool TuningTable::hasLinesForPasses() const {
  return std::any_of(lines_.begin(), lines_.end(), [](const Entry& line) {
    return line.key.find(" tile=") != std::string::npos;
  });
}

void TuningTable::replace(Entry entry) {
  const auto last = std::find_if(lines_.rbegin(), lines_.rend(),
                                 [&](const Entry& line) { return line.key == entry.key; });
  if (last == lines_.rend()) return lines_.push_back(std::move(entry));
  entry.text += commentOf(last->text);
  *last = entry;
  remove(entry.key, lines_.rend() - last - 1);
}

void TuningTable::remove(const std::string& key, std::size_t before) {
  for (Entry& line : std::span(lines_).first(before)) {
    if (line.key != key) continue;
    const std::size_t sign = line.text.find('#');
    line = sign == std::string::npos ? Entry{.key = key} : Entry{line.text.substr(sign)};
  }
  std::erase_if(lines_, [&](const Entry& line) { return line.key == key && line.text.empty(); });
}

void TuningTable::findPlan(std::string_view unstyled,
                           const std::function<Fault(const PlanChoice&)>& take) {
  const std::string key = concat(stylePrefix_, unstyled);
  for (auto entry = lines_.rbegin(); entry != lines_.rend(); ++entry) {
    if (entry->key != key || !entry->plan) continue;
    const Fault fault = take(*entry->plan);
    if (!fault) return;
    complaints_.push_back(concat("it does not fit its plan on this device, as ", *fault, ": ",
                                 quoted(tidied(entry->text))));
  }
}

std::string TuningTable::text() const {
  std::string text;
  for (const Entry& entry : lines_) text += concat(entry.text, lineEnd_);
  return text;
}

}  // namespace clfft
