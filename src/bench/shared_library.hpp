#pragma once

#include <bit>
#include <initializer_list>
#include <stdexcept>
#include <string>

#include "tools/system.hpp"

namespace clfft::bench {

/// A peer that is loaded at run time, and stays loaded.
class SharedLibrary {
 public:
  /// Takes the first name that loads. The library prefers its own symbols to the program's, which
  /// keeps clFFT 2.12.2 from calling into ours.
  SharedLibrary(std::initializer_list<std::string> names) {
    for (const std::string& name : names) {
      if (handle_ == nullptr) handle_ = tools::loadLibrary(name);
    }
    if (handle_ == nullptr) throw std::runtime_error("cannot load " + *names.begin());
  }

  /// Calls a C function whose parameters have exactly these types, and which returns 0 on success.
  template <class... Arguments>
  void call(const char* name, Arguments... arguments) const {
    bound<Arguments...>(name)(arguments...);
  }

  /// The same, looked up now and called later.
  template <class... Arguments>
  auto bound(const char* name) const {
    return [function = find<int (*)(Arguments...)>(name), name](Arguments... arguments) {
      if (const int status = function(arguments...); status != 0) {
        throw std::runtime_error(std::string(name) + " returned " + std::to_string(status));
      }
    };
  }

  /// A function of any type.
  template <class Pointer>
  [[nodiscard]] Pointer find(const std::string& name) const {
    void* const symbol = tools::symbolIn(handle_, name.c_str());
    if (symbol == nullptr) throw std::runtime_error("cannot find " + name);
    return std::bit_cast<Pointer>(symbol);
  }

  template <class Pointer>
  void load(Pointer& function, const std::string& name) const {
    function = find<Pointer>(name);
  }

 private:
  void* handle_ = nullptr;
};

}  // namespace clfft::bench
