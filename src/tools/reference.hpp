// The right answer, from FFTW. FFTW is GPL, so nothing that includes this reaches a library.
#pragma once

#include "tools/host_data.hpp"

namespace clfft::tools {

/// One item's unscaled transform, computed in the next higher precision.
class Reference {
 public:
  /// Thread-safe. A filter is that of filterFor().
  Reference(const Transform& transform, const Signal& input);

  void compare(Signal actual, long double scale, ErrorMeter& meter) const;

 private:
  DataLayout out_;
  Signal values_;
  long double usualSquare_ = 0;  ///< of an element, had none been dropped
};

}  // namespace clfft::tools
