#include "shapes.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "model/text.hpp"
#include "plan/rules/cosine.hpp"
#include "plan/rules/packed_edges.hpp"
#include "plan/rules/rules.hpp"
#include "tools/notation.hpp"
#include "tools/parsing.hpp"

namespace clfft::survey {
namespace {

constexpr std::string_view kInPlace = "-in-place";
constexpr std::string_view kBy = "-by-";
constexpr std::string_view kPacked = "-packed";

std::string formOf(const std::string& shape) {
  return shape.substr(0, shape.find(':'));
}

tools::Transform transformOf(const std::string& shape) {
  return tools::parseCase(shape.substr(shape.find(':') + 1));
}

Subproblem subproblemOf(const Problem& problem, const std::string& form) {
  const Program program = programOf(problem);
  const auto stepsOf = [](const Node& node) { return std::get<Pointwise>(node.action).steps; };
  Subproblem sub{.kind = problem.kind(),
                 .axes = {problem.axes.begin(), problem.axes.end()},
                 .loops = problem.loops,
                 .source = {program.array(Side::In).view, stepsOf(program.nodes.front())},
                 .sink = {program.array(Side::Out).view, stepsOf(program.nodes.back())}};
  if (sub.kind == Kind::ComplexToReal) std::reverse(sub.axes.begin(), sub.axes.end());
  if (form != "tile") {
    sub.loops.insert(sub.loops.begin(), sub.axes.front());
    sub.axes.erase(sub.axes.begin());
  }
  const Dimension& axis = problem.axes.back();
  if (!axis.isFiltered()) return sub;
  sub.between = {Product{}, Conjugate{}};
  sub.axes.front().filter = 1;
  return sub;
}

Subproblem withFourierBasis(const Subproblem& sub, const Dimension& axis) {
  return axis.basis == Basis::Fourier || axis.isFiltered() ? sub : asFourier(sub, axis);
}

/// What tilePass() needs an algorithm for, if the subproblem has one axis.
Dft firstTransformOf(const Subproblem& sub) {
  if (sub.kind == Kind::Complex) return {.length = sub.length()};
  if (sub.length() % 2 == 0) return {.length = sub.length() / 2};
  return {.length = sub.length(),
          .symmetry = sub.kind == Kind::RealToComplex ? Symmetry::RealInput : Symmetry::RealOutput};
}

void twiddleAndTranspose(PassDraft& draft) {
  Axis& columns = draft.loops.front();
  const Count length = draft.tile.front().length;
  columns.column = draft.tile.front().out = 1;
  columns.out = length;
  draft.steps.emplace_back(Twiddle{.order = columns.length * length, .columns = columns.length});
}

/// As a lone item, so that it is rated with the very lines that are timed.
Pass exactPassOf(PassDraft draft, const Request& request) {
  Pass pass = passOf(std::move(draft), request.program.precision, request.demands.overlap);
  pass.items = 1;
  return pass;
}

/// One axis of the whole, within a work array that has the spectrum's strides.
Subproblem alongAxis(const Subproblem& whole, std::size_t axis, const Endpoint& work) {
  Subproblem sub{.loops = complexAxes(whole), .source = work, .sink = work};
  const Side spectrum = whole.kind == Kind::ComplexToReal ? Side::In : Side::Out;
  for (Axis& each : sub.loops) each.in = each.out = each.stride(spectrum);
  sub.axes = {sub.loops[axis]};
  sub.loops.erase(sub.loops.begin() + static_cast<std::ptrdiff_t>(axis));
  return sub;
}

/// The passes of a form with a factor, as the planner's rule writes them. Empty if they do not fit.
std::vector<Pass> pairOf(const std::string& shape, const DeviceTraits& device) {
  std::string form = formOf(shape);
  const bool isPacked = form.ends_with(kPacked);
  if (isPacked) form.resize(form.size() - kPacked.size());
  const auto factor =
      static_cast<Count>(tools::parseCount(form.substr(form.find(kBy) + kBy.size()), shape, 2));
  const Problem problem = problemOf(shape);
  const bool isLine = problem.axes.size() == 1;
  const Count length = problem.axes.at(isLine ? 0 : 1).length;
  if (length % factor != 0 || length == factor || (isLine && problem.kind() == Kind::Complex))
    throw std::invalid_argument(shape + " has no real line and no second axis with that factor");
  if (isPacked &&
      (isLine || problem.kind() != Kind::ComplexToReal || problem.axes.front().length % 2 != 0))
    throw std::invalid_argument(shape + " has no edges to pack");

  const Request request = requestOf(shape);
  Ratings ratings(device);
  Planner planner(request.program, request.demands, ratings);
  Subproblem whole = subproblemOf(problem, "tile");
  whole.isPacked = isPacked;
  if (isPacked) whole.source.edges = edgesOf(whole.axes, whole.loops, whole.source);
  Candidate pair =
      isLine ? splitWithPeriod(planner, whole, factor) : shareAxisBy(planner, whole, factor);
  if (!pair.possible() || pair.passes.size() != 2) return {};
  for (Pass& pass : pair.passes) pass.items = 1;
  return pair.passes;
}

}  // namespace

std::vector<std::string> shapesIn(const std::string& path) {
  std::ifstream file(path);
  if (!file) throw std::invalid_argument("cannot read " + path);
  std::vector<std::string> shapes;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    std::istringstream words(line.substr(0, line.find('#')));
    for (std::string word; words >> word;) shapes.push_back(word);
  }
  return shapes;
}

std::string withBatch(const std::string& shape, std::size_t bytes) {
  tools::Transform t = transformOf(shape);
  if (t.batch > 0) return shape;
  t.batch = 1;
  t.batch = std::max<std::size_t>(bytes / std::max(t.bufferBytes(t.in), t.bufferBytes(t.out)), 1);
  return formOf(shape) + ":" + tools::caseName(t);
}

Problem problemOf(const std::string& shape) {
  const tools::Transform t = transformOf(shape);
  const auto count = [](std::size_t value) { return static_cast<Count>(value); };
  Problem problem{.precision = t.precision == CLFFT_DOUBLE ? Precision::Double : Precision::Single,
                  .input = t.in.isReal() ? Layout::Real : Layout::Interleaved,
                  .output = t.out.isReal() ? Layout::Real : Layout::Interleaved,
                  .loops = {{.length = count(t.batch),
                             .in = count(t.in.distance),
                             .out = count(t.out.distance)}},
                  .inputEncoding = t.in.encoding,
                  .outputEncoding = t.out.encoding};
  for (std::size_t i = 0; i < t.lengths.size(); ++i) {
    Dimension axis{{.length = count(t.lengths[i]),
                    .in = count(t.in.strides[i]),
                    .out = count(t.out.strides[i])}};
    const AxisKind& kind = kindOf(t.axis(i).kind);
    if (t.kind() == tools::Kind::Cosine) axis.basis = kind.isSine ? Basis::Sine : Basis::Cosine;
    axis.type = kind.type;
    if (t.kind() == tools::Kind::Filter) axis.basis = Basis::CircularFilter;
    problem.axes.push_back(axis);
  }
  return problem;
}

Request requestOf(const std::string& shape) {
  const bool inPlace = formOf(shape).ends_with(kInPlace);
  return {programOf(problemOf(shape)), {.overlap = inPlace ? Overlap::SameStart : Overlap::None}};
}

std::vector<Pass> passesOf(const std::string& shape, const DeviceTraits& device) {
  std::string form = formOf(shape);
  if (form.starts_with(concat("first", kBy)) || form.starts_with(concat("second", kBy))) {
    const std::vector<Pass> pair = pairOf(shape, device);
    return pair.empty() ? pair : std::vector{form.starts_with("first") ? pair[0] : pair[1]};
  }
  if (form != "split-in-place" && form.ends_with(kInPlace))
    form.resize(form.size() - kInPlace.size());
  const Problem problem = problemOf(shape);
  if (form != "tile" && form != "columns" && form != "split")
    throw std::invalid_argument(shape + " does not start with a form: tile, columns or split");
  const std::size_t mostAxes = form == "split" ? 2 : 3;
  if (form != "tile" && (problem.axes.size() < 2 || problem.axes.size() > mostAxes ||
                         problem.kind() != Kind::Complex)) {
    throw std::invalid_argument(concat(shape, " has columns, so it must have from 2 to ", mostAxes,
                                       " axes and no half spectrum"));
  }

  const Subproblem sub = withFourierBasis(subproblemOf(problem, form), problem.axes.back());
  const Dft whole = firstTransformOf(sub);
  std::vector<Pass> passes;
  const Request request = requestOf(shape);
  Ratings ratings(device);
  for (const Algorithm& algorithm :
       algorithmsFor(whole, sub.axes.size() == 1, problem.precision, device)) {
    Planner planner(request.program, request.demands, ratings);
    planner.fixAlgorithm(whole, algorithm);
    PassDraft draft = tilePass(planner, sub);
    if (form == "split") twiddleAndTranspose(draft);
    const Pass pass = exactPassOf(std::move(draft), request);
    if (std::find(passes.begin(), passes.end(), pass) == passes.end()) passes.push_back(pass);
  }
  return passes;
}

bool isFused(const std::string& shape) {
  return shape.starts_with("fused");
}

std::vector<Pass> fusedPassesOf(const std::string& shape, const DeviceTraits& device) {
  const std::string form = formOf(shape);
  if (form.starts_with(concat("fused", kBy))) return pairOf(shape, device);
  const Problem problem = problemOf(shape);
  const bool splits = form == "fused-split";
  const bool toReals = problem.kind() == Kind::ComplexToReal;
  if ((form != "fused" && form != "fused-scratch" && !splits) || problem.axes.size() < 2)
    throw std::invalid_argument(shape + " is not a fused form of a transform along several axes");
  if ((splits && problem.kind() != Kind::Complex) || (toReals && form != "fused-scratch"))
    throw std::invalid_argument(shape + " is of a kind that does not take this form");
  const Subproblem whole = subproblemOf(problem, "tile");
  const Endpoint work =
      form == "fused-scratch" ? Endpoint{{.buffer = Buffer::Scratch}} : whole.sink.withoutSteps();

  std::vector<Subproblem> parts;
  for (std::size_t axis = 0; axis < whole.axes.size(); ++axis)
    parts.push_back(alongAxis(whole, axis, work));
  if (splits) {
    std::swap(parts.front(), parts.back());
    Axis& rows = parts.back().loops.front();
    rows.in = rows.out = 1;
    parts.back().axes.front().in = parts.back().axes.front().out = rows.length;
  } else if (whole.returns()) {
    parts.back().between = whole.between;
    parts.back().axes.front().filter = 1;
    parts.push_back(parts.front());
  } else {
    const std::size_t axis = toReals ? parts.size() - 1 : 0;
    Subproblem& rows = parts[axis];
    rows.kind = whole.kind;
    rows.axes = {whole.axes[axis]};
    rows.loops = allAxes(whole);
    rows.loops.erase(rows.loops.begin() + static_cast<std::ptrdiff_t>(axis));
  }
  parts.front().source = whole.source;
  parts.back().sink = whole.sink;

  std::vector<Pass> passes;
  const Request request = requestOf(shape);
  Ratings ratings(device);
  Planner planner(request.program, request.demands, ratings);
  for (const Subproblem& part : parts) {
    const Subproblem sub =
        whole.returns() ? part : withFourierBasis(part, problem.axes.at(passes.size()));
    const Dft dft = firstTransformOf(sub);
    planner.fixAlgorithm(dft, algorithmsFor(dft, true, problem.precision, device).front());
    PassDraft draft = tilePass(planner, sub);
    if (splits && passes.empty()) twiddleAndTranspose(draft);
    passes.push_back(exactPassOf(std::move(draft), request));
  }
  return passes;
}

}  // namespace clfft::survey
