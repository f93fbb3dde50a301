#include "codegen/memory/encodings.hpp"

#include <stdexcept>

namespace clfft {
namespace {

/// The name of a scalar's type or function, for as many as are stored.
std::string widened(std::string_view name, const Stored& stored) {
  return concat(name, stored.count > 1 ? concat(stored.count) : "");
}

/// The end of a name such as vload_half, vload_half4 or vloada_half2.
std::string halfSuffix(const Stored& stored) {
  return widened(stored.aligned ? "a_half" : "_half", stored);
}

Code integersAt(const Stored& stored) {
  const std::string type = widened(rowOf(stored.encoding).type, stored);
  return stored.aligned || stored.count == 1
             ? splice("*(__global const ", type, "*)(", stored.pointer, ")")
             : splice("CLFFT_LOAD_UNALIGNED(", type, ", ", stored.pointer, ")");
}

}  // namespace

Code loadConverted(const Stored& stored, Precision precision) {
  if (stored.encoding == Encoding::Half)
    return splice("vload", halfSuffix(stored), "(0, ", stored.pointer, ")");
  const char* convert = precision == Precision::Single ? "convert_float" : "convert_double";
  return splice(widened(convert, stored), "(", integersAt(stored), ")");
}

Code storeConverted(const Stored& stored, const Code& value) {
  if (stored.encoding != Encoding::Half) throw std::logic_error("a pass stores integers");
  return splice("vstore", halfSuffix(stored), "(", value, ", 0, ", stored.pointer, ");");
}

}  // namespace clfft
