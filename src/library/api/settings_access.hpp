// How the exported getters and setters reach a plan's settings.
#pragma once

#include "api/boundary.hpp"
#include "api/library.hpp"
#include "api/user_plan.hpp"

namespace clfft {

template <class Reader>
clfftStatus get(clfftPlanHandle plan, const Reader& reader) {
  return guarded([&] { Library::instance().find(plan)->read(reader); });
}

template <class Editor>
clfftStatus set(clfftPlanHandle plan, const Editor& editor, Change change = Change::Problem) {
  return guarded([&] { Library::instance().find(plan)->edit(editor, change); });
}

}  // namespace clfft
