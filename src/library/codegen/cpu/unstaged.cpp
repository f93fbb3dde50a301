#include "codegen/cpu/unstaged.hpp"

#include "codegen/cpu/columns.hpp"

namespace clfft {
namespace {

/// A task's elements in a view. They move as whole vectors if all can. At the edge of the data they
/// go through a private array instead, one lane at a time.
class TaskAccess {
 public:
  TaskAccess(Emitter& emitter, Side side, const Task& task)
      : emitter_(emitter),
        source_(emitter.source()),
        elements_(task.elements),
        array_(side == Side::In ? "edge_in" : "edge_out") {
    for (const Element& element : elements_) {
      const Condition& whole = columns_.emplace_back(emitter, side, element.at).isWhole();
      if (whole.code() != columns_.front().isWhole().code() || columns_.size() == 1)
        isWhole_ = isWhole_ && whole;
    }
  }

  std::vector<Complex> load() {
    std::vector<Complex> values;
    if (isWhole_.always()) {
      for (const ColumnAccess& column : columns_) values.push_back(column.load().front());
      return values;
    }
    std::vector<Value> parts;
    for (std::size_t i = 0; i < 2 * elements_.size(); ++i)
      parts.push_back(source_.declare(typeName(Width::Lanes)));
    const auto asVectors = [&] {
      for (std::size_t i = 0; i < elements_.size(); ++i) {
        const Complex value = columns_[i].load().front();
        assign(splice(parts[2 * i]), value.re, Width::Lanes);
        assign(splice(parts[2 * i + 1]), value.im, Width::Lanes);
      }
    };
    const auto byLane = [&] {
      declareArray();
      for (std::size_t i = 0; i < parts.size(); ++i) assign(vector(i), Real(), Width::Lanes);
      forEachLane([&](const Coordinates& at, const Line& line, const Index& slot) {
        const Complex value = loadElement(emitter_, at, line, {});
        assign(scalar(slot), value.re, Width::Scalar);
        assign(scalar(slot + emitter_.lanes()), value.im, Width::Scalar);
      });
      for (std::size_t i = 0; i < parts.size(); ++i)
        source_.effect(splice(parts[i], " = ", vector(i), ";"));
    };
    branch(source_, isWhole_, asVectors, byLane);
    source_.flush();
    for (std::size_t i = 0; i < parts.size(); i += 2)
      values.push_back({{source_, parts[i], Width::Lanes}, {source_, parts[i + 1], Width::Lanes}});
    return values;
  }

  void store() {
    const auto asVectors = [&] {
      for (std::size_t i = 0; i < elements_.size(); ++i) {
        columns_[i].store({&elements_[i].value, 1});
        source_.flush();
      }
    };
    const auto byLane = [&] {
      declareArray();
      for (std::size_t i = 0; i < elements_.size(); ++i) {
        assign(vector(2 * i), elements_[i].value.re, Width::Lanes);
        assign(vector(2 * i + 1), elements_[i].value.im, Width::Lanes);
      }
      source_.flush();
      forEachLane([&](const Coordinates& at, const Line& line, const Index& slot) {
        const Complex value{loadReal(source_, scalar(slot)),
                            loadReal(source_, scalar(slot + emitter_.lanes()))};
        storeElement(emitter_, at, line, {}, value);
      });
    };
    branch(source_, isWhole_, asVectors, byLane);
  }

 private:
  void declareArray() {
    source_.declareArray(typeName(Width::Lanes), array_, 2 * std::ssize(elements_));
  }
  [[nodiscard]] Code vector(std::size_t index) const { return splice(array_, "[", index, "]"); }
  [[nodiscard]] Code scalar(const Index& slot) const {
    return slot.subscript(splice("((clfft_real*)", array_, ")"));
  }

  void assign(const Code& target, const Real& value, Width width) {
    source_.effect(splice(target, " = ", value.code(source_, width), ";"));
  }

  /// Loops over the lanes that have a line, and over the elements, which are evenly spaced. A slot
  /// is the place of a real part in the private array.
  void forEachLane(const std::function<void(const Coordinates&, const Line&, const Index&)>& body) {
    const Count lanes = emitter_.lanes();
    const Coordinates& first = elements_.front().at;
    const Coordinates& second = elements_[std::min<std::size_t>(1, elements_.size() - 1)].at;
    forEach(source_, lanes, [&](const Index& lane) {
      const Line line = emitter_.lineInLane(first, lane);
      const auto forElements = [&] {
        forEach(source_, std::ssize(elements_), [&](const Index& element) {
          Coordinates at = first;
          for (std::size_t axis = 0; axis < at.size(); ++axis)
            at[axis] = at[axis] + element * (second[axis] - first[axis]).constant().value();
          body(at, line, element * (2 * lanes) + lane);
        });
      };
      branch(source_, line.exists, forElements, [] {});
    });
  }

  Emitter& emitter_;
  Source& source_;
  const std::vector<Element>& elements_;
  std::string_view array_;
  std::vector<ColumnAccess> columns_;
  Condition isWhole_;
};

}  // namespace

void loadUnstaged(Emitter& emitter, Task& task) {
  if (emitter.lanes() == 1) return loadTask(emitter, task, task.lines.front().exists);
  const std::vector<Complex> values = TaskAccess(emitter, Side::In, task).load();
  for (std::size_t i = 0; i < values.size(); ++i) task.elements[i].value = values[i];
}

void storeUnstaged(Emitter& emitter, const Task& task) {
  if (emitter.lanes() == 1) return storeTask(emitter, task);
  TaskAccess(emitter, Side::Out, task).store();
  emitter.source().flush();
}

}  // namespace clfft
