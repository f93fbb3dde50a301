#pragma once

#include <future>

#include "model/table.hpp"
#include "runtime/device.hpp"

namespace clfft {

/// Some tables, computed and on the device.
struct TableBuffer {
  TableBuffer() = default;
  TableBuffer(const Device& device, const TableSet& tables, Precision precision);

  [[nodiscard]] std::size_t cachedBytes() const { return bytes; }

  std::size_t bytes = 0;
  BufferHandle buffer;  ///< null if there are no bytes
};

/// For std::async(): a thread of its own, if the tables take longer than starting one.
std::launch policyFor(const Device& device, const TableSet& tables);

}  // namespace clfft
