#include "model/program.hpp"

#include <numeric>

#include "model/overloaded.hpp"

namespace clfft {

ArrayId Program::add(Array array) {
  arrays.push_back(std::move(array));
  return arrays.size() - 1;
}

void Program::append(Action action, std::optional<ArrayId> to) {
  nodes.push_back({std::move(action), nodes.empty() ? kInput : nodes.back().to, to});
}

Program programOf(Formula formula, Precision precision) {
  Program program{precision, {{{.buffer = Buffer::Input}}, {{.buffer = Buffer::Output}}}};
  program.append(std::move(formula), Program::kOutput);
  return program;
}

std::span<const Along> axesOf(const Action& action) {
  using Axes = std::span<const Along>;
  return std::visit(
      Overloaded{[](const Pointwise&) { return Axes(); }, [](const Formula&) { return Axes(); },
                 [](const auto& other) { return Axes(other.axes); }},
      action);
}

std::vector<std::size_t> batchIndices(const Program& program) {
  std::vector<std::size_t> indices(program.indexCount());
  std::iota(indices.begin(), indices.end(), 0);
  for (const Node& node : program.nodes) {
    for (const Along& axis : axesOf(node.action)) std::erase(indices, axis.index);
  }
  return indices;
}

Count itemCount(const Program& program) {
  Count items = 1;
  for (const std::size_t index : batchIndices(program))
    items = saturatingProduct(items, program.array(Side::Out).shape[index].length);
  return items;
}

std::vector<const UserCode*> userCodeOf(const Program& program) {
  std::vector<const UserCode*> all;
  for (const Array& array : program.arrays) {
    if (const auto& accessor = array.view.format.accessor) all.push_back(&*accessor);
  }
  for (const Node& node : program.nodes) {
    const auto* pointwise = std::get_if<Pointwise>(&node.action);
    if (pointwise == nullptr) continue;
    for (const Step& step : pointwise->steps) {
      if (const auto* call = std::get_if<Call>(&step)) all.push_back(&call->function);
    }
  }
  return all;
}

}  // namespace clfft
