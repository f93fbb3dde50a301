#pragma once

#include <iostream>
#include <string>

#include "tools/system.hpp"

namespace clfft::client {

/// A bar on stderr, if that is a terminal and there is more than one step.
class Progress {
 public:
  explicit Progress(size_t steps)
      : steps_(steps), shown_(steps > 1 && tools::errorsGoToTerminal()) {}
  Progress(const Progress&) = delete;
  Progress(Progress&&) = delete;
  Progress& operator=(const Progress&) = delete;
  Progress& operator=(Progress&&) = delete;
  ~Progress() {
    if (shown_) std::cerr << kClearLine;
  }

  void begin(const std::string& step) {
    constexpr size_t kWidth = 30;
    if (!shown_) return;
    const size_t filled = kWidth * done_++ / steps_;
    std::cerr << kClearLine << "[" << std::string(filled, '#') << std::string(kWidth - filled, '.')
              << "] " << done_ << "/" << steps_ << " " << step << std::flush;
  }

 private:
  static constexpr const char* kClearLine = "\r\x1b[K";

  size_t steps_;
  size_t done_ = 0;
  bool shown_;
};

}  // namespace clfft::client
