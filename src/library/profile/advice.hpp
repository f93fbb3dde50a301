// What a program could do to spend less time on its transforms.
#pragma once

#include "profile/figures.hpp"

namespace clfft {

struct Advice {
  enum class Kind { KeepThePlan, Pad, Batch, QuickEffort };

  Kind kind = Kind::KeepThePlan;
  std::string transform;  ///< its name
  double savedSeconds = 0;
  std::string text;
};

/// The largest saving first. Empty if nothing would save a twentieth of the time in the profile.
std::vector<Advice> advise(const Figures& figures);

}  // namespace clfft
