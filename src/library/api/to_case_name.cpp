#include "api/to_case_name.hpp"

#include <algorithm>

namespace clfft {

CaseName toCaseName(const Settings& settings) {
  const bool single = settings.precision == CLFFT_SINGLE || settings.precision == CLFFT_SINGLE_FAST;
  const bool half =
      settings.inStorage == CLFFT_STORAGE_HALF || settings.outStorage == CLFFT_STORAGE_HALF;
  CaseName name{.realInput = settings.inLayout == CLFFT_REAL,
                .realOutput = settings.outLayout == CLFFT_REAL,
                .form = settings.form,
                .wholeSpectrum = settings.storesWholeSpectrum(),
                .input = static_cast<Encoding>(settings.inStorage),
                .isQuick = settings.effort == Effort::Quick};
  if (!single || half) name.precision = single ? 'h' : 'd';
  for (const clfftAxis& axis : settings.axes()) {
    if (axis.kind == CLFFT_AXIS_BATCH) {
      name.batch *= axis.length;
      continue;
    }
    const bool filtered = hasFilter(familyOf(axis.kind));
    for (const Side side : {Side::In, Side::Out}) {
      const auto [start, weights] = settings.axisEnd(name.kinds.size(), side);
      (side == Side::In ? name.inStarts : name.outStarts)
          .push_back(static_cast<size_t>(start) + (start < 0 ? axis.length : 0));
      (side == Side::In ? name.inWeighted : name.outWeighted).push_back(weights ? 1 : 0);
    }
    name.kinds.push_back(axis.kind);
    name.lengths.push_back(axis.length);
    name.inLengths.push_back(axis.inLength);
    name.outLengths.push_back(axis.outLength);
    name.filterLengths.push_back(filtered ? axis.filterLength : 0);
    name.filterOrigins.push_back(filtered ? axis.filterOrigin : 0);
  }
  while (name.kinds.size() > 1 && name.kinds.back() == name.kinds[name.kinds.size() - 2])
    name.kinds.pop_back();
  // A stored length that is the whole length neither pads nor crops.
  for (auto* list : {&name.inLengths, &name.outLengths}) {
    for (size_t i = 0; i < list->size(); ++i) {
      if ((*list)[i] == name.lengths[i]) (*list)[i] = 0;
    }
  }
  for (auto* list : {&name.inLengths, &name.outLengths, &name.filterLengths, &name.filterOrigins,
                     &name.inStarts, &name.outStarts, &name.inWeighted, &name.outWeighted}) {
    if (std::all_of(list->begin(), list->end(), [](size_t entry) { return entry == 0; }))
      list->clear();
  }
  return name;
}

}  // namespace clfft
