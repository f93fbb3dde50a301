#include "support/nufft_case.hpp"

#include <numbers>
#include <sstream>

#include "support/invented_devices.hpp"
#include "tools/plan.hpp"

namespace clfft::test {
namespace {

constexpr double kPi = std::numbers::pi;

/// From -1 to 1.
double drawNumber(Dice& dice) {
  constexpr size_t kSteps = size_t{1} << 23;
  return (static_cast<double>(dice.below(2 * kSteps)) - kSteps) / kSteps;
}

long double inPrecision(double x, const tools::Nufft& nufft) {
  return nufft.precision == CLFFT_DOUBLE ? x : static_cast<float>(x);
}

/// Each axis gets another centre and scale.
Places moved(Places places, const tools::Nufft& nufft, Dice& dice,
             const std::vector<double>& scales) {
  for (size_t axis = 0; axis < scales.size(); ++axis) {
    const double centre = dice.oneIn(2) ? 0 : 12 * drawNumber(dice);
    for (auto& place : places)
      place.at(axis) =
          inPrecision((static_cast<double>(place.at(axis)) + centre) * scales[axis], nufft);
  }
  return places;
}

void drawSets(Dice& dice, NufftCase& test, size_t size) {
  const tools::Nufft& nufft = test.nufft;
  const bool hasFrequencies = nufft.kind == CLFFT_NUFFT_FREQUENCIES;
  auto scatter = static_cast<Scatter>(dice.below(6));
  if (hasFrequencies && scatter == Scatter::FarAway) scatter = Scatter::Uniform;
  test.points =
      drawPoints(dice, nufft, scatter, dice.oneIn(12) ? dice.below(2) : dice.size(8 * size));
  if (!hasFrequencies) return;
  std::vector<double> ofPoints;
  std::vector<double> ofFrequencies;
  for (const size_t length : nufft.lengths) {
    ofPoints.push_back(std::pow(10, 6 * drawNumber(dice)));
    ofFrequencies.push_back(static_cast<double>(length) / 20 / ofPoints.back());
  }
  test.points = moved(test.points, nufft, dice, ofPoints);
  test.frequencies =
      moved(drawPoints(dice, nufft, dice.oneIn(5) ? Scatter::AllEqual : Scatter::Uniform,
                       dice.size(size)),
            nufft, dice, ofFrequencies);
}

/// The modes that a grid of cells can stand for.
std::vector<size_t> halved(std::vector<size_t> lengths) {
  for (size_t& length : lengths) length = std::max<size_t>(length / 2, 1);
  return lengths;
}

Places cellsOf(const std::vector<size_t>& lengths) {
  Places cells = tools::modesOf(lengths, CLFFT_MODES_FFT);
  for (auto& cell : cells) {
    for (size_t axis = 0; axis < lengths.size(); ++axis)
      cell.at(axis) *= 2 * std::numbers::pi_v<long double> / lengths[axis];
  }
  return cells;
}

}  // namespace

Places drawPoints(Dice& dice, const tools::Nufft& nufft, Scatter scatter, size_t count) {
  const std::array centre{kPi * drawNumber(dice), kPi * drawNumber(dice), 0.0};
  Places points(count);
  for (size_t j = 0; j < count; ++j) {
    const double radius = drawNumber(dice);
    const size_t spoke = j / 16;
    for (size_t axis = 0; axis < nufft.lengths.size(); ++axis) {
      const auto length = static_cast<double>(nufft.lengths[axis]);
      const double edge =
          kPi * static_cast<double>(dice.below(4 * nufft.lengths[axis] + 1)) / length - 2 * kPi;
      const double largest = nufft.precision == CLFFT_DOUBLE ? 1023 : 127;
      const std::array ways{kPi * drawNumber(dice),
                            centre.at(axis) + 4 * drawNumber(dice) / (length + 4),
                            kPi * radius * std::cos(static_cast<double>(spoke * (axis + 1)) * 1.94),
                            dice.oneIn(3) ? std::nextafter(edge, radius) : edge,
                            kPi / 2 * radius * std::exp2(largest * drawNumber(dice)),
                            centre.at(axis)};
      points[j].at(axis) = inPrecision(ways.at(static_cast<size_t>(scatter)), nufft);
    }
  }
  return points;
}

Signal drawValues(Dice& dice, size_t count) {
  Signal values(count);
  for (auto& value : values) value = {drawNumber(dice), drawNumber(dice)};
  return values;
}

RandomNufft randomNufft(unsigned seed, size_t size, bool hasDouble) {
  Dice dice(seed);
  RandomNufft drawn;
  NufftCase& test = drawn.test;
  tools::Nufft& nufft = test.nufft;
  constexpr std::array kKinds{CLFFT_NUFFT_MODES, CLFFT_NUFFT_FREQUENCIES, CLFFT_NUFFT_MODES,
                              CLFFT_NUFFT_CELLS};
  nufft.kind = kKinds.at(seed % kKinds.size());
  const size_t dimensions = 1 + seed % 3;
  const bool isDouble = dice.oneIn(2) && hasDouble;
  nufft.precision = isDouble ? CLFFT_DOUBLE : CLFFT_SINGLE;
  // Small sizes are for the simulator, on which a wide window in a volume would take minutes.
  const size_t digits = dimensions == 3 && size < 100 ? 3 : isDouble ? 13 : 6;
  nufft.tolerance =
      std::pow(10, -static_cast<double>(dice.oneIn(4) ? digits : 1 + dice.below(digits)));
  nufft.sign = dice.oneIn(2) ? 1 : -1;
  if (nufft.kind == CLFFT_NUFFT_MODES && dice.oneIn(2)) nufft.order = CLFFT_MODES_FFT;
  const auto fewestCells = static_cast<size_t>(std::lround(2 - std::log10(nufft.tolerance)));
  for (size_t axis = 0, room = size; axis < dimensions; ++axis) {
    const size_t length =
        dice.oneIn(8) ? 1 : dice.size(std::max<size_t>(room >> (dimensions - 1 - axis), 1));
    nufft.lengths.push_back(nufft.kind == CLFFT_NUFFT_CELLS ? length + fewestCells - 1 : length);
    room /= length;
  }
  std::rotate(nufft.lengths.begin(),
              nufft.lengths.begin() + static_cast<std::ptrdiff_t>(dice.below(dimensions)),
              nufft.lengths.end());
  drawSets(dice, test, size);
  if (nufft.kind == CLFFT_NUFFT_MODES && dice.oneIn(2)) {
    for (size_t j = 0; j < test.points.size(); ++j)
      test.weights.push_back(1 + std::abs(drawNumber(dice)) / 2);
    for (double& weight : test.weights) weight = static_cast<float>(weight);
  }
  test.vectors = dice.oneIn(2) ? 1 : 2 + dice.below(size < 100 ? 2 : 8);
  test.offset = dice.below(4);

  const std::vector<InventedDevice> devices{{"AsItIs", {}},
                                            {"Gpu", gpu(256, 32768)},
                                            {"SmallGpu", gpu(32, 32768)},
                                            {"TinyGpu", gpu(24, 32768)},
                                            {"WideCpu", cpu(16, 32768)},
                                            {"NarrowCpu", cpu(4, 32768)}};
  const InventedDevice& device = devices.at(dice.below(devices.size()));
  drawn.device = device.name;
  drawn.disguise = device.disguise;
  drawn.isOutOfOrder = dice.oneIn(4);
  // A little memory makes slices.
  if (dice.oneIn(3)) drawn.disguise.memoryBytes = cl_ulong{dimensions == 3 ? 64U : 8U} << 20;
  return drawn;
}

std::string describe(const RandomNufft& drawn) {
  const auto& [nufft, points, frequencies, weights, vectors, offset] = drawn.test;
  std::ostringstream text;
  text << "kind " << nufft.kind << (nufft.precision == CLFFT_DOUBLE ? ", double" : ", single")
       << ", lengths";
  for (const size_t length : nufft.lengths) text << " " << length;
  text << ", tolerance " << nufft.tolerance << ", sign " << nufft.sign << ", order " << nufft.order
       << ", " << points.size() << " points, " << frequencies.size() << " frequencies, "
       << weights.size() << " weights, " << vectors << " vectors, on " << drawn.device;
  return text.str();
}

NufftRig::NufftRig(const tools::Session& session, NufftCase test)
    : session_(session), case_(std::move(test)), plan_(session.context(), case_.nufft) {
  const std::vector<double> weights = case_.weights;
  setPoints(case_.points, case_.frequencies);
  if (weights.empty()) return;
  const tools::RealBuffer buffer(session.context(), case_.nufft.precision, weights, case_.offset);
  tools::require(
      clfftSetNufftWeights(handle(), session.queue(), 0, nullptr, buffer.get(), case_.offset));
  case_.weights = weights;
}

void NufftRig::setPoints(Places points, Places frequencies) {
  const tools::Nufft& nufft = case_.nufft;
  const bool hasFrequencies = nufft.kind == CLFFT_NUFFT_FREQUENCIES;
  const tools::PointBuffer first(session_.context(), nufft, points, case_.offset);
  const tools::PointBuffer second(session_.context(), nufft, frequencies, case_.offset);
  tools::require(clfftSetNufftPoints(handle(), session_.queue(), 0, nullptr, first.get(),
                                     hasFrequencies ? second.get() : nullptr));
  case_.points = hasFrequencies ? std::move(points) : tools::withinPeriod(std::move(points));
  case_.weights.clear();
  others_ = hasFrequencies ? std::move(frequencies)
                           : tools::modesOf(nufft.kind == CLFFT_NUFFT_CELLS ? halved(nufft.lengths)
                                                                            : nufft.lengths,
                                            nufft.order);
}

size_t NufftRig::otherLength() const {
  return case_.nufft.kind == CLFFT_NUFFT_CELLS ? cellsOf(case_.nufft.lengths).size()
                                               : others_.size();
}

size_t NufftRig::inputLength(clfftNufftOperation operation) const {
  return case_.vectors *
         (operation == CLFFT_NUFFT_FROM_POINTS ? case_.points.size() : otherLength());
}

Signal NufftRig::run(clfftNufftOperation operation, const Signal& input) const {
  const size_t offset = case_.offset;
  const size_t length =
      case_.vectors * (operation == CLFFT_NUFFT_TO_POINTS ? case_.points.size() : otherLength());
  const tools::RealBuffer in(session_.context(), case_.nufft.precision, tools::partsOf(input),
                             2 * offset);
  const tools::RealBuffer out(session_.context(), case_.nufft.precision,
                              std::vector<double>(2 * length + 2, NAN), 2 * offset);
  const Signal before = in.read(session_);
  EventHandle done;
  tools::require(clfftEnqueueNufft(handle(), operation, case_.vectors, session_.queue(), 0, nullptr,
                                   done.receive(), in.get(), offset, out.get(), offset));
  waitFor(done);
  const auto skip = static_cast<std::ptrdiff_t>(offset);
  const Signal after = in.read(session_);
  const Signal result = out.read(session_);
  const auto isUntouched = [](const auto& value) { return std::isnan(value.real()); };
  if (!std::equal(before.begin() + skip, before.end(), after.begin() + skip) ||
      !std::all_of(result.begin(), result.begin() + skip, isUntouched) ||
      !isUntouched(result.back()))
    throw std::runtime_error("the run wrote outside its output");
  return {result.begin() + skip, result.end() - 1};
}

Signal NufftRig::eachVector(const Places& sources, const Signal& values, const Places& targets,
                            int sign) const {
  Signal all;
  for (size_t v = 0; v < case_.vectors; ++v) {
    const Signal sums = tools::directSums(
        sources, std::span(values).subspan(v * sources.size(), sources.size()), targets, sign);
    all.insert(all.end(), sums.begin(), sums.end());
  }
  return all;
}

Signal NufftRig::corrected(Signal modes) const {
  const std::vector<size_t>& lengths = case_.nufft.lengths;
  for (size_t i = 0; i < modes.size(); ++i) {
    for (size_t axis = 0; axis < lengths.size(); ++axis) {
      double factor = 0;
      const long double mode = others_[i % others_.size()].at(axis);
      tools::require(
          clfftGetNufftCorrection(handle(), static_cast<double>(mode / lengths[axis]), &factor));
      modes[i] *= factor;
    }
  }
  return modes;
}

double NufftRig::errorOf(clfftNufftOperation operation, const Signal& input) const {
  const auto& [nufft, points, frequencies, weights, vectors, offset] = case_;
  Signal expected = input;
  if (operation != CLFFT_NUFFT_FROM_POINTS)
    expected = eachVector(others_, expected, points, nufft.sign);
  for (size_t i = 0; operation == CLFFT_NUFFT_NORMAL && !weights.empty() && i < expected.size();
       ++i)
    expected[i] *= weights[i % weights.size()];
  if (operation != CLFFT_NUFFT_TO_POINTS)
    expected = eachVector(points, expected, others_, -nufft.sign);

  Signal actual;
  if (nufft.kind != CLFFT_NUFFT_CELLS) {
    actual = run(operation, input);
  } else if (operation == CLFFT_NUFFT_TO_POINTS) {
    actual =
        run(operation, eachVector(others_, corrected(input), cellsOf(nufft.lengths), nufft.sign));
  } else {
    actual =
        corrected(eachVector(cellsOf(nufft.lengths), run(operation, input), others_, -nufft.sign));
  }
  tools::ErrorMeter meter;
  meter.add(actual, expected, 1);
  // A few sums may cancel by chance. The errors of their terms do not.
  long double square = 0;
  for (const auto& value : input) square += std::norm(value);
  const long double terms = operation == CLFFT_NUFFT_NORMAL ? points.size() : 1;
  meter.expectAtLeast(square * terms * static_cast<long double>(actual.size()) / vectors);
  const bool isAllZeros = expected == actual;
  return isAllZeros ? 0 : meter.relativeError() / nufft.tolerance;
}

double NufftRig::errorOf(clfftNufftOperation operation, Dice& dice) const {
  const size_t length = operation == CLFFT_NUFFT_FROM_POINTS ? case_.points.size() : others_.size();
  return errorOf(operation, drawValues(dice, case_.vectors * length));
}

}  // namespace clfft::test
