// The libraries that the benchmark compares, behind one interface.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>

#include "tools/devices.hpp"
#include "tools/notation.hpp"

namespace clfft::bench {

using tools::Transform;

/// Starts one run of a planned transform, and owns the plan.
using Runner = std::function<void()>;

/// Refuses what no peer is asked to do: windows, halves, integers, and axes of several kinds.
inline void requirePlain(const Transform& t, size_t mostAxes) {
  if (t.kinds.size() > 1 || t.lengths.size() > mostAxes || !t.in.isNative() ||
      !t.in.window.empty() || !t.out.window.empty() || t.in.isInPipeline() ||
      t.out.isInPipeline()) {
    throw std::runtime_error("the case is not measured on this library");
  }
}

/// Every transform is packed and out of place, between two buffers that the engine owns.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine(Engine&&) = delete;
  Engine& operator=(const Engine&) = delete;
  Engine& operator=(Engine&&) = delete;
  virtual ~Engine() = default;

  [[nodiscard]] virtual std::string name() const = 0;

  /// The version, and whatever else proves which library this is.
  [[nodiscard]] virtual std::string identity() const = 0;

  /// Backward results are unscaled. Throws if the library refuses the transform.
  virtual Runner plan(const Transform& transform) = 0;

  /// Whether planning overwrites the input.
  [[nodiscard]] virtual bool plansInPlace() const { return false; }

  virtual void finish() = 0;
  virtual void writeInput(std::span<const std::byte> bytes, size_t offset) = 0;
  virtual void writeOutput(std::span<const std::byte> bytes, size_t offset) = 0;
  virtual void readOutput(std::span<std::byte> bytes, size_t offset) = 0;
};

class OpenClEngine : public Engine {
 public:
  OpenClEngine(const tools::Session& session, size_t bytes)
      : session_(session),
        input_(createBuffer(session.context(), bytes)),
        output_(createBuffer(session.context(), bytes)) {}

  void finish() override { session_.finish(); }
  void writeInput(std::span<const std::byte> bytes, size_t offset) override {
    session_.write(input(), bytes, offset);
  }
  void writeOutput(std::span<const std::byte> bytes, size_t offset) override {
    session_.write(output(), bytes, offset);
  }
  void readOutput(std::span<std::byte> bytes, size_t offset) override {
    session_.read(output(), bytes, offset);
  }

 protected:
  [[nodiscard]] const tools::Session& session() const { return session_; }
  [[nodiscard]] cl_mem input() const { return input_.get(); }
  [[nodiscard]] cl_mem output() const { return output_.get(); }

 private:
  const tools::Session& session_;
  BufferHandle input_;
  BufferHandle output_;
};

// Each takes the size of its buffers, and throws if its library is not there.
std::unique_ptr<Engine> makeCopy(const tools::Session& session, size_t bytes);
std::unique_ptr<Engine> makeOurs(const tools::Session& session, size_t bytes);
std::unique_ptr<Engine> makeOldClfft(const tools::Session& session, size_t bytes,
                                     const std::string& path);
std::unique_ptr<Engine> makeVkfft(const tools::Session& session, size_t bytes);
std::unique_ptr<Engine> makeCufft(const tools::Session& session, size_t bytes);
std::unique_ptr<Engine> makeFftw(const tools::Session& session, size_t bytes,
                                 const std::string& wisdomFolder);
std::unique_ptr<Engine> makeNativeFftw(const tools::Session& session, size_t bytes,
                                       const std::string& folder, const std::string& wisdomFolder);
std::unique_ptr<Engine> makeMkl(const tools::Session& session, size_t bytes,
                                const std::string& path);
std::unique_ptr<Engine> makeDucc(const tools::Session& session, size_t bytes);

}  // namespace clfft::bench
