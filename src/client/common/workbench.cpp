#include "client/common/workbench.hpp"

#include <algorithm>

#include "tools/stopwatch.hpp"

namespace clfft::client {

Workbench::Workbench(const tools::Session& session, const tools::Transform& transform)
    : session_(session),
      transform_(transform),
      plan_(session.context(), transform),
      planSeconds_(tools::secondsFor([&] { plan_.bake(session.queue()); })),
      inputBytes_(transform.bufferBytes(transform.in)),
      outputBytes_(transform.bufferBytes(transform.out)) {
  const auto allocate = [&](std::array<cl_mem, 2>& planes, size_t count, size_t bytes) {
    for (size_t i = 0; i < count; ++i) {
      planes.at(i) = buffers_.emplace_back(createBuffer(session.context(), bytes)).get();
    }
  };
  if (transform.inPlace) inputBytes_ = outputBytes_ = std::max(inputBytes_, outputBytes_);
  allocate(inputs_, transform.in.planes(), inputBytes_);
  outputs_ = inputs_;
  if (!transform.inPlace) allocate(outputs_, transform.out.planes(), outputBytes_);
  plan_.loadFilter(session);
}

tools::HostData Workbench::blankInput() const {
  return {transform_, transform_.in, inputBytes_};
}

void Workbench::upload(tools::HostData& input) const {
  for (size_t i = 0; i < transform_.in.planes(); ++i)
    session_.write(inputs_.at(i), input.bytes(i).first(inputBytes_));
}

EventHandle Workbench::enqueue(const tools::Plan& plan) {
  EventHandle done;
  plan.enqueue(session_.queue(), inputs_.data(), outputs_.data(), done.receive());
  return done;
}

tools::HostData Workbench::transformOnce(tools::HostData& input) {
  upload(input);
  for (size_t i = 0; !transform_.inPlace && i < transform_.out.planes(); ++i) {
    session_.write(outputs_.at(i), std::vector(outputBytes_, std::byte{0xff}));
  }
  const double seconds = tools::secondsFor([&] {
    const EventHandle done = enqueue();
    session_.finish();
  });
  if (firstRunSeconds_ == 0) firstRunSeconds_ = seconds;
  return download();
}

tools::HostData Workbench::download() const {
  tools::HostData output(transform_, transform_.out, outputBytes_);
  for (size_t i = 0; i < output.planes(); ++i) session_.read(outputs_.at(i), output.bytes(i));
  return output;
}

}  // namespace clfft::client
