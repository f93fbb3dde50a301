// A plan from clfftCreatePlan, and small buffers for it.
#pragma once

#include <cmath>

#include "device/fixture.hpp"

namespace clfft::test {

using Floats = std::vector<float>;

class Extensions : public DeviceTest {
 protected:
  [[nodiscard]] clfftStatus create(const std::vector<clfftAxis>& axes) {
    return clfftCreatePlan(&plan_, context(), axes.size(), axes.data());
  }

  [[nodiscard]] clfftPlanHandle plan() const { return plan_; }

  [[nodiscard]] clfftStatus bake() const {
    cl_command_queue one = queue();
    return clfftBakePlan(plan_, 1, &one, nullptr, nullptr);
  }

  [[nodiscard]] clfftStatus run(cl_mem data, size_t offset = 0,
                                clfftDirection direction = CLFFT_FORWARD) const {
    return clfftEnqueueTransformAt(plan_, direction, queue(), 0, nullptr, nullptr, &data, offset,
                                   nullptr, 0, nullptr, 0);
  }

  [[nodiscard]] clfftStatus setFilter(Floats taps, size_t offset = 0) const {
    return clfftEnqueueFilter(plan_, queue(), 0, nullptr, nullptr, holding(std::move(taps)).get(),
                              offset);
  }

  [[nodiscard]] BufferHandle holding(Floats values) const {
    return createBuffer(context(), values.size() * sizeof(float), values.data());
  }

  /// Rounded, for results that are whole numbers.
  [[nodiscard]] Floats contents(const BufferHandle& buffer, size_t count) const {
    Floats values(count);
    session().read(buffer.get(), std::as_writable_bytes(std::span(values)));
    for (float& value : values) value = std::round(value * 1024) / 1024;
    return values;
  }

  Floats filtered(clfftAxis axis, const Floats& taps, const Floats& data) {
    axis.inStride = axis.outStride = 1;
    axis.filterLength = taps.size();
    EXPECT_EQ(create({axis}), CLFFT_SUCCESS);
    EXPECT_EQ(clfftSetLayout(plan_, CLFFT_REAL, CLFFT_REAL), CLFFT_SUCCESS);
    EXPECT_EQ(setFilter(taps), CLFFT_SUCCESS);
    const BufferHandle buffer = holding(data);
    EXPECT_EQ(run(buffer.get()), CLFFT_SUCCESS);
    return contents(buffer, data.size());
  }

 private:
  clfftPlanHandle plan_ = 0;
};

}  // namespace clfft::test
