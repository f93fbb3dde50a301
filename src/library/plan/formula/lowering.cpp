#include "plan/formula/lowering.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "plan/formula/functions.hpp"
#include "plan/formula/homes.hpp"
#include "plan/formula/junctions.hpp"
#include "plan/formula/siblings.hpp"
#include "plan/formula/sums.hpp"

namespace clfft {
namespace {

class Lowering {
 public:
  Lowering(Planner& planner, const FormulaGraph& graph, const FormulaSlice& slice,
           LoweringOptions options)
      : planner_(planner),
        graph_(graph),
        formula_(graph.formula()),
        slice_(slice),
        options_(options),
        junctions_(planner, graph, slice),
        plan_{.arrays = formula_.arrays.size()} {
    for (const FormulaArray& array : formula_.arrays) plan_.homes.push_back(homeOfArray(array));
  }

  Sweeps run() && {
    for (TermId id = 0; id < formula_.nodes.size(); ++id) {
      if (graph_.node(id).term.op == Operator::Output) homeOf(id);
    }
    plan_.sweeps.insert(plan_.sweeps.end(), deferred_.begin(), deferred_.end());
    return std::move(plan_);
  }

 private:
  /// Whether a sweep may end with the transform that ends along this axis.
  using AxisTest = std::function<bool(AxisId)>;

  [[nodiscard]] Home homeOfArray(const FormulaArray& array) const {
    Home home{.buffer = array.buffer,
              .layout = array.layout,
              .encoding = array.encoding,
              .lengths = std::vector<Count>(slice_.lengths.size() + 1, 1),
              .strides = formula_.stridesOf(array)};
    home.strides.push_back(0);
    for (const Subscript& subscript : array.subscripts) {
      for (const Share& share : subscript.shares) {
        home.lengths[share.axis] = slice_.lengths[share.axis];
        home.offset +=
            slice_.firsts[share.axis] * home.strides[share.axis] * scalarsPerStride(array.layout);
      }
    }
    return home;
  }

  HomeId addHome(Home home) {
    plan_.homes.push_back(std::move(home));
    return plan_.homes.size() - 1;
  }

  [[nodiscard]] Layout layoutOf(TermId id) const {
    return graph_.node(id).term.isComplex ? Layout::Interleaved : Layout::Real;
  }

  HomeId addTemporary(TermId id, Count members = 1) {
    return addHome(temporaryHome(graph_.orderOf(id), slice_.lengths, layoutOf(id),
                                 planner_.spectrumPitch(), members));
  }

  HomeId addMember(HomeId stack, std::size_t member) {
    Home home{.layout = plan_.homes[stack].layout,
              .lengths = plan_.homes[stack].lengths,
              .host = stack,
              .member = static_cast<Count>(member)};
    home.lengths.back() = 1;
    return addHome(home);
  }

  HomeId finish(Sweep sweep, HomeId sink) {
    sweep.sink = sink;
    plan_.sweeps.push_back(std::move(sweep));
    return sink;
  }

  /// Stores a result other than a sum, unless it is stored already.
  HomeId homeOf(TermId id) {
    if (const auto known = stored_.find(id); known != stored_.end()) return known->second;
    const Term& term = graph_.node(id).term;
    if (term.op == Operator::Load) return term.id;
    if (term.op == Operator::Output) return stored_[id] = storeOutput(id);

    const std::vector<TermId> members = stackWith(id);
    const bool continuesStack = members.size() > 1 && !junctionBefore(id);
    Sweep sweep;
    if (continuesStack) {
      const HomeId member = homeOf(graph_.argumentOf(id));
      sweep = sweepOfStack(id, plan_.homes[member].host.value());
    } else {
      sweep = sweepOfTransform(id);
    }
    const HomeId home = finish(std::move(sweep), addTemporary(id, std::ssize(members)));
    if (members.size() == 1) return stored_[id] = home;
    for (std::size_t i = 0; i < members.size(); ++i) stored_[members[i]] = addMember(home, i);
    return stored_[id];
  }

  /// The transforms that one sweep gives together with this one, which is among them.
  std::vector<TermId> stackWith(TermId id) {
    if (const std::optional<Junction> junction = junctionBefore(id)) return junction->leaving;
    if (!options_.keepsStacks || !areLikeTransforms(graph_, {&id, 1})) return {id};
    return likeReadersOf(graph_, stackWith(graph_.argumentOf(id))).value_or(std::vector{id});
  }

  /// A transform of each member of a stack. It is without its sink.
  [[nodiscard]] Sweep sweepOfStack(TermId id, HomeId stack) const {
    const AxisTransform& transform = graph_.node(id).transform;
    Sweep sweep{.loops = loopsOver(id, transform.to), .transforms = {transform}};
    sweep.source = Reading{stack};
    sweep.loops.push_back({slice_.lengths.size(), plan_.homes[stack].lengths.back()});
    sweep.functions.resize(2);
    return sweep;
  }

  /// Stores the arguments of these transforms as the members of one home.
  HomeId stackOfArguments(const std::vector<TermId>& transforms) {
    std::vector<TermId> roots;
    for (const TermId each : transforms) roots.push_back(graph_.argumentOf(each));
    const HomeId stack = addTemporary(roots.front(), std::ssize(roots));
    const auto isOwn = [&](TermId root) { return graph_.readersOf(root).size() == 1; };
    if (options_.keepsStacks && areLikeTransforms(graph_, roots) &&
        std::all_of(roots.begin(), roots.end(), isOwn))
      return finish(sweepOfStack(roots.front(), stackOfArguments(roots)), stack);
    // The first member comes last. It starts where the stack does, so its pass may be fused with
    // the one that reads them all.
    for (std::size_t i = roots.size(); i-- > 0;) {
      Sweep member = sweepOf(roots[i]);
      finish(std::move(member), addMember(stack, i));
    }
    return stack;
  }

  std::optional<Junction> junctionBefore(TermId transform) {
    return options_.joins ? junctions_.before(transform) : std::nullopt;
  }

  Function functionFor(std::span<const TermId> roots, std::span<const TermId> held = {}) {
    return functionOf(graph_, roots, held, [&](TermId id) -> Addends {
      if (graph_.node(id).term.op != Operator::Sum) return {{homeOf(id)}};
      if (!sums_.contains(id)) sums_.emplace(id, storeSum(id));
      return sums_.at(id);
    });
  }

  [[nodiscard]] std::vector<SweepLoop> loopsOver(
      TermId id, std::optional<AxisId> without = std::nullopt) const {
    std::vector<SweepLoop> loops;
    for (const AxisId axis : graph_.node(id).axes) {
      if (axis != without) loops.push_back({axis, slice_.lengths[axis]});
    }
    return loops;
  }

  [[nodiscard]] Count sizeOf(const Reading& reading) const {
    const Home& home = plan_.homes[reading.home];
    Count size = product(home.lengths) * scalarsPerStride(home.layout);
    for (const AxisId axis : reading.fixed) size /= home.lengths[axis];
    return size;
  }

  /// The transform that the sweep for `root` can end with, so that it need not be stored.
  std::optional<TermId> lastTransformIn(TermId root, const AxisTest& mayAdd) {
    if (graph_.isLong(root)) return std::nullopt;
    const std::vector<TermId>& results = graph_.resultsIn(root);
    for (auto id = results.rbegin(); id != results.rend(); ++id) {
      const FormulaNode& node = graph_.node(*id);
      // Real results come in pairs, which have no room for imaginary parts.
      if (!graph_.isTransform(*id) || graph_.readersOf(*id).size() > 1 || stored_.contains(*id) ||
          node.axes != graph_.node(root).axes ||
          (!node.term.isComplex && graph_.node(root).term.isComplex))
        continue;
      const std::optional<Junction> junction = junctionBefore(*id);
      if (junction && junction->leaving.size() > 1) continue;
      if (!mayAdd || (options_.joins && mayAdd(node.transform.to) &&
                      (junction ? junction->isOneTile : junctions_.suitsOneTile(*id))))
        return *id;
    }
    return std::nullopt;
  }

  /// On a CPU, a transform has a line in each lane of a vector. So beside one, a function would
  /// gather an operand's rows number by number, where a pass of its own loads whole vectors.
  [[nodiscard]] bool isBetterApart(const Function& function, AxisId line) const {
    if (planner_.device().vectorBytes == 0 || planner_.avoidsScratch()) return false;
    return std::any_of(function.terms.begin(), function.terms.end(), [&](const Term& term) {
      if (term.op != Operator::Load) return false;
      const Reading& reading = function.readings[term.id];
      const Home& home = plan_.homes[reading.home];
      const bool hasRows =
          !home.strides.empty() && std::abs(home.strides[line]) == 1 && !reading.fixes(line);
      return hasRows && sizeOf(reading) > home.lengths[line] * scalarsPerStride(home.layout);
    });
  }

  /// Over the axes of a node, and without its sink.
  [[nodiscard]] Sweep sweepOfFunction(TermId id, Function function) const {
    Sweep sweep{.loops = loopsOver(id)};
    sweep.source = takeSource(function, [&](const Reading& each) { return sizeOf(each); });
    sweep.functions = {std::move(function)};
    return sweep;
  }

  /// The sweep that gives an expression, without its sink. With `mayAdd`, it is one that can add to
  /// that sink.
  Sweep sweepOf(TermId root, const AxisTest& mayAdd = nullptr) {
    if (const std::optional<TermId> last = lastTransformIn(root, mayAdd)) {
      // What the function loads comes first, so that the transform's data is used while it is
      // fresh.
      Function function = functionFor({&root, 1}, {&*last, 1});
      Sweep sweep = sweepOfTransform(*last, mayAdd != nullptr);
      if (!mayAdd && isBetterApart(function, graph_.node(*last).transform.to)) {
        return {.source = Reading{finish(std::move(sweep), addTemporary(*last))},
                .loops = loopsOver(root),
                .functions = {std::move(function)}};
      }
      sweep.functions.back() = std::move(function);
      sweep.isOneTile = sweep.isOneTile || mayAdd;
      return sweep;
    }
    Sweep sweep = sweepOfFunction(root, functionFor({&root, 1}));
    if (sweep.source || !mayAdd) return sweep;
    return {.source = Reading{finish(sweep, addTemporary(root))},
            .loops = sweep.loops,
            .functions = {{}}};
  }

  /// Gives a sweep the source and the first function for this transform. One that `adds` stores
  /// less than it loads, so it stores nothing that it need not.
  void enter(Sweep& sweep, TermId id, bool adds) {
    const AxisTransform& transform = graph_.node(id).transform;
    const TermId root = graph_.argumentOf(id);
    const auto suits = [&](Layout layout) {
      if (transform.isReal(Side::In)) return layout == Layout::Real;
      return layout != Layout::Real || transform.kind == Kind::Complex;
    };
    const auto sizeIfSuited = [&](const Reading& reading) {
      const Home& home = plan_.homes[reading.home];
      const bool hasLine = home.lengths[transform.from] == slice_.lengths[transform.from] &&
                           !reading.fixes(transform.from);
      return hasLine && suits(home.layout) ? sizeOf(reading) : 0;
    };
    const std::vector<TermId>& results = graph_.resultsIn(root);
    const bool shrinks = !graph_.node(root).term.isComplex &&
                         std::all_of(results.begin(), results.end(),
                                     [&](TermId each) { return graph_.node(each).term.isComplex; });
    if (!shrinks && !graph_.isLong(root)) {
      sweep.functions.front() = functionFor({&root, 1});
      sweep.source = takeSource(sweep.functions.front(), sizeIfSuited);
      if (sweep.source && (adds || !isBetterApart(sweep.functions.front(), transform.from))) return;
    }
    Sweep before = sweepOf(root);
    sweep.functions.front() = {};
    sweep.source = Reading{finish(std::move(before), addTemporary(root))};
  }

  /// Without its sink and its last function.
  Sweep sweepOfTransform(TermId id, bool adds = false) {
    const AxisTransform& transform = graph_.node(id).transform;
    Sweep sweep{
        .loops = loopsOver(id, transform.to), .transforms = {transform}, .functions = {{}, {}}};
    const std::optional<Junction> junction = junctionBefore(id);
    if (!junction) {
      enter(sweep, id, adds);
      return sweep;
    }
    const auto& [arriving, leaving, isOneTile] = *junction;
    std::vector<TermId> roots;
    for (const TermId each : leaving) roots.push_back(graph_.argumentOf(each));
    sweep.transforms.insert(sweep.transforms.begin(), graph_.node(arriving.front()).transform);
    sweep.functions = {{}, functionFor(roots, arriving), {}};
    sweep.inputs = std::ssize(arriving);
    sweep.outputs = std::ssize(leaving);
    sweep.isOneTile = isOneTile;
    if (arriving.size() == 1) {
      enter(sweep, arriving.front(), adds);
      return sweep;
    }
    sweep.source = Reading{stackOfArguments(arriving)};
    return sweep;
  }

  Addends storeSum(TermId id) {
    const AxisId axis = graph_.node(id).term.id;
    const TermId root = graph_.argumentOf(id);
    Sweep sweep = sweepOf(root, [&](AxisId last) { return last != axis; });
    Addends addends = addUp(plan_, std::move(sweep), axis, graph_.orderOf(root), layoutOf(id),
                            slice_.lengths, planner_, formula_);
    // The last short sum can be left to a reader that takes each element once.
    const FormulaNode& reader = graph_.node(graph_.readersOf(id).front());
    const bool isReadOnce = graph_.readersOf(id).size() == 1 &&
                            reader.term.op == Operator::Output &&
                            reader.axes == graph_.node(id).axes;
    if (isReadOnce || addends.size() == 1) return addends;
    Sweep last = sweepOfSum(addends, plan_.homes[addends.front().home]);
    return {{finish(std::move(last), addTemporary(id))}};
  }

  [[nodiscard]] Count lengthOf(const Subscript& subscript) const {
    return subscript.isPlain() ? slice_.lengths[subscript.shares.front().axis]
                               : subscript.extent.length;
  }

  /// A sweep over each place of an array. The first axis of each subscript stands for all of it.
  [[nodiscard]] Sweep sweepOverPlaces(const FormulaArray& array) const {
    Sweep sweep{.functions = {{}}, .isPiece = true};
    for (const Subscript& subscript : array.subscripts)
      sweep.loops.push_back({subscript.shares.front().axis, lengthOf(subscript)});
    return sweep;
  }

  /// The home for such a sweep.
  HomeId addPlaces(HomeId host, const FormulaArray& array) {
    const std::size_t axes = slice_.lengths.size() + 1;
    Home home{.layout = array.layout,
              .lengths = std::vector<Count>(axes, 1),
              .strides = std::vector<Count>(axes),
              .host = host};
    for (const Subscript& subscript : array.subscripts) {
      home.lengths[subscript.shares.front().axis] = lengthOf(subscript);
      home.strides[subscript.shares.front().axis] = subscript.extent.stride;
    }
    return addHome(home);
  }

  /// Packs the array into scratch, from where the last sweeps copy it. Gives its home there.
  HomeId defer(FormulaArray& array, HomeId own) {
    Sweep copy = sweepOverPlaces(array);
    copy.sink = addPlaces(own, array);
    Count size = 1;
    for (auto subscript = array.subscripts.rbegin(); subscript != array.subscripts.rend();
         ++subscript)
      subscript->extent.stride = std::exchange(size, size * lengthOf(*subscript));
    Home home = homeOfArray(array);
    home.buffer = Buffer::Scratch;
    home.offset = 0;
    home.scalars = size * scalarsPerStride(array.layout);
    const HomeId id = addHome(home);
    copy.source = Reading{addPlaces(id, array)};
    deferred_.push_back(copy);
    return id;
  }

  /// In one pass, which loads what they have in common once.
  HomeId storeOutputs(TermId first, const std::vector<TermId>& others) {
    std::vector<TermId> roots{graph_.argumentOf(first)};
    for (const TermId other : others) roots.push_back(graph_.argumentOf(other));
    Function function = functionFor(roots);
    for (auto other = others.rbegin(); other != others.rend(); ++other)
      storeLastResult(function, stored_[*other] = graph_.node(*other).term.id);
    return finish(sweepOfFunction(first, std::move(function)), graph_.node(first).term.id);
  }

  HomeId storeOutput(TermId id) {
    if (planner_.device().kind == DeviceKind::Gpu && !options_.defers) {
      std::vector<TermId> others = outputsBeside(graph_, id);
      std::erase_if(others, [&](TermId other) { return stored_.contains(other); });
      if (!others.empty()) return storeOutputs(id, others);
    }
    HomeId home = graph_.node(id).term.id;
    FormulaArray array = formula_.arrays[home];
    if (options_.defers) home = defer(array, home);
    const std::vector<Frames> frames = formula_.framesOf(array);
    const auto isNoFrame = [&](AxisId last) {
      return std::none_of(frames.begin(), frames.end(),
                          [&](const Frames& each) { return each.frame == last; });
    };
    Sweep sweep = sweepOf(graph_.argumentOf(id), frames.empty() ? AxisTest() : isNoFrame);
    sweep.sink = home;
    OverlapAdd pieces = frames.empty() ? OverlapAdd{{sweep}, product(plan_.homes[home].lengths)}
                                       : overlapAndAdd(sweep, frames, formula_, planner_.device());

    const Sweep zeros = sweepOfZeros(sweepOverPlaces(array).loops);
    Count places = 1;
    for (const SweepLoop& loop : zeros.loops) places *= loop.length;
    if (places > pieces.placesSet) {
      finish(zeros, addPlaces(home, array));
      pieces.sweeps.front().isPiece = true;
    }
    plan_.sweeps.insert(plan_.sweeps.end(), pieces.sweeps.begin(), pieces.sweeps.end());
    return home;
  }

  Planner& planner_;
  const FormulaGraph& graph_;
  const Formula& formula_;
  const FormulaSlice& slice_;
  LoweringOptions options_;
  Junctions junctions_;
  Sweeps plan_;
  std::map<TermId, HomeId> stored_;
  std::map<TermId, Addends> sums_;
  std::vector<Sweep> deferred_;
};

}  // namespace

Sweeps lower(Planner& planner, const FormulaGraph& graph, const FormulaSlice& slice,
             LoweringOptions options) {
  return Lowering(planner, graph, slice, options).run();
}

}  // namespace clfft
