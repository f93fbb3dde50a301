#include "api/boundary.hpp"

#include "api/library.hpp"
#include "model/text.hpp"

namespace clfft {

void logFailure() noexcept {
  try {
    Library::instance().environment()->log(Api::lastError().text());
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // Without memory there is no log, but the caller still gets the status and the message.
  }
}

void requireEnumerator(int value, int end, std::string_view name) {
  if (value < 1 || value >= end) {
    throw Error(CLFFT_INVALID_ARG_VALUE, concat(value, " is not a valid ", name));
  }
}

void returnText(std::string_view value, size_t capacity, char* text, size_t* needed) {
  if (needed != nullptr) *needed = value.size() + 1;
  if (text == nullptr) return;
  if (capacity <= value.size()) {
    throw Error(CLFFT_INVALID_VALUE, concat("the text needs ", value.size() + 1,
                                            " bytes, and there is room for ", capacity));
  }
  *std::copy(value.begin(), value.end(), text) = '\0';
}

}  // namespace clfft
