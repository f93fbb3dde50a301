// Plain values as bytes, and back: numbers, structs of them, and the standard containers. The bytes
// are for one build of the library, and so have no versions.
#pragma once

#include <bit>
#include <cstddef>
#include <cstring>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <variant>
#include <vector>

#include "model/demands.hpp"
#include "model/launch_plan.hpp"

namespace clfft::archive {

struct AnyField {
  template <class T>
  operator T() const;  // NOLINT(*-explicit-*): it is only ever asked whether it converts
};

/// How many initialisers an aggregate takes: its bases and its fields.
template <class T, class... Fields>
constexpr std::size_t fieldCount() {
  if constexpr (requires { T{Fields()..., AnyField()}; }) {
    return fieldCount<T, Fields..., AnyField>();
  } else {
    return sizeof...(Fields);
  }
}

template <class Base, class Derived, class... Own>
auto baseAnd(Derived& value, Own&... own) {
  static_assert(fieldCount<std::remove_const_t<Derived>>() == 1 + sizeof...(own));
  using Kept = std::conditional_t<std::is_const_v<Derived>, const Base, Base>;
  return std::tie(static_cast<Kept&>(value), own...);
}

/// References to all that a struct holds. A binding cannot take apart one that has a base.
template <class T>
auto fieldsOf(T& v) {  // NOLINT(*-cognitive-complexity)
  using Plain = std::remove_const_t<T>;
  // clang-format off
  if constexpr (requires { v.fields(); }) { return v.fields(); }
  else if constexpr (std::is_same_v<Plain, GpuSchedule>) { return baseAnd<Tiling>(v, v.threads, v.splitExchange, v.localBudget); }
  else if constexpr (std::is_same_v<Plain, CpuSchedule>) { return baseAnd<Tiling>(v, v.lanes, v.sourceUse, v.sinkUse); }
  else if constexpr (std::is_same_v<Plain, Accessor>) { return baseAnd<UserCode>(v, v.localBytes, v.hasOwnData); }
  else if constexpr (std::is_same_v<Plain, ValueFunction>) { return baseAnd<UserCode>(v, v.lengths); }
  else if constexpr (std::is_same_v<Plain, Along>) { return baseAnd<Dimension>(v, v.index); }
  else if constexpr (std::is_same_v<Plain, Dimension>) {
    return baseAnd<Axis>(v, v.basis, v.input, v.output, v.inWeights, v.outWeights, v.type, v.taps, v.origin, v.opensBounds);
  }
  else if constexpr (std::is_empty_v<Plain>) { return std::tuple(); }
  else if constexpr (fieldCount<Plain>() == 1) { auto& [a] = v; return std::tie(a); }
  else if constexpr (fieldCount<Plain>() == 2) { auto& [a, b] = v; return std::tie(a, b); }
  else if constexpr (fieldCount<Plain>() == 3) { auto& [a, b, c] = v; return std::tie(a, b, c); }
  else if constexpr (fieldCount<Plain>() == 4) { auto& [a, b, c, d] = v; return std::tie(a, b, c, d); }
  else if constexpr (fieldCount<Plain>() == 5) { auto& [a, b, c, d, e] = v; return std::tie(a, b, c, d, e); }
  else if constexpr (fieldCount<Plain>() == 6) { auto& [a, b, c, d, e, f] = v; return std::tie(a, b, c, d, e, f); }
  else if constexpr (fieldCount<Plain>() == 7) { auto& [a, b, c, d, e, f, g] = v; return std::tie(a, b, c, d, e, f, g); }
  else if constexpr (fieldCount<Plain>() == 8) { auto& [a, b, c, d, e, f, g, h] = v; return std::tie(a, b, c, d, e, f, g, h); }
  else if constexpr (fieldCount<Plain>() == 9) { auto& [a, b, c, d, e, f, g, h, i] = v; return std::tie(a, b, c, d, e, f, g, h, i); }
  else if constexpr (fieldCount<Plain>() == 10) { auto& [a, b, c, d, e, f, g, h, i, j] = v; return std::tie(a, b, c, d, e, f, g, h, i, j); }
  else if constexpr (fieldCount<Plain>() == 11) { auto& [a, b, c, d, e, f, g, h, i, j, k] = v; return std::tie(a, b, c, d, e, f, g, h, i, j, k); }
  else if constexpr (fieldCount<Plain>() == 12) { auto& [a, b, c, d, e, f, g, h, i, j, k, l] = v; return std::tie(a, b, c, d, e, f, g, h, i, j, k, l); }
  else if constexpr (fieldCount<Plain>() == 13) { auto& [a, b, c, d, e, f, g, h, i, j, k, l, m] = v; return std::tie(a, b, c, d, e, f, g, h, i, j, k, l, m); }
  else if constexpr (fieldCount<Plain>() == 14) { auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n] = v; return std::tie(a, b, c, d, e, f, g, h, i, j, k, l, m, n); }
  else if constexpr (fieldCount<Plain>() == 15) { auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o] = v; return std::tie(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o); }
  else { auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] = v; return std::tie(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p); }
  // clang-format on
}

class Writer {
 public:
  template <class T>
  void write(const T& value) {
    if constexpr (std::is_scalar_v<T>) {
      const auto raw = std::bit_cast<std::array<char, sizeof(T)>>(value);
      bytes_.append(raw.data(), raw.size());
    } else {
      std::apply([&](const auto&... field) { (write(field), ...); }, fieldsOf(value));
    }
  }
  void write(std::string_view text) {
    write(text.size());
    bytes_ += text;
  }
  void write(const std::string& text) { write(std::string_view(text)); }

  template <class T>
  void write(const std::optional<T>& value) {
    write(value.has_value());
    if (value) write(*value);
  }
  template <class... Types>
  void write(const std::variant<Types...>& value) {
    write(value.index());
    std::visit([&](const auto& held) { write(held); }, value);
  }
  template <class T>
  void write(const std::vector<T>& values) {
    write(values.size());
    for (const T& value : values) write(value);
  }
  template <class Key, class T>
  void write(const std::map<Key, T>& values) {
    write(values.size());
    for (const auto& entry : values) {
      write(entry.first);
      write(entry.second);
    }
  }

  std::string take() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

/// Throws std::out_of_range if the bytes end too soon.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  template <class T>
  void read(T& value) {
    if constexpr (std::is_scalar_v<T>) {
      const std::string_view bytes = take(sizeof value);
      std::memcpy(&value, bytes.data(), bytes.size());
    } else {
      std::apply([&](auto&... field) { (read(field), ...); }, fieldsOf(value));
    }
  }
  void read(std::string& text) { text = take(next<std::size_t>()); }

  template <class T>
  void read(std::optional<T>& value) {
    value = next<bool>() ? std::optional(next<T>()) : std::nullopt;
  }
  template <class... Types>
  void read(std::variant<Types...>& value) {
    const auto index = next<std::size_t>();
    std::size_t i = 0;
    ((i++ == index ? read(value.template emplace<Types>(Types())) : void()), ...);
  }
  template <class T>
  void read(std::vector<T>& values) {
    values.clear();
    for (auto count = next<std::size_t>(); count > 0; --count) values.push_back(next<T>());
  }
  template <class Key, class T>
  void read(std::map<Key, T>& values) {
    values.clear();
    for (auto count = next<std::size_t>(); count > 0; --count) read(values[next<Key>()]);
  }

  template <class T>
  T next() {
    T value{};
    read(value);
    return value;
  }

 private:
  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_ = rest_.substr(count);
    return taken;
  }

  std::string_view rest_;
};

template <class... Values>
std::string bytesOf(const Values&... values) {
  Writer writer;
  (writer.write(values), ...);
  return writer.take();
}

}  // namespace clfft::archive
