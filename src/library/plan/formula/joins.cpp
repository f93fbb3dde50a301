#include "plan/formula/joins.hpp"

#include <algorithm>
#include <tuple>

namespace clfft {
namespace {

/// False if no step is a Mirror beside its own Dft.
bool joinMirrors(std::vector<Step>& steps) {
  bool any = false;
  for (std::size_t i = 0; i + 1 < steps.size(); ++i) {
    for (const auto& [form, own, other] :
         {std::tuple(Mirror::Form::Separate, i + 1, i), {Mirror::Form::Combine, i, i + 1}}) {
      auto* mirror = std::get_if<Mirror>(&steps[own]);
      if (mirror != nullptr && mirror->form == form &&
          steps[other] == Step(Dft{.length = mirror->length / 2}))
        any = mirror->joinsDft = true;
    }
  }
  return any;
}

/// False unless a step mixes between two plain Dfts of one length.
bool joinMixing(std::vector<Step>& steps) {
  const auto isOnlyScaling = [](const Step& step) {
    return std::holds_alternative<Conjugate>(step) || std::holds_alternative<Divide>(step);
  };
  for (auto step = steps.begin(); step != steps.end(); ++step) {
    auto* evaluate = std::get_if<Evaluate>(&*step);
    if (evaluate == nullptr || !evaluate->mixes()) continue;
    const Step& before =
        *std::find_if_not(std::make_reverse_iterator(step), steps.rend(), isOnlyScaling);
    const Step& after = *std::find_if_not(step + 1, steps.end(), isOnlyScaling);
    const auto* dft = std::get_if<Dft>(&before);
    evaluate->joinsDfts = dft != nullptr && *dft == Dft{.length = dft->length} && after == before;
    return evaluate->joinsDfts;
  }
  return false;
}

}  // namespace

std::vector<std::vector<Step>> joinedForms(const std::vector<Step>& steps) {
  std::vector<std::vector<Step>> forms{steps};
  for (const auto join : {joinMirrors, joinMixing}) {
    for (std::size_t i = forms.size(); i-- > 0;) {
      if (std::vector<Step> joined = forms[i]; join(joined)) forms.push_back(std::move(joined));
    }
  }
  forms.erase(forms.begin());
  return forms;
}

}  // namespace clfft
