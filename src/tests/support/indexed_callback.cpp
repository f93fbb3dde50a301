#include "support/indexed_callback.hpp"

#include <algorithm>

namespace clfft::test {
namespace {

constexpr cl_uint kScrambler = 2654435761U;

/// The element's number in a packed array of all items. A shared input's items have the same.
std::string numberFromIndices(const Transform& t, const tools::DataLayout& side) {
  const std::vector<size_t> stored = t.storedLengths(side);
  std::string sum = "0";
  size_t place = 0;
  for (const size_t axis : t.axisOrder()) {
    const size_t stride =
        tools::product({stored.begin(), stored.begin() + static_cast<long>(axis)});
    const bool isShared = t.axis(axis).kind == CLFFT_AXIS_BATCH && stored[axis] == 1;
    sum += " + index[" + std::to_string(place++) + "] * " + std::to_string(isShared ? 0 : stride);
  }
  if (t.batch == 1) return sum;
  return sum + " + index[" + std::to_string(place) + "] * " +
         std::to_string(tools::product(stored));
}

}  // namespace

IndexedCallback::IndexedCallback(const Session& session, const Transform& transform, clfftSide side,
                                 const tools::Plan& plan)
    : session_(session),
      side_(side == CLFFT_INPUT ? transform.in : transform.out),
      count_(tools::product(transform.storedLengths(side_)) * transform.batch),
      calls_(createBuffer(session.context(), count_ * sizeof(cl_int),
                          std::vector<cl_int>(count_).data())) {
  const std::string real = transform.precision == CLFFT_DOUBLE ? "double" : "float";
  const std::string element = side_.storesReals() ? real : real + "2";
  const std::string name = side == CLFFT_INPUT ? "before" : "after";
  const std::string source =
      element + " " + name + "(" + element +
      " value, const ulong* index, __global void* calls, const " + real +
      "* scalars) {\n  const uint number = " + numberFromIndices(transform, side_) +
      ";\n  const uint bits = number * " + std::to_string(kScrambler) +
      "u >> 30;\n  atomic_inc((__global int*)calls + number);\n  if (bits & 1) value = " +
      (side_.storesReals() ? "-value" : "(" + element + ")(-value.y, value.x)") +
      ";\n  return value * (bits & 2 ? scalars[7] : scalars[0]);\n}";
  tools::require(clfftSetPlanIndexedCallback(plan.get(), side, name.c_str(), source.c_str()));
  const std::array<cl_double, 8> scalars{1, 0, 0, 0, 0, 0, 0, 2};
  tools::require(
      clfftSetPlanCallbackData(plan.get(), side, calls_.get(), scalars.size(), scalars.data()));
}

void IndexedCallback::apply(tools::Signal& values, size_t item, bool inverse) const {
  using Number = std::complex<long double>;
  for (size_t i = 0; i < values.size(); ++i) {
    const cl_uint bits = static_cast<cl_uint>(item * values.size() + i) * kScrambler >> 30;
    Number factor = (bits & 2) != 0 ? 2 : 1;
    if ((bits & 1) != 0) factor *= side_.storesReals() ? Number(-1) : Number(0, 1);
    values[i] = inverse ? values[i] / factor : values[i] * factor;
  }
}

bool IndexedCallback::ranOnceForEach() const {
  std::vector<cl_int> calls(count_);
  session_.read(calls_.get(), std::as_writable_bytes(std::span(calls)));
  return calls == std::vector<cl_int>(count_, 1);
}

}  // namespace clfft::test
