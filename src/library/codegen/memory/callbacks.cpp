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
  return view.format.storage == Storage::Real ? "clfft_real" : "clfft_complex";
}

/// The parameters that clFFT's callback of this kind takes. The adapter takes the same.
std::vector<Parameter> parametersOf(const View& view, const Callback& callback, Side side) {
  const bool planar = view.format.storage == Storage::Planar;
  std::vector<Parameter> parameters{{"__global void*", "clfft_data"}};
  if (planar) parameters.push_back({"__global void*", "clfft_imaginary_data"});
  parameters.insert(parameters.end(), {{"uint", "clfft_offset"}, {"__global void*", "clfft_user"}});
  if (side == Side::Out && planar) {
    parameters.insert(parameters.end(), {{"clfft_real", "clfft_re"}, {"clfft_real", "clfft_im"}});
  } else if (side == Side::Out) {
    parameters.push_back({elementType(view), "clfft_value"});
  }
  if (callback.localBytes > 0) parameters.push_back({"__local void*", "clfft_local"});
  return parameters;
}

/// The adapter of an indexed callback takes the value, what the pass and its start add to the
/// ordinal, and the run's data.
std::vector<Parameter> indexedParameters(const Pass& pass, const Callback& callback, Side side) {
  std::vector<Parameter> parameters{{elementType(pass.view(side)), "clfft_value"}};
  for (std::size_t axis = 0; axis <= callback.lengths.size(); ++axis)
    parameters.push_back({"ulong", concat("clfft_index_", axis)});
  parameters.insert(parameters.end(), {{"ulong", "clfft_first"},
                                       {"__global void*", "clfft_user"},
                                       {scalarsType(pass.precision), "clfft_vector"}});
  return parameters;
}

std::string signature(const Pass& pass, const Callback& callback, Side side) {
  const View& view = pass.view(side);
  std::vector<std::string> declarations;
  for (const auto& [type, name] : callback.isIndexed ? indexedParameters(pass, callback, side)
                                                     : parametersOf(view, callback, side)) {
    declarations.push_back(concat(type, " ", name));
  }
  return concat(side == Side::In || callback.isIndexed ? elementType(view) : "void", " ",
                adapterName(side), "(", join(declarations, ", "), ")");
}

std::string indexedBody(const Callback& callback) {
  std::vector<std::string> indices;
  Count weight = 1;
  for (std::size_t axis = 0; axis <= callback.lengths.size(); ++axis) {
    indices.push_back(concat("clfft_index_", axis, " + clfft_first / ", weight));
    if (axis == callback.lengths.size()) break;
    indices.back() += concat(" % ", callback.lengths[axis]);
    weight *= callback.lengths[axis];
  }
  std::vector<std::string> scalars;
  for (std::size_t i = 0; i < kCallbackScalars; ++i) scalars.push_back(concat("clfft_vector.s", i));
  return concat("  const ulong clfft_indices[] = {", join(indices, ", "), "};\n",
                "  const clfft_real clfft_scalars[] = {", join(scalars, ", "), "};\n", "  return ",
                callback.name, "(clfft_value, clfft_indices, clfft_user, clfft_scalars);\n");
}

/// Compilers only warn of a pointer to another type, but refuse a declaration that conflicts. Their
/// log then names the right form, as if it were a file.
std::string requiredForm(const Pass& pass, const Callback& callback, Side side) {
  const std::string real = pass.precision == Precision::Single ? "float" : "double";
  const std::string value = pass.view(side).format.storage == Storage::Real ? real : real + "2";
  const std::string form = concat(value, " ", callback.name, "(", value,
                                  ", const ulong*, __global void*, const ", real, "*)");
  return concat("#line 1 \"expected ", form, "\"\n", form, ";\n");
}

std::string accessingBody(const View& view, const Callback& callback, Side side) {
  std::vector<std::string> names;
  for (const Parameter& parameter : parametersOf(view, callback, side)) {
    names.push_back(parameter.name);
  }
  return concat(side == Side::In ? "  return " : "  ", callback.name, "(", join(names, ", "),
                ");\n");
}

std::string adapter(const Pass& pass, const Callback& callback, Side side) {
  return concat(
      signature(pass, callback, side), " {\n",
      callback.isIndexed ? indexedBody(callback) : accessingBody(pass.view(side), callback, side),
      "}\n");
}

/// A user's source, such that the compiler's log counts its lines from 1.
std::string labelled(Side side, std::string_view source) {
  return concat("\n#line 1 \"", side == Side::In ? "pre" : "post", "-callback\"\n", source, "\n\n");
}

}  // namespace

std::string callbackDeclarations(const Pass& first, const Pass& last) {
  std::string text;
  for (const Side side : {Side::In, Side::Out}) {
    const Pass& pass = side == Side::In ? first : last;
    if (const Callback* callback = callbackOf(pass, side))
      text += signature(pass, *callback, side) + ";\n";
  }
  return text;
}

std::string callbackDefinitions(const Pass& first, const Pass& last) {
  std::string text;
  const Callback* const pre = callbackOf(first, Side::In);
  for (const Side side : {Side::In, Side::Out}) {
    const Pass& pass = side == Side::In ? first : last;
    if (callbackOf(pass, side) == nullptr) continue;
    const Callback& callback = *callbackOf(pass, side);
    if (pre == nullptr && !callback.borrowed.empty()) text += labelled(Side::In, callback.borrowed);
    for (const std::string& name : callback.renamed)
      text += concat("#undef ", name, "\n#define ", name, " clfft_own_", name, "\n");
    // One text may define both functions.
    if (side == Side::In || pre == nullptr || pre->source != callback.source)
      text += labelled(side, callback.source);
    if (callback.isIndexed) text += requiredForm(pass, callback, side);
    text += adapter(pass, callback, side);
  }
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
                             " / ", scalarsPerStride(pass.view(side).format.storage), ")"));
  arguments.push_back(
      splice(emitter.use(side == Side::In ? BufferRole::PreData : BufferRole::PostData)));
  if (!values.text.empty()) arguments.push_back(values);
  if (pass.view(side).format.callback.value().localBytes > 0) {
    arguments.push_back(
        splice("(__local char*)callback_memory + ", callbackLocalStart(pass, side)));
  }
  return splice(adapterName(side), "(", commaList(arguments), ")");
}

Code indexedCall(Emitter& emitter, const Call& call, Index ordinal, const Code& value) {
  const bool in = call.side == Side::In;
  std::vector<Code> arguments{value};
  for (const Count length : call.callback.lengths) {
    const Index::Division digits = ordinal.divide(length);
    arguments.push_back(digits.remainder.code());
    ordinal = digits.quotient;
  }
  arguments.insert(
      arguments.end(),
      {ordinal.code(), splice(emitter.use(in ? CountRole::SourceOrdinal : CountRole::SinkOrdinal)),
       splice("(__global char*)", emitter.use(in ? BufferRole::PreData : BufferRole::PostData),
              " + ", emitter.use(in ? CountRole::PreDataOffset : CountRole::PostDataOffset)),
       splice(emitter.use(in ? ScalarsRole::Pre : ScalarsRole::Post))});
  return splice(adapterName(call.side), "(", commaList(arguments), ")");
}

}  // namespace clfft
