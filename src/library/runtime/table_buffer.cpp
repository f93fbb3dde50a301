#include "runtime/table_buffer.hpp"

#include "opencl/program.hpp"

namespace clfft {
namespace {

/// Long tables go to the device in pieces, so that the host never holds them whole.
BufferHandle upload(const Device& device, const TableSet& tables, Precision precision) {
  constexpr Count kPieceEntries = Count{1} << 20;
  const auto bytes = static_cast<std::size_t>(tables.bytes(precision));
  if (tables.entries() <= kPieceEntries) {
    return createBuffer(device.context(), bytes, tables.compute(precision).data(),
                        CL_MEM_READ_ONLY);
  }
  BufferHandle buffer = createBuffer(device.context(), bytes, nullptr, CL_MEM_READ_ONLY);
  const QueueHandle queue = createQueue(device.context(), device.id());
  tables.compute(precision, kPieceEntries, [&](Count first, std::span<const std::byte> piece) {
    const auto offset = static_cast<std::size_t>(first * complexBytes(precision));
    check(clEnqueueWriteBuffer(queue.get(), buffer.get(), CL_TRUE, offset, piece.size(),
                               piece.data(), 0, nullptr, nullptr),
          "clEnqueueWriteBuffer");
  });
  // A blocking write may return before its data can be seen from another queue.
  check(clFinish(queue.get()), "clFinish");
  return buffer;
}

}  // namespace

TableBuffer::TableBuffer(const Device& device, const TableSet& tables, Precision precision)
    : bytes(static_cast<std::size_t>(tables.bytes(precision))),
      buffer(bytes > 0 ? upload(device, tables, precision) : BufferHandle()) {}

std::launch policyFor(const Device& device, const TableSet& tables) {
  constexpr Count kManyEntries = Count{1} << 14;
  return tables.entries() >= kManyEntries && isThreadSafe(device.facts())
             ? std::launch::async | std::launch::deferred
             : std::launch::deferred;
}

}  // namespace clfft
