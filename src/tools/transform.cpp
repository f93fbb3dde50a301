#include "tools/transform.hpp"

#include <cmath>
#include <cstdint>
#include <stdexcept>

#include "tools/parsing.hpp"

namespace clfft::tools {
namespace {

size_t multiplyAdd(size_t a, size_t b, size_t c = 0) {
  if (b != 0 && a > (SIZE_MAX - c) / b)
    throw std::invalid_argument("the transform's size overflows");
  return a * b + c;
}

}  // namespace

Kind Transform::kind() const {
  if (in.isReal()) return Kind::RealToComplex;
  return out.isReal() ? Kind::ComplexToReal : Kind::Complex;
}

size_t Transform::points() const {
  size_t count = 1;
  for (const size_t length : lengths) count = multiplyAdd(count, length);
  return count;
}

clfftDirection Transform::effectiveDirection() const {
  if (kind() == Kind::Complex) return direction;
  return in.isReal() ? CLFFT_FORWARD : CLFFT_BACKWARD;
}

long double Transform::defaultScale() const {
  return effectiveDirection() == CLFFT_FORWARD ? 1 : 1 / static_cast<long double>(points());
}

std::vector<size_t> Transform::storedLengths(const DataLayout& side) const {
  std::vector<size_t> stored = lengths;
  if (side.isHermitian()) stored.at(0) = stored.at(0) / 2 + 1;
  return stored;
}

size_t Transform::bufferBytes(const DataLayout& side) const {
  const std::vector<size_t> stored = storedLengths(side);
  size_t end = multiplyAdd(batch - 1, side.distance, 1);
  for (size_t i = 0; i < stored.size(); ++i) end = multiplyAdd(stored[i] - 1, side.strides[i], end);
  return multiplyAdd(end, side.scalarsPerStride() * scalarBytes());
}

void Transform::forEachOffset(const DataLayout& side, size_t item,
                              const std::function<void(size_t)>& visit) const {
  std::vector<size_t> stored = storedLengths(side);
  std::vector<size_t> strides = side.strides;
  if (transposed && &side == &out) {
    for (size_t i = stored.size(), packed = 1; i-- > 0; packed *= stored[i]) strides[i] = packed;
  }
  stored.resize(3, 1);
  strides.resize(3);
  for (size_t z = 0; z < stored[2]; ++z) {
    for (size_t y = 0; y < stored[1]; ++y) {
      const size_t row = item * side.distance + z * strides[2] + y * strides[1];
      for (size_t x = 0; x < stored[0]; ++x) visit(row + x * strides[0]);
    }
  }
}

double Transform::operations() const {
  const auto n = static_cast<double>(points());
  return static_cast<double>(batch) * (kind() == Kind::Complex ? 5 : 2.5) * n * std::log2(n);
}

void packUnsetStrides(Transform& transform) {
  for (DataLayout* side : {&transform.in, &transform.out}) {
    std::vector<size_t> stored = transform.storedLengths(*side);
    if (side->isReal() && transform.inPlace) stored.at(0) = multiplyAdd(stored.at(0) / 2, 2, 2);
    side->strides.resize(stored.size());
    size_t next = 1;
    for (size_t i = 0; i < stored.size(); ++i) {
      if (side->strides[i] == 0) side->strides[i] = next;
      next = multiplyAdd(side->strides[i], stored[i]);
    }
    if (side->distance == 0) side->distance = next;
  }
}

std::vector<size_t> parseLengths(const std::string& text) {
  std::vector<size_t> lengths;
  for (const std::string& length : split(text, "x"))
    lengths.push_back(parseCount(length, "a length", 1));
  if (lengths.size() > 3)
    throw std::invalid_argument("\"" + text + "\" has more than 3 dimensions");
  return lengths;
}

std::string lengthsName(const std::vector<size_t>& lengths) {
  std::string name;
  for (const size_t length : lengths)
    name.append(name.empty() ? "" : "x").append(std::to_string(length));
  return name;
}

Transform parseCase(const std::string& text) {
  const std::vector<std::string> fields = split(text, ":");
  if (fields.size() < 3 || fields.size() > 4 || (fields[2] != "s" && fields[2] != "d") ||
      (fields[0] != "c2c" && fields[0] != "r2c" && fields[0] != "c2r")) {
    throw std::invalid_argument("\"" + text +
                                "\" is not of the form c2c|r2c|c2r:LENGTHS:s|d[:BATCH]");
  }
  Transform transform{.lengths = parseLengths(fields[1]),
                      .batch = fields.size() == 4 ? parseCount(fields[3], "the batch", 1) : 0,
                      .precision = fields[2] == "d" ? CLFFT_DOUBLE : CLFFT_SINGLE};
  if (fields[0] != "c2c") {
    transform.in.layout = CLFFT_REAL;
    transform.out.layout = CLFFT_HERMITIAN_INTERLEAVED;
    if (fields[0] == "c2r") std::swap(transform.in, transform.out);
  }
  packUnsetStrides(transform);
  return transform;
}

std::string caseName(const Transform& transform) {
  std::string name = transform.in.isReal() ? "r2" : "c2";
  return name.append(transform.out.isReal() ? "r:" : "c:")
      .append(lengthsName(transform.lengths))
      .append(transform.precision == CLFFT_DOUBLE ? ":d:" : ":s:")
      .append(std::to_string(transform.batch));
}

}  // namespace clfft::tools
