#include "support/formula_check.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <numeric>

#include "shim/shim.hpp"
#include "support/guarded_buffers.hpp"
#include "tools/plan.hpp"

namespace clfft::test {
namespace {

using tools::require;

/// Where an array lies in its buffer, in elements.
struct Placement {
  std::vector<size_t> strides;  ///< a negative one wraps around
  size_t offset = 0;
  size_t end = 1;
};

Placement placementOf(const NamedArray& array, std::optional<Dice>& dice) {
  const auto draw = [&](size_t odds, size_t end) {
    return dice && dice->oneIn(odds) ? dice->below(end) : 0;
  };
  std::vector<size_t> order(array.lengths.size());
  std::iota(order.rbegin(), order.rend(), 0);
  for (size_t i = 0; i < order.size(); ++i) std::swap(order[i], order[i - draw(3, i + 1)]);
  const size_t start = draw(2, 4);
  Placement placement{std::vector<size_t>(order.size()), start};
  size_t span = 1;
  for (const size_t i : order) {
    const size_t stride = span + draw(4, 3);
    const bool isReversed = draw(4, 2) > 0;
    placement.strides[i] = isReversed ? 0 - stride : stride;
    placement.offset += isReversed ? stride * (array.lengths[i] - 1) : 0;
    span += stride * (array.lengths[i] - 1);
  }
  placement.end = start + span;
  return placement;
}

size_t scalarsPerElement(const NamedArray& array) {
  return array.isComplex ? 2 : 1;
}

/// Calls `visit` with each scalar's index in the buffer, its value, and its error.
void forEachScalar(const NamedArray& array, const Placement& placement,
                   const std::function<void(size_t, double, double)>& visit) {
  for (size_t place = 0; place < array.places.size(); ++place) {
    size_t offset = placement.offset;
    for (size_t i = array.lengths.size(), rest = place; i-- > 0; rest /= array.lengths[i])
      offset += rest % array.lengths[i] * placement.strides[i];
    const auto [value, error] = array.places[place];
    visit(offset * scalarsPerElement(array), value.real(), error);
    if (array.isComplex) visit(offset * 2 + 1, value.imag(), error);
  }
}

class FormulaRun {
 public:
  FormulaRun(const tools::Session& session, const FormulaCase& formula, const Circumstances& given)
      : session_(session),
        formula_(formula),
        arrays_(formula.arrays()),
        handle_(session.context(), formula.text(), formula.precision()) {
    std::optional<Dice> dice(given.layouts);
    for (const NamedArray& array : arrays_) {
      placements_.push_back(placementOf(array, dice));
      owners_.push_back(owners_.size());
    }
    if (given.inPlace) shareABuffer();
    for (size_t id = 0; id < arrays_.size(); ++id) buffers_.emplace_back(session, contentsOf(id));
    configure();
  }

  [[nodiscard]] const FormulaHandle& handle() const { return handle_; }
  [[nodiscard]] size_t largestBytes() const { return largestBytes_; }

  /// What the buffers hold afterwards.
  std::vector<tools::HostData> run() {
    require(clfftEnqueueFormula(handle_.get(), session_.queue(), 0, nullptr, nullptr));
    session_.finish();
    std::vector<tools::HostData> results;
    for (GuardedBuffers& buffer : buffers_) results.push_back(buffer.read());
    return results;
  }

  /// Throws unless each output is right, and all else is as it was.
  void verify(std::vector<tools::HostData> results) const {
    constexpr double kMostErrors = 2;
    const double epsilon = formula_.precision() == CLFFT_DOUBLE
                               ? std::numeric_limits<double>::epsilon()
                               : std::numeric_limits<float>::epsilon();
    for (size_t id = 0; id < arrays_.size(); ++id) {
      if (!arrays_[id].isOutput) continue;
      tools::HostData& result = results[owners_[id]];
      double actual = 0;
      double usual = 0;
      forEachScalar(arrays_[id], placements_[id], [&](size_t at, double value, double error) {
        actual += std::pow(result.scalar(0, at) - value, 2);
        usual += std::pow(error * epsilon, 2);
        result.setScalar(0, at, buffers_[owners_[id]].initial().scalar(0, at));
      });
      if (std::sqrt(actual) <= kMostErrors * std::sqrt(usual)) continue;
      throw std::runtime_error(arrays_[id].name + " has " +
                               std::to_string(std::sqrt(actual / usual)) +
                               " times the usual error");
    }
    for (size_t id = 0; id < arrays_.size(); ++id) {
      if (results[id] != buffers_[id].initial())
        throw std::runtime_error("an input or a gap changed in the buffer of " + arrays_[id].name);
    }
  }

 private:
  void shareABuffer() {
    const auto output = std::ranges::find_if(arrays_, &NamedArray::isOutput);
    const auto merit = [&](const NamedArray& array) {
      if (array.isOutput || array.encoding != Encoding::Native) return 0;
      return array.lengths == output->lengths && array.isComplex == output->isComplex ? 2 : 1;
    };
    const auto input = std::ranges::max_element(arrays_, {}, merit);
    const auto in = static_cast<size_t>(input - arrays_.begin());
    const auto out = static_cast<size_t>(output - arrays_.begin());
    if (merit(*input) > 0) owners_[out] = in;
    if (merit(*input) > 1) placements_[out] = placements_[in];
  }

  /// All but an input's elements are NaN.
  tools::HostData contentsOf(size_t id) {
    size_t scalars = 1;
    for (size_t each = 0; each < arrays_.size(); ++each) {
      if (owners_[each] == id)
        scalars = std::max(scalars, placements_[each].end * scalarsPerElement(arrays_[each]));
    }
    tools::Transform line;
    line.precision = formula_.precision();
    line.lengths = {scalars};
    const tools::DataLayout reals{
        .layout = CLFFT_REAL, .strides = {1}, .encoding = arrays_[id].encoding};
    line.in = line.out = reals;
    tools::HostData data(line, line.in);
    data.fill(std::numeric_limits<double>::quiet_NaN());
    largestBytes_ = std::max(largestBytes_, data.bytes(0).size());
    if (arrays_[id].isOutput) return data;
    forEachScalar(arrays_[id], placements_[id],
                  [&](size_t at, double value, double) { data.setScalar(0, at, value); });
    return data;
  }

  void configure() {
    const clfftFormulaHandle handle = handle_.get();
    std::string names(4096, '\0');
    require(clfftGetFormulaNames(handle, CLFFT_NAMES_LENGTHS, names.size(), names.data(), nullptr));
    names = " " + names.substr(0, names.find('\0')) + " ";
    for (const auto& [name, length] : formula_.lengths()) {
      if (names.find(" " + name + " ") != std::string::npos)
        require(clfftSetFormulaLength(handle, name.c_str(), length));
    }
    for (const auto& [name, value] : formula_.scalars())
      require(clfftSetFormulaScalar(handle, name.c_str(), value));
    for (size_t id = 0; id < arrays_.size(); ++id) {
      const NamedArray& array = arrays_[id];
      require(clfftSetFormulaArray(handle, array.name.c_str(),
                                   static_cast<clfftStorage>(array.encoding), array.lengths.size(),
                                   array.lengths.data(), placements_[id].strides.data()));
      require(clfftSetFormulaBuffer(handle, array.name.c_str(), *buffers_[owners_[id]].get(),
                                    placements_[id].offset));
    }
  }

  const tools::Session& session_;
  const FormulaCase& formula_;
  const std::vector<NamedArray>& arrays_;
  FormulaHandle handle_;
  std::vector<Placement> placements_;
  std::vector<size_t> owners_;  ///< of the buffer that each array lies in
  std::deque<GuardedBuffers> buffers_;
  size_t largestBytes_ = 0;
};

}  // namespace

FormulaHandle::FormulaHandle(cl_context context, const std::string& text,
                             clfftPrecision precision) {
  require(clfftCreateFormula(&handle_, context, precision, text.c_str()));
}

std::string FormulaHandle::description() const {
  size_t needed = 0;
  require(clfftGetFormulaDescription(handle_, 0, nullptr, &needed));
  std::string text(needed, '\0');
  require(clfftGetFormulaDescription(handle_, needed, text.data(), nullptr));
  text.pop_back();
  return text;
}

FormulaOutcome checkFormula(const tools::Session& session, const FormulaCase& formula,
                            const Circumstances& circumstances) {
  FormulaOutcome outcome;
  try {
    // The library asks a device for its limits once.
    if (circumstances.inSlices) clfftTeardown();
    FormulaRun run(session, formula, circumstances);
    if (circumstances.inSlices) shim::limitBuffers(run.largestBytes(), false);
    require(clfftBakeFormula(run.handle().get(), session.queue()));
    outcome.plan = run.handle().description();
    const std::vector<tools::HostData> results = run.run();
    run.verify(results);
    if (circumstances.runsTwice && run.run() != results) outcome.fault = "the bits do not repeat";
  } catch (const std::exception& error) {
    outcome.fault = error.what();
  }
  if (circumstances.inSlices) {
    shim::limitBuffers(0);
    clfftTeardown();
  }
  return outcome;
}

}  // namespace clfft::test
