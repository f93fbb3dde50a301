// The OpenCL C that converts between the kernel's numbers and stored ones. Kernels read and write
// the native encoding directly, so these are for the others.
#pragma once

#include "codegen/values/code.hpp"
#include "model/encoding.hpp"

namespace clfft {

/// Consecutive stored scalars.
struct Stored {
  Encoding encoding = Encoding::Half;
  Code pointer;          ///< to the first; an expression such as `source + (v3)`
  Count count = 1;       ///< 1, 2, 4, 8 or 16
  bool aligned = false;  ///< the address is a multiple of count * the size of one
};

/// An expression in this precision: a scalar, or a vector with `count` components.
Code loadConverted(const Stored& stored, Precision precision);

/// A statement that stores such an expression. Integers are only ever loaded.
Code storeConverted(const Stored& stored, const Code& value);

}  // namespace clfft
