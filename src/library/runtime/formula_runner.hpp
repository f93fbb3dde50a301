// Runs a formula on whatever buffers it is given.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "model/formula.hpp"
#include "runtime/buffer_checks.hpp"
#include "runtime/buffer_pool.hpp"
#include "runtime/compiler.hpp"
#include "runtime/executor.hpp"

namespace clfft {

/// It has a routine for each way in which outputs have lain over inputs. Not thread-safe.
class FormulaRunner {
 public:
  /// The names are those of the arrays, for messages.
  FormulaRunner(Formula formula, Precision precision, const std::vector<std::string>& names,
                std::shared_ptr<Compiler> compiler, std::shared_ptr<const Environment> environment);

  [[nodiscard]] const Device& device() const { return compiler_->device(); }
  [[nodiscard]] const Formula& formula() const { return formula_; }
  [[nodiscard]] const Environment& environment() const { return *environment_; }

  /// Builds the routine for these buffers. If one is missing, it takes them all to lie apart.
  void prepare(std::span<const Memory> arrays);

  /// As Executor::enqueue(). Gives the routine that ran.
  std::shared_ptr<const Routine> enqueue(Run run, cl_event* done, std::vector<EventHandle>* each);

  /// The latest. Null if there has been none.
  [[nodiscard]] const std::shared_ptr<const Routine>& routine() const { return latest_; }
  [[nodiscard]] std::uint64_t heldBytes() const;

 private:
  struct Variant {
    std::vector<Buffer> buffers;  ///< see FormulaArray::buffer
    Overlap overlap = Overlap::None;
    Count scratchLimit = kUnbounded;
    bool startsOdd = false;  ///< some array does, so that its pairs of samples are not aligned

    auto operator<=>(const Variant&) const = default;
  };

  [[nodiscard]] Variant apart() const;

  /// Throws if no run could give a right result in these buffers.
  [[nodiscard]] Variant variantFor(std::span<const Memory> arrays) const;
  [[nodiscard]] Region regionOfArray(std::size_t id, const Memory& memory) const;
  void requireApart(std::size_t a, std::size_t b, std::span<const Region> regions) const;
  Executor& executorFor(const Variant& variant);

  Formula formula_;
  Precision precision_;
  std::vector<BufferNeeds> needs_;
  std::shared_ptr<Compiler> compiler_;
  std::shared_ptr<const Environment> environment_;
  std::map<Variant, Executor> executors_;
  std::shared_ptr<const Routine> latest_;
  Count scratchLimit_;  ///< lowered once the device has had no room for more
  BufferPool scratch_;
  BufferPool counters_{BufferPool::Contents::Zeros};
};

}  // namespace clfft
