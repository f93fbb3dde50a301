#include "api/compat/callback_forms.hpp"

#include "api/compat/declarations.hpp"
#include "model/text.hpp"

namespace clfft {
namespace {

/// The compiler's log then counts the source's lines from 1.
std::string labelled(std::string_view side, std::string_view source) {
  return concat("\n#line 1 \"", side, "-callback\"\n", source, "\n\n");
}

/// It may stand in a program twice: for the pre-callback, and for a post-callback that uses it.
std::string preSourceOf(const Problem& problem) {
  return concat("\n#ifndef CLFFT_HAS_PRE_SOURCE\n#define CLFFT_HAS_PRE_SOURCE",
                labelled("pre", codeOf(problem.pre.value()).source), "#endif\n");
}

/// What must come before the post-callback's source, as far as Declarations can see.
std::string reconciliation(const Problem& problem) {
  const Declarations first(codeOf(problem.pre.value()).source);
  const Declarations second(codeOf(problem.post.value()).source);
  std::string renames;
  bool borrows = false;
  for (const std::string& name : first.declared) {
    if (second.fixed.contains(name))
      renames += concat("#undef ", name, "\n#define ", name, " clfft_own_", name, "\n");
    borrows = borrows || (second.mentioned.contains(name) && !second.declared.contains(name));
  }
  return borrows ? preSourceOf(problem) + renames : renames;
}

}  // namespace

std::vector<Request> callbackForms(const Problem& problem, const Demands& demands) {
  const auto withPostSource = [&](const std::string& source) {
    Problem finished = problem;
    if (finished.pre) codeOf(*finished.pre).source = preSourceOf(problem);
    if (finished.post) codeOf(*finished.post).source = source;
    return Request{programOf(finished), demands};
  };
  const std::string own = problem.post ? labelled("post", codeOf(*problem.post).source) : "";
  if (!problem.pre || !problem.post) return {withPostSource(own)};
  // One text may define both functions.
  if (codeOf(*problem.pre).source == codeOf(*problem.post).source)
    return {withPostSource(preSourceOf(problem))};

  Request apart = withPostSource(own);
  apart.demands.separateCallbacks = true;
  return {withPostSource(reconciliation(problem) + own), apart,
          withPostSource(preSourceOf(problem) + own)};
}

}  // namespace clfft
