// The exported functions for formulas.
#include <algorithm>

#include "api/arguments.hpp"
#include "api/boundary.hpp"
#include "api/formula/user_formula.hpp"
#include "api/library.hpp"
#include "model/text.hpp"

using namespace clfft;

namespace {

std::shared_ptr<UserFormula> formulaOf(clfftFormulaHandle handle) {
  return Library::instance().findFormula(handle);
}

std::string_view nameArgument(const char* name) {
  requirePointer(name, "the name");
  return name;
}

/// Nothing for a null pointer.
template <class Convert>
std::optional<std::vector<Count>> listArgument(size_t count, const size_t* values,
                                               Convert convert) {
  if (values == nullptr) return std::nullopt;
  std::vector<Count> list;
  for (const size_t value : std::span(values, count)) list.push_back(convert(value));
  return list;
}

std::vector<std::string> namesOfKind(const ParsedFormula& parsed, int kind) {
  if (kind == CLFFT_NAMES_SCALARS) return parsed.scalarNames;
  if (kind == CLFFT_NAMES_LENGTHS) return parsed.axisNames;
  if (kind != CLFFT_NAMES_INPUTS && kind != CLFFT_NAMES_OUTPUTS)
    throw Error(CLFFT_INVALID_ARG_VALUE, concat(kind, " is not a valid kind of names"));
  std::vector<std::string> names;
  for (std::size_t id = 0; id < parsed.arrayNames.size(); ++id) {
    if (parsed.formula.arrays[id].isOutput == (kind == CLFFT_NAMES_OUTPUTS))
      names.push_back(parsed.arrayNames[id]);
  }
  return names;
}

}  // namespace

clfftStatus clfftCreateFormula(clfftFormulaHandle* formula, cl_context context,
                               clfftPrecision precision, const char* text) {
  return guarded([&] {
    clfftFormulaHandle& handle = required(formula, "the formula handle");
    requirePointer(text, "the text");
    requireEnumerator(valueOf(precision), ENDPRECISION, "precision");
    const bool single = precision == CLFFT_SINGLE || precision == CLFFT_SINGLE_FAST;
    handle = Library::instance().add(std::make_shared<UserFormula>(
        context, single ? Precision::Single : Precision::Double, text));
  });
}

clfftStatus clfftDestroyFormula(clfftFormulaHandle* formula) {
  return guarded([&] {
    Library::instance().removeFormula(required(formula, "the formula handle"));
    *formula = 0;
  });
}

clfftStatus clfftSetFormulaLength(clfftFormulaHandle formula, const char* name, size_t length) {
  return guarded([&] { formulaOf(formula)->setLength(nameArgument(name), saturated(length)); });
}

clfftStatus clfftSetFormulaScalar(clfftFormulaHandle formula, const char* name, cl_double value) {
  return guarded([&] { formulaOf(formula)->setScalar(nameArgument(name), value); });
}

clfftStatus clfftSetFormulaBuffer(clfftFormulaHandle formula, const char* name, cl_mem buffer,
                                  size_t offset) {
  return guarded(
      [&] { formulaOf(formula)->setBuffer(nameArgument(name), buffer, saturated(offset)); });
}

clfftStatus clfftSetFormulaArray(clfftFormulaHandle formula, const char* name, clfftStorage storage,
                                 size_t count, const size_t* lengths, const size_t* strides) {
  return guarded([&] {
    const auto found = formulaOf(formula);
    if (valueOf(storage) < 0 || valueOf(storage) >= std::ssize(kEncodings))
      throw Error(CLFFT_INVALID_ARG_VALUE, concat(valueOf(storage), " is not a valid storage"));
    found->requireDimensions(nameArgument(name), count);
    found->setArray(nameArgument(name),
                    {static_cast<Encoding>(storage), listArgument(count, lengths, saturated),
                     listArgument(count, strides, signedStride)});
  });
}

clfftStatus clfftGetFormulaArray(clfftFormulaHandle formula, const char* name, clfftLayout* layout,
                                 size_t capacity, size_t* lengths, size_t* count) {
  return guarded([&] {
    const FormulaArray array = formulaOf(formula)->array(nameArgument(name));
    const std::vector<Subscript>& all = array.subscripts;
    if (lengths != nullptr && capacity < all.size())
      throw Error(CLFFT_INVALID_VALUE, concat("the array has ", all.size(),
                                              " dimensions, and there is room for ", capacity));
    if (lengths != nullptr) {
      std::transform(all.begin(), all.end(), lengths,
                     [](const Subscript& each) { return static_cast<size_t>(each.extent.length); });
    }
    if (layout != nullptr)
      *layout = array.layout == Layout::Real ? CLFFT_REAL : CLFFT_COMPLEX_INTERLEAVED;
    if (count != nullptr) *count = all.size();
  });
}

clfftStatus clfftGetFormulaNames(clfftFormulaHandle formula, clfftNames kind, size_t capacity,
                                 char* text, size_t* needed) {
  return guarded([&] {
    returnText(join(namesOfKind(formulaOf(formula)->parsed(), valueOf(kind)), " "), capacity, text,
               needed);
  });
}

clfftStatus clfftSetFormulaObserver(clfftFormulaHandle formula, clfftObserver observer,
                                    void* userData) {
  return guarded([&] { formulaOf(formula)->observe({observer, userData}); });
}

clfftStatus clfftBakeFormula(clfftFormulaHandle formula, cl_command_queue queue) {
  return guarded([&] { formulaOf(formula)->bake(firstQueue(&queue)); });
}

clfftStatus clfftEnqueueFormula(clfftFormulaHandle formula, cl_command_queue queue,
                                cl_uint waitCount, const cl_event* waitList, cl_event* done) {
  return guarded([&] {
    formulaOf(formula)->enqueue(firstQueue(&queue), waitListOf(waitCount, waitList), done);
  });
}

clfftStatus clfftGetFormulaDescription(clfftFormulaHandle formula, size_t capacity, char* text,
                                       size_t* needed) {
  return guarded([&] { returnText(formulaOf(formula)->description(), capacity, text, needed); });
}

clfftStatus clfftGetFormulaMemoryUsage(clfftFormulaHandle formula, cl_ulong* bytes) {
  return guarded([&] {
    const auto found = formulaOf(formula);
    required(bytes, "the size") = found->heldBytes();
  });
}
