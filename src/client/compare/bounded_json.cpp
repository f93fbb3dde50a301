#include "client/compare/bounded_json.hpp"

#include <nlohmann/json.hpp>
#include <optional>
#include <vector>

#include "client/common/excerpt.hpp"

namespace clfft::client {
namespace {

/// Copying, comparing and printing a value all recurse.
constexpr int kMostLevels = 32;
constexpr size_t kMostValues = 100'000;

/// The parser looks through an object's siblings whenever one ends.
constexpr size_t kMostObjects = 10'000;

/// Leaves room for the longest sweep.
constexpr std::streamoff kMostFileBytes = std::streamoff{1} << 30;

/// From the end of one item to the end of the next.
constexpr std::streamoff kMostItemBytes = std::streamoff{16} << 20;

/// Stops the parser within a long token or a run of blanks too, and in a pipe, which has no size.
class MeteredInput : public std::streambuf {
 public:
  explicit MeteredInput(std::streambuf& source) : source_(source) {
    const std::streamoff size = source.pubseekoff(0, std::ios::end);
    source.pubseekpos(0);
    requireFileLimit(size);
  }

  void beginItem() { itemStart_ = read_; }

 private:
  static void requireFileLimit(std::streamoff bytes) {
    if (bytes > kMostFileBytes) throw std::runtime_error("it is larger than 1 GiB");
  }

  int_type underflow() override {
    const std::streamsize count = source_.sgetn(block_.data(), std::ssize(block_));
    read_ += count;
    requireFileLimit(read_);
    if (read_ - itemStart_ > kMostItemBytes)
      throw std::runtime_error("it has more than 16 MiB in or between results");
    setg(block_.data(), block_.data(), block_.data() + count);
    return count > 0 ? traits_type::to_int_type(block_.front()) : traits_type::eof();
  }

  std::streambuf& source_;
  std::vector<char> block_ = std::vector<char>(size_t{1} << 16);
  std::streamoff read_ = 0;
  std::streamoff itemStart_ = 0;
};

using Event = nlohmann::json::parse_event_t;

/// What the parser holds at once: the current item, and all that lies outside the list.
struct Held {
  size_t values = 0;
  size_t objects = 0;

  void add(Event event) {
    if (++values > kMostValues)
      throw std::runtime_error("it has more than 100,000 values in one result or beside them");
    if (event == Event::object_start && ++objects > kMostObjects)
      throw std::runtime_error("it has more than 10,000 objects in one result or beside them");
  }
};

}  // namespace

nlohmann::json readBoundedJson(std::istream& in, const std::string& list,
                               const TakeItem& take) try {
  MeteredInput input(*in.rdbuf());
  std::istream metered(&input);
  Held held;
  std::optional<Held> outsideList;  // set while the parser is in the list
  bool isListsKey = false;
  const auto keep = [&](int depth, Event event, const nlohmann::json& value) {
    const bool opens = event == Event::object_start || event == Event::array_start;
    if (opens && depth == kMostLevels)
      throw std::runtime_error("it nests more than 32 levels deep");
    if (opens || event == Event::value) held.add(event);
    if (depth == 1) {
      if (event == Event::key) isListsKey = value == list;
      outsideList = isListsKey && event == Event::array_start ? std::optional(held) : std::nullopt;
    }
    const bool endsItem = outsideList && depth == 2 && !opens;
    if (!endsItem) return true;
    take(value);
    held = *outsideList;
    input.beginItem();
    return false;
  };
  return nlohmann::json::parse(metered, keep);
} catch (const nlohmann::json::exception& error) {
  // Such as "[json.exception.parse_error.101] parse error at line 1, column 3: syntax error ...".
  const std::string text = error.what();
  const size_t start = text.find("] ") + 2;
  throw std::runtime_error("it is not JSON in UTF-8: " +
                           excerpt(text.substr(start, text.find(':') - start)));
}

}  // namespace clfft::client
