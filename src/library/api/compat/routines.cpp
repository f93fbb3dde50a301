#include "api/compat/routines.hpp"

#include <exception>

#include "api/compat/callback_faults.hpp"
#include "api/compat/callback_forms.hpp"

namespace clfft {

std::shared_ptr<const Routine> routineWithCallbacks(Compiler& compiler, const Problem& problem,
                                                    const Demands& demands,
                                                    const Environment& environment) {
  requireCallbacksDefined(problem);
  std::exception_ptr firstFailure;
  for (const Request& form : callbackForms(problem, demands)) {
    try {
      return compiler.routineFor(form, environment);
    } catch (const Error& error) {
      if (!isBuildFailure(error)) throw;
      if (!firstFailure) firstFailure = std::make_exception_ptr(explainedFailure(problem, error));
    }
  }
  std::rethrow_exception(firstFailure);
}

}  // namespace clfft
