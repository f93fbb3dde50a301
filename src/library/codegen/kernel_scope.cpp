#include "codegen/kernel_scope.hpp"

#include <algorithm>
#include <array>

#include "codegen/memory/encodings.hpp"

namespace clfft {

std::string pointerName(DataRole role) {
  return concat(role.side == Side::In ? "source" : "sink", role.plane > 0 ? "_imaginary" : "");
}

// Not `restrict`: in place, the source and the sink are the same buffer.
std::string pointerType(const View& view) {
  const Encoding encoding = view.format.encoding;
  const bool native = encoding == Encoding::Native;
  return concat("__global ", native ? "clfft_real" : conversionOf(encoding).type, "*");
}

std::string nameInPass(std::string_view name, std::size_t pass) {
  return pass == 0 ? std::string(name) : concat(name, "_", pass);
}

KernelScope::Parameter KernelScope::parameterFor(DataRole role, std::size_t pass) const {
  return {pointerType(passes_[pass].pass.view(role.side)), pointerName(role) + "_buffer"};
}

KernelScope::Parameter KernelScope::parameterFor(BufferRole role, std::size_t /*pass*/) {
  constexpr const char* kConstants = "__global const clfft_complex* restrict";
  // clang-format off
  switch (role) {
    case BufferRole::PreData:  return {"__global void*", "pre_data"};
    case BufferRole::PostData: return {"__global void*", "post_data"};
    case BufferRole::Filter:   return {kConstants, "filter"};
    case BufferRole::Counters: return {"__global uint*", "counters"};
    case BufferRole::Weights:  return {"__global const clfft_real* restrict", "weights"};
    case BufferRole::Tables:   break;
  }
  // clang-format on
  return {kConstants, "tables"};
}

KernelScope::Parameter KernelScope::parameterFor(CountRole role, std::size_t /*pass*/) {
  constexpr std::array kNames{"source_offset",   "sink_offset",     "lines",        "tiles",
                              "blocks",          "source_ordinal",  "sink_ordinal", "first_bin",
                              "pre_data_offset", "post_data_offset"};
  return {"const ulong", kNames.at(static_cast<std::size_t>(role))};
}

KernelScope::Parameter KernelScope::parameterFor(RealRole role, std::size_t /*pass*/) {
  return {"const clfft_real", role == RealRole::Scale ? "scale" : "orientation"};
}

KernelScope::Parameter KernelScope::parameterFor(ScalarsRole role, std::size_t /*pass*/) const {
  return {scalarsType(source_.precision()),
          role == ScalarsRole::Pre ? "pre_scalars" : "post_scalars"};
}

Binding KernelScope::shared(Binding binding) const {
  const auto* data = std::get_if<DataRole>(&binding.role);
  if (data == nullptr) {
    const bool differsByPass = std::holds_alternative<CountRole>(binding.role);
    return {binding.role, differsByPass ? binding.pass : 0};
  }
  const View& own = passes_[binding.pass].pass.view(data->side);
  for (std::size_t pass = 0;; ++pass) {
    for (const Side side : {Side::In, Side::Out}) {
      const View& view = passes_[pass].pass.view(side);
      if (view.buffer == own.buffer && view.format.encoding == own.format.encoding)
        return {DataRole{side, data->plane}, pass};
    }
  }
}

Value KernelScope::use(Binding binding) {
  binding = shared(binding);
  const auto [entry, isNew] = parameters_.try_emplace(binding);
  Parameter& parameter = entry->second;
  if (isNew) {
    parameter =
        std::visit([&](auto role) { return parameterFor(role, binding.pass); }, binding.role);
    parameter.name = nameInPass(parameter.name, binding.pass);
  }
  return {parameter.name};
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

std::vector<Binding> KernelScope::bindings() const {
  std::vector<Binding> all;
  for (const auto& [binding, parameter] : parameters_) all.push_back(binding);
  return all;
}

Count KernelScope::localBytes() const {
  Count bytes = 0;
  for (const LocalArray& array : arrays_) bytes += array.count * array.elementBytes;
  return bytes;
}

std::string KernelScope::text() {
  std::vector<std::string> parameters;
  for (const auto& [binding, parameter] : parameters_)
    parameters.push_back(concat("\n    ", parameter.type, " ", parameter.name));
  std::string text = concat("(", join(parameters, ","), ") {\n");
  for (const LocalArray& array : arrays_)
    text += concat("  __local ", array.type, " ", array.name, "[", array.count, "];\n");
  return concat(text, source_.text(), "}\n");
}

}  // namespace clfft
