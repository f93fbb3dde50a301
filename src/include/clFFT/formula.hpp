// A whole job. Programs get it through clFFT.hpp.
#ifndef CLFFT_FORMULA_HPP
#define CLFFT_FORMULA_HPP

#include "arguments.hpp"

namespace clfft {
inline namespace v1 {

/// A whole job on one queue, which it retains. See clfftCreateFormula.
class Formula {
 public:
  Formula(cl_command_queue queue, const std::string& text, clfftPrecision precision = CLFFT_SINGLE)
      : own_(queue, clfftDestroyFormula) {
    check(clfftCreateFormula(&own_.handle, own_.context, precision, text.c_str()));
  }

  /// For the C functions. It is 0 once the formula has been moved from.
  [[nodiscard]] clfftFormulaHandle handle() const noexcept { return own_.handle; }

  /// Each of these is the C function with "clfftSetFormula" for "set".
  template <class T, detail::IfNumber<T> = 0>
  void setLength(const std::string& name, const T& length) {
    check(clfftSetFormulaLength(handle(), name.c_str(), detail::toSize(length, "a length")));
  }
  void setScalar(const std::string& name, double value) {
    check(clfftSetFormulaScalar(handle(), name.c_str(), value));
  }
  void setBuffer(const std::string& name, const Data& data) {
    detail::requireOneBuffer(data, name.c_str());
    check(clfftSetFormulaBuffer(handle(), name.c_str(), data.planes[0], data.offset));
  }

  /// Without strides it is packed, last subscript fastest.
  void setArray(const std::string& name, const std::vector<std::size_t>& lengths,
                const std::vector<std::ptrdiff_t>& strides = {},
                clfftStorage storage = CLFFT_STORAGE_FULL) {
    if (!strides.empty() && strides.size() != lengths.size())
      throw Error(CLFFT_INVALID_ARG_VALUE, name + " needs as many strides as lengths");
    const std::vector<std::size_t> wrapped(strides.begin(), strides.end());
    check(clfftSetFormulaArray(handle(), name.c_str(), storage, lengths.size(), lengths.data(),
                               wrapped.empty() ? nullptr : wrapped.data()));
  }

  /// Those that follow from all that has been set.
  [[nodiscard]] std::vector<std::size_t> lengthsOf(const std::string& array) const {
    std::size_t count = 0;
    check(clfftGetFormulaArray(handle(), array.c_str(), nullptr, 0, nullptr, &count));
    std::vector<std::size_t> lengths(count);
    check(clfftGetFormulaArray(handle(), array.c_str(), nullptr, count, lengths.data(), nullptr));
    return lengths;
  }

  void bake() { check(clfftBakeFormula(handle(), own_.queue)); }

  /// Queues a run, and does not wait for it.
  void enqueue(const std::vector<cl_event>& wait = {}, cl_event* done = nullptr) {
    check(clfftEnqueueFormula(handle(), own_.queue, static_cast<cl_uint>(wait.size()), wait.data(),
                              done));
  }

  /// These two are of a formula that is baked.
  [[nodiscard]] std::string description() const {
    return detail::textFrom(clfftGetFormulaDescription, handle());
  }
  [[nodiscard]] cl_ulong memoryUsage() const {
    cl_ulong bytes = 0;
    check(clfftGetFormulaMemoryUsage(handle(), &bytes));
    return bytes;
  }

 private:
  detail::OnQueue own_;
};

}  // namespace v1
}  // namespace clfft

#endif
