#include "codegen/memory/scalars.hpp"

#include "codegen/memory/encodings.hpp"

namespace clfft {
namespace {

bool isNative(const Address& address) {
  return address.encoding == Encoding::Native;
}

Code pointerTo(const Address& address) {
  return address.offset.pointerInto(address.pointer);
}

Code scalarAt(const Address& address) {
  return address.offset.subscript(address.pointer);
}

Code pairAt(const Address& address) {
  return (address.offset / 2).subscript(splice("((__global clfft_complex*)", address.pointer, ")"));
}

/// `element` is the one at the address, and `streamer` the function of streaming.cl for its type.
Code loaded(const Address& address, const Code& element, const char* streamer) {
  return address.streamed ? splice(streamer, "(&", element, ")") : element;
}

Code stored(const Address& address, const Code& element, const Code& value, const char* streamer) {
  return address.streamed ? splice(streamer, "(&", element, ", ", value, ");")
                          : splice(element, " = ", value, ";");
}

Code decoded(const Source& source, const Address& address, Count count, bool aligned = false) {
  return loadConverted({address.encoding, pointerTo(address), count, aligned}, source.precision());
}

Code encoded(const Address& address, const Code& value, Count count, bool aligned = false) {
  return storeConverted({address.encoding, pointerTo(address), count, aligned}, value);
}

}  // namespace

Real loadScalar(Source& source, const Address& address, const Condition& wanted) {
  return loadReal(source,
                  isNative(address) ? loaded(address, scalarAt(address), "clfft_stream_in")
                                    : decoded(source, address, 1),
                  wanted);
}

void storeScalar(Source& source, const Address& address, const Real& value,
                 const Condition& wanted) {
  const Code code = (value + loadScalar(source, address, wanted && address.adds)).code(source);
  runIf(source, wanted,
        isNative(address) ? stored(address, scalarAt(address), code, "clfft_stream_out")
                          : encoded(address, code, 1));
}

Complex loadPair(Source& source, const Address& address, const Condition& wanted) {
  return loadComplex(source,
                     isNative(address) ? loaded(address, pairAt(address), "clfft_stream_pair_in")
                                       : decoded(source, address, 2, true),
                     wanted);
}

void storePair(Source& source, const Address& address, const Complex& value,
               const Condition& wanted) {
  const Code code = packed(value + loadPair(source, address, wanted && address.adds), source);
  if (address.kept)
    return runIf(source, wanted, splice("clfft_keep_pair(&", pairAt(address), ", ", code, ");"));
  runIf(source, wanted,
        isNative(address) ? stored(address, pairAt(address), code, "clfft_stream_pair_out")
                          : encoded(address, code, 2, true));
}

Real loadLanes(Source& source, const Address& address, Count lanes, const Condition& wanted) {
  const Code load = isNative(address) ? splice("CLFFT_LOAD_LANES(", pointerTo(address), ")")
                                      : decoded(source, address, lanes);
  return loadReal(source, load, wanted, Width::Lanes);
}

void storeLanes(Source& source, const Address& address, const Real& value, Count lanes) {
  const Code code =
      (value + loadLanes(source, address, lanes, address.adds)).code(source, Width::Lanes);
  if (!isNative(address)) return source.effect(encoded(address, code, lanes));
  const Code operands = splice(pointerTo(address), ", ", code);
  source.effect(address.streamed
                    ? splice("CLFFT_STREAM_LANES(", address.pointer, ", ", operands, ");")
                    : splice("CLFFT_STORE_LANES(", operands, ");"));
}

void streamCacheLines(Source& source, const Address& address, const Code& from, Count count) {
  source.effect(
      splice("CLFFT_STREAM_CACHE_LINES(", pointerTo(address), ", ", from, ", ", count, ");"));
}

void prefetch(Source& source, const Address& address) {
  source.effect(splice("CLFFT_PREFETCH(", pointerTo(address), ");"));
}

}  // namespace clfft
