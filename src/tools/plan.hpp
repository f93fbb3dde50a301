// A plan handle with an owner, and failures as exceptions.
#pragma once

#include <span>
#include <string>

#include "clFFT.ext.h"
#include "opencl/error.hpp"
#include "tools/devices.hpp"
#include "tools/notation.hpp"

namespace clfft::tools {

/// Throws an Error with the library's own message.
void require(clfftStatus status);

/// Calls a function that returns text as clfftGetPlanDescription does.
std::string textFrom(const std::function<clfftStatus(size_t, char*, size_t*)>& function);

/// The file that the clfft functions of this process come from. Debian's clFFT has our soname.
std::string loadedLibraryPath();

std::string loadedLibraryVersion();

class Plan {
 public:
  Plan(cl_context context, const Transform& transform);
  Plan(const Plan&) = delete;
  Plan(Plan&&) = delete;
  Plan& operator=(const Plan&) = delete;
  Plan& operator=(Plan&&) = delete;
  ~Plan() { clfftDestroyPlan(&handle_); }

  [[nodiscard]] clfftPlanHandle get() const { return handle_; }
  void bake(cl_command_queue queue) const;
  void enqueue(cl_command_queue queue, cl_mem* inputs, cl_mem* outputs, cl_event* done = nullptr,
               cl_mem scratch = nullptr, size_t scratchOffset = 0) const;

  /// Gives a convolution or correlation the filter of filterFor(), and does nothing to other plans.
  void loadFilter(const Session& session) const;
  [[nodiscard]] size_t scratchBytes() const;
  [[nodiscard]] cl_ulong heldBytes() const;
  [[nodiscard]] std::string description() const;

 private:
  Plan() = default;

  clfftPlanHandle handle_ = 0;
  Transform transform_;
  bool classic_ = true;
};

/// Applies every setting of a classic transform, except the scales, to an existing plan.
void configure(clfftPlanHandle plan, const Transform& transform);

}  // namespace clfft::tools
