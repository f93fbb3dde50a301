#include "codegen/kernel_scope.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace clfft {
namespace {

constexpr const char* kConstants = "__global const clfft_complex* restrict";

std::string nameOf(CountRole role) {
  constexpr std::array kNames{
      "source_offset", "sink_offset",    "factor_offset", "lines",           "tiles",
      "blocks",        "source_ordinal", "sink_ordinal",  "pre_data_offset", "post_data_offset"};
  return kNames.at(static_cast<std::size_t>(role));
}

std::string nameOf(PassNumber number) {
  constexpr std::array kNames{"length",         "in",    "out", "filter", "stride",
                              "folded",         "begin", "end", "first",  "mirrored_length",
                              "mirrored_stride"};
  const char* name = kNames.at(static_cast<std::size_t>(number.what));
  if (number.what < PassNumber::What::MapStride) return concat("axis", number.owner, "_", name);
  return concat(number.side == Side::In ? "source" : "sink", "_map", number.owner, "_", name,
                number.part);
}

std::string nameOf(EvaluateRole role) {
  const bool isOffset = role.what == EvaluateRole::What::OperandOffset;
  return concat("step", role.step, isOffset ? "_offset" : "_first", role.index);
}

std::string nameOf(RealRole role) {
  return role == RealRole::Scale ? "scale" : "orientation";
}

std::string nameOf(FormulaScalarRole role) {
  return concat("scalar", role.scalar);
}

bool isReal(const NumberRole& role) {
  return std::holds_alternative<RealRole>(role) || std::holds_alternative<FormulaScalarRole>(role);
}

}  // namespace

std::string nameOfPlane(std::string_view name, Count plane) {
  return concat(name, plane > 0 ? "_imaginary" : "");
}

// Not `restrict`: in place, the source and the sink are the same buffer.
std::string pointerType(const View& view) {
  return concat("__global ", rowOf(view.format.encoding).type, "*");
}

std::string nameInPass(std::string_view name, std::size_t pass) {
  return pass == 0 ? std::string(name) : concat(name, "_", pass);
}

KernelScope::Parameter KernelScope::parameterFor(BufferRole role) const {
  const auto data = [&](std::string_view name) -> Parameter {
    for (const auto& [pass, schedule] : passes_) {
      for (const View* view : {&pass.source, &pass.sink}) {
        if (view->buffer == role.buffer) return {pointerType(*view), nameOfPlane(name, role.plane)};
      }
    }
    // Only operands are in it. A launch that writes any is one pass.
    if (storesOperands(passes_.front().pass)) return {"__global clfft_real*", std::string(name)};
    return Parameter{"__global const clfft_real* restrict", std::string(name)};
  };
  const auto usersData = [&](const View& view, const char* name) -> Parameter {
    const bool isOwn = view.format.accessor && view.format.accessor->hasOwnData;
    return {isOwn ? "__global void* restrict" : "__global void*", name};
  };
  // clang-format off
  switch (role.buffer) {
    case Buffer::Input:    return data("input");
    case Buffer::Output:   return data("output");
    case Buffer::Scratch:  return data("scratch");
    case Buffer::Filter:   return {kConstants, "filter"};
    case Buffer::Weights:  return {"__global const clfft_real* restrict", "weights"};
    case Buffer::PreData:  return usersData(passes_.front().pass.source, "pre_data");
    case Buffer::PostData: return usersData(passes_.back().pass.sink, "post_data");
    case Buffer::Counters: return {"__global uint*", "counters"};
    case Buffer::Arrays:   break;
  }
  // clang-format on
  return data(concat("array", arrayIn(role.buffer) + 1));
}

KernelScope::Parameter KernelScope::parameterFor(TablesRole /*role*/) {
  return {kConstants, "tables"};
}

KernelScope::Parameter KernelScope::parameterFor(StepTableRole role) {
  return {kConstants, concat("table", role.step)};
}

KernelScope::Parameter KernelScope::parameterFor(ScalarsRole role) const {
  return {scalarsType(source_.precision()), role.side == Side::In ? "pre_scalars" : "post_scalars"};
}

Value KernelScope::use(const Role& role) {
  const Parameter parameter = std::visit([&](auto each) { return parameterFor(each); }, role);
  if (!embedsTables_ || !std::holds_alternative<TablesRole>(role))
    parameters_.emplace(role, parameter);
  return {parameter.name};
}

Value KernelScope::use(Number number) {
  if (isReal(number.role)) number.pass = 0;  // all passes have the same
  const std::string name = std::visit([](auto role) { return nameOf(role); }, number.role);
  return {numbers_.emplace(number, nameInPass(name, number.pass)).first->second};
}

Code KernelScope::localArray(std::string_view type, std::string_view name, Count count,
                             Count elementBytes) {
  if (passes_.size() > 1 && type == "clfft_real") {
    const Code whole = localArray("clfft_complex", name, ceilDiv(count, 2), 2 * elementBytes);
    return splice("((__local clfft_real*)", whole, ")");
  }
  const auto array = std::find_if(arrays_.begin(), arrays_.end(),
                                  [&](const LocalArray& each) { return each.name == name; });
  if (array == arrays_.end()) {
    arrays_.push_back({std::string(type), std::string(name), count, elementBytes});
  } else {
    array->count = std::max(array->count, count);
  }
  return splice(name);
}

std::vector<Role> KernelScope::arguments() const {
  std::vector<Role> all;
  for (const auto& [role, parameter] : parameters_) all.push_back(role);
  return all;
}

std::vector<Number> KernelScope::numbers() const {
  std::vector<Number> all;
  for (const auto& [number, name] : numbers_) all.push_back(number);
  return all;
}

Count KernelScope::localBytes() const {
  Count bytes = 0;
  for (const LocalArray& array : arrays_) bytes += array.count * array.elementBytes;
  return bytes;
}

std::string KernelScope::unpacking() const {
  constexpr std::size_t kEach = NumberVector().size();
  const char* asReal = source_.precision() == Precision::Single ? "as_float((uint)" : "as_double(";
  std::string text;
  for (std::size_t i = 0; const auto& [number, name] : numbers_) {
    const std::string bits = concat("numbers", i / kEach, ".s", i % kEach);
    text += isReal(number.role) ? concat("  const clfft_real ", name, " = ", asReal, bits, ");\n")
                                : concat("  const ulong ", name, " = ", bits, ";\n");
    ++i;
  }
  return text;
}

std::string KernelScope::text() {
  std::vector<std::string> parameters;
  for (const auto& [role, parameter] : parameters_)
    parameters.push_back(concat("\n    ", parameter.type, " ", parameter.name));
  for (std::size_t i = 0; i < vectorsFor(numbers_.size()); ++i)
    parameters.push_back(concat("\n    const ulong", NumberVector().size(), " numbers", i));
  std::string text = concat("(", join(parameters, ","), ") {\n", unpacking());
  if (embedsTables_) text += "  CLFFT_TABLE_SPACE const clfft_complex* tables = clfft_tables();\n";
  text += "\n";
  for (const LocalArray& array : arrays_)
    text += concat("  __local ", array.type, " ", array.name, "[", array.count, "];\n");
  return concat(text, source_.text(), "}\n");
}

}  // namespace clfft
