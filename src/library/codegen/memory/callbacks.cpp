#include "codegen/memory/callbacks.hpp"

namespace clfft {
namespace {

struct Parameter {
  std::string type;
  std::string name;
};

std::string_view adapterName(Side side) {
  return side == Side::In ? "clfft_pre" : "clfft_post";
}

std::string elementType(const View& view) {
  return view.format.layout == Layout::Real ? "clfft_real" : "clfft_complex";
}

/// The parameters that clFFT's callback of this kind takes. The adapter takes the same.
std::vector<Parameter> accessorParameters(const View& view, Side side) {
  const bool planar = view.format.layout == Layout::Planar;
  std::vector<Parameter> parameters{{"__global void*", "clfft_data"}};
  if (planar) parameters.push_back({"__global void*", "clfft_imaginary_data"});
  parameters.insert(parameters.end(), {{"uint", "clfft_offset"}, {"__global void*", "clfft_user"}});
  if (side == Side::Out && planar) {
    parameters.insert(parameters.end(), {{"clfft_real", "clfft_re"}, {"clfft_real", "clfft_im"}});
  } else if (side == Side::Out) {
    parameters.push_back({elementType(view), "clfft_value"});
  }
  if (view.format.accessor.value().localBytes > 0)
    parameters.push_back({"__local void*", "clfft_local"});
  return parameters;
}

std::string signatureOf(std::string_view result, Side side,
                        const std::vector<Parameter>& parameters) {
  std::vector<std::string> declarations;
  for (const auto& [type, name] : parameters) declarations.push_back(concat(type, " ", name));
  return concat(result, " ", adapterName(side), "(", join(declarations, ", "), ")");
}

/// The function that a kernel calls, and that calls the user's.
struct Adapter {
  std::string signature;
  std::string body;
  std::string preface;  ///< all that must come before its definition
};

Adapter adapterOfAccessor(const View& view, Side side) {
  const Accessor& accessor = view.format.accessor.value();
  const std::vector<Parameter> parameters = accessorParameters(view, side);
  std::vector<std::string> names;
  for (const Parameter& parameter : parameters) names.push_back(parameter.name);
  return {
      signatureOf(side == Side::In ? elementType(view) : "void", side, parameters),
      concat(side == Side::In ? "  return " : "  ", accessor.name, "(", join(names, ", "), ");\n"),
      accessor.source};
}

std::string functionBody(const ValueFunction& callback) {
  std::vector<std::string> indices;
  Count weight = 1;
  for (std::size_t axis = 0; axis <= callback.lengths.size(); ++axis) {
    indices.push_back(concat("clfft_index_", axis, " + clfft_first / ", weight));
    if (axis == callback.lengths.size()) break;
    indices.back() += concat(" % ", callback.lengths[axis]);
    weight *= callback.lengths[axis];
  }
  std::vector<std::string> scalars;
  for (std::size_t i = 0; i < ValueFunction::kScalars; ++i)
    scalars.push_back(concat("clfft_vector.s", i));
  return concat("  const ulong clfft_indices[] = {", join(indices, ", "), "};\n",
                "  const clfft_real clfft_scalars[] = {", join(scalars, ", "), "};\n", "  return ",
                callback.name, "(clfft_value, clfft_indices, clfft_user, clfft_scalars);\n");
}

/// Compilers only warn of a pointer to another type, but refuse a declaration that conflicts. Their
/// log then names the right form, as if it were a file.
std::string requiredForm(const Pass& pass, const ValueFunction& callback, Side side) {
  const std::string real = pass.precision == Precision::Single ? "float" : "double";
  const std::string value = pass.view(side).format.layout == Layout::Real ? real : real + "2";
  const std::string form = concat(value, " ", callback.name, "(", value,
                                  ", const ulong*, __global void*, const ", real, "*)");
  return concat("#line 1 \"expected ", form, "\"\n", form, ";\n");
}

/// It takes the value, what the pass and its start add to the ordinal, and the run's data.
Adapter adapterOfCall(const Pass& pass, const Call& call) {
  const std::string type = elementType(pass.view(call.side));
  std::vector<Parameter> parameters{{type, "clfft_value"}};
  for (std::size_t axis = 0; axis <= call.function.lengths.size(); ++axis)
    parameters.push_back({"ulong", concat("clfft_index_", axis)});
  parameters.insert(parameters.end(), {{"ulong", "clfft_first"},
                                       {"__global void*", "clfft_user"},
                                       {scalarsType(pass.precision), "clfft_vector"}});
  return {signatureOf(type, call.side, parameters), functionBody(call.function),
          call.function.source + requiredForm(pass, call.function, call.side)};
}

std::vector<Adapter> adaptersOf(std::span<const ScheduledPass> passes) {
  std::vector<Adapter> adapters;
  for (const auto& [pass, schedule] : passes) {
    if (pass.source.format.accessor) adapters.push_back(adapterOfAccessor(pass.source, Side::In));
    for (const Step& step : pass.steps) {
      if (const auto* call = std::get_if<Call>(&step))
        adapters.push_back(adapterOfCall(pass, *call));
    }
    if (pass.sink.format.accessor) adapters.push_back(adapterOfAccessor(pass.sink, Side::Out));
  }
  return adapters;
}

}  // namespace

std::string callbackDeclarations(std::span<const ScheduledPass> passes) {
  std::string text;
  for (const Adapter& adapter : adaptersOf(passes)) text += adapter.signature + ";\n";
  return text;
}

std::string callbackDefinitions(std::span<const ScheduledPass> passes) {
  std::string text;
  for (const auto& [signature, body, preface] : adaptersOf(passes))
    text += concat(preface, signature, " {\n", body, "}\n");
  return text;
}

void declareCallbackMemory(Emitter& emitter) {
  constexpr Count kWordBytes = 16;
  if (const Count bytes = callbackLocalBytes(emitter.pass()); bytes > 0) {
    emitter.scope().localArray(concat("uint4 __attribute__((aligned(", kCallbackAlignment, ")))"),
                               "callback_memory", bytes / kWordBytes, kWordBytes);
  }
}

Code callbackCall(Emitter& emitter, Side side, const Index& offset, const Code& values) {
  const Pass& pass = emitter.pass();
  std::vector<Code> arguments = emitter.buffers(side);
  arguments.push_back(splice("(uint)(", offset.code(), ") + (uint)(", emitter.dataOffset(side),
                             " / ", scalarsPerStride(pass.view(side).format.layout), ")"));
  arguments.push_back(splice(emitter.use(BufferRole{callbackData(side)})));
  if (!values.text.empty()) arguments.push_back(values);
  if (pass.view(side).format.accessor.value().localBytes > 0) {
    arguments.push_back(
        splice("(__local char*)callback_memory + ", callbackLocalStart(pass, side)));
  }
  return splice(adapterName(side), "(", commaList(arguments), ")");
}

Code indexedCall(Emitter& emitter, const Call& call, Index ordinal, const Code& value) {
  const bool in = call.side == Side::In;
  std::vector<Code> arguments{value};
  for (const Count length : call.function.lengths) {
    const Index::Division digits = ordinal.divide(length);
    arguments.push_back(digits.remainder.code());
    ordinal = digits.quotient;
  }
  arguments.insert(
      arguments.end(),
      {ordinal.code(), splice(emitter.use(in ? CountRole::SourceOrdinal : CountRole::SinkOrdinal)),
       splice("(__global char*)", emitter.use(BufferRole{callbackData(call.side)}), " + ",
              emitter.use(in ? CountRole::PreDataOffset : CountRole::PostDataOffset)),
       splice(emitter.use(ScalarsRole{call.side}))});
  return splice(adapterName(call.side), "(", commaList(arguments), ")");
}

}  // namespace clfft
