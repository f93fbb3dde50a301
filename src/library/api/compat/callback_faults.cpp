#include "api/compat/callback_faults.hpp"

#include <algorithm>

#include "api/compat/declarations.hpp"
#include "model/text.hpp"

namespace clfft {
namespace {

/// Either callback may use what the other's source defines.
Declarations declarationsOf(const Problem& problem) {
  Declarations both(problem.pre ? codeOf(*problem.pre).source : "");
  Declarations post(problem.post ? codeOf(*problem.post).source : "");
  both.declared.merge(post.declared);
  both.mentioned.merge(post.mentioned);
  both.functions.merge(post.functions);
  both.prototypes.merge(post.prototypes);
  both.mayHideNames = both.mayHideNames || post.mayHideNames;
  return both;
}

/// As a compiler reads them, which is without blanks.
std::set<std::string> callbackNames(const Problem& problem) {
  std::set<std::string> names;
  for (const auto* callback : {&problem.pre, &problem.post}) {
    if (*callback) names.merge(Declarations(codeOf(**callback).name).mentioned);
  }
  return names;
}

std::string lacking(const std::string& name, const Declarations& found) {
  std::string text = concat("the callbacks' source does not define the function \"", name, "\"");
  if (found.mayHideNames) text += ", unless a macro or an included file does";
  std::vector<std::string> others;
  std::copy_if(found.functions.begin(), found.functions.end(), std::back_inserter(others),
               [](const std::string& other) { return !other.starts_with("clfft_"); });
  return others.empty() ? text : concat(text, "; it defines ", join(others, ", "));
}

/// Intel's runtime for CPUs fills its log with these, such as "loop not vectorized", even under -w.
std::string withoutRemarks(std::string_view log) {
  std::vector<std::string_view> lines = pieces(log, "\n");
  std::erase_if(lines, [](std::string_view line) { return line.starts_with("remark: "); });
  return join(lines, "\n");
}

bool hasWord(std::string_view text, std::string_view word) {
  const std::vector<std::string_view> words = pieces(text, " \t\n'`\"(),.:;");
  return std::find(words.begin(), words.end(), word) != words.end();
}

}  // namespace

void requireCallbacksDefined(const Problem& problem) {
  const Declarations found = declarationsOf(problem);
  if (found.mayHideNames) return;
  for (const std::string& name : callbackNames(problem)) {
    if (!found.mentioned.contains(name) ||
        (found.prototypes.contains(name) && !found.declared.contains(name))) {
      throw Error(CL_BUILD_PROGRAM_FAILURE, lacking(name, found));
    }
  }
}

// Oclgrind links a program only when it is asked for a kernel.
bool isBuildFailure(const Error& error) {
  return error.status() == CL_BUILD_PROGRAM_FAILURE || error.status() == CL_INVALID_KERNEL_NAME;
}

Error explainedFailure(const Problem& problem, const Error& error) {
  if (!problem.pre && !problem.post) return error;
  const Declarations found = declarationsOf(problem);
  const std::string log = withoutRemarks(error.what());
  const bool hasLog = error.status() == CL_BUILD_PROGRAM_FAILURE;
  std::set<std::string> needed = callbackNames(problem);
  needed.insert(found.prototypes.begin(), found.prototypes.end());
  std::string causes;
  for (const std::string& name : needed) {
    if (!found.declared.contains(name) && (!hasLog || hasWord(log, name)))
      causes += concat(lacking(name, found), "\n");
  }
  if (causes.empty() && !hasLog) causes = "a callback may call a function that is not defined\n";
  return {CL_BUILD_PROGRAM_FAILURE, causes + log};
}

}  // namespace clfft
