#include "client/compare/bounded_json.hpp"

#include <nlohmann/json.hpp>
#include <vector>

#include "client/common/excerpt.hpp"

namespace clfft::client {
namespace {

constexpr size_t kMostLevels = 32;
constexpr std::streamoff kMostFileBytes = std::streamoff{1} << 30;

/// What is held at once: the current item, and all that lies outside the list.
constexpr size_t kMostValues = 100'000;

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

class BoundedBuilder : public nlohmann::json::json_sax_t {
 public:
  BoundedBuilder(nlohmann::json& root, MeteredInput& input, const std::string& list,
                 const TakeItem& take)
      : root_(root), input_(input), list_(list), take_(take) {}

  bool null() override { return scalar(nullptr); }
  bool boolean(bool value) override { return scalar(value); }
  bool number_integer(number_integer_t value) override { return scalar(value); }
  bool number_unsigned(number_unsigned_t value) override { return scalar(value); }
  bool number_float(number_float_t value, const string_t&) override { return scalar(value); }
  bool string(string_t& value) override { return scalar(std::move(value)); }
  bool binary(binary_t&) override { return scalar(nullptr); }
  bool start_object(size_t) override { return open(nlohmann::json::object()); }
  bool start_array(size_t) override { return open(nlohmann::json::array()); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    if (open_.size() == 1) underList_ = name == list_;
    key_ = std::move(name);
    return true;
  }

  bool parse_error(size_t, const std::string&, const nlohmann::json::exception& error) override {
    // Such as "[json.exception.parse_error.101] parse error at line 1, column 3: syntax error ...".
    const std::string text = error.what();
    const size_t start = text.find("] ") + 2;
    throw std::runtime_error("it is not JSON in UTF-8: " +
                             excerpt(text.substr(start, text.find(':') - start)));
  }

 private:
  [[nodiscard]] bool atItem() const {
    return underList_ && open_.size() == 2 && open_.back()->is_array();
  }

  nlohmann::json& place(nlohmann::json value) {
    if (atItem()) valuesOutside_ = values_;
    if (++values_ > kMostValues)
      throw std::runtime_error("it has more than 100,000 values in one result or beside them");
    if (open_.empty()) return root_ = std::move(value);
    nlohmann::json& parent = *open_.back();
    if (parent.is_array()) return parent.emplace_back(std::move(value));
    return parent[key_] = std::move(value);
  }

  bool scalar(nlohmann::json value) {
    place(std::move(value));
    return endValue();
  }

  bool open(nlohmann::json container) {
    if (open_.size() == kMostLevels) throw std::runtime_error("it nests more than 32 levels deep");
    open_.push_back(&place(std::move(container)));
    return true;
  }

  bool close() {
    open_.pop_back();
    return endValue();
  }

  bool endValue() {
    if (!atItem()) return true;
    take_(root_, open_.back()->back());
    open_.back()->clear();
    values_ = valuesOutside_;
    input_.beginItem();
    return true;
  }

  nlohmann::json& root_;
  MeteredInput& input_;
  const std::string& list_;
  const TakeItem& take_;
  std::vector<nlohmann::json*> open_;  ///< the containers that have not ended, outermost first
  std::string key_;
  bool underList_ = false;
  size_t values_ = 0;
  size_t valuesOutside_ = 0;
};

}  // namespace

nlohmann::json readBoundedJson(std::istream& in, const std::string& list, const TakeItem& take) {
  MeteredInput input(*in.rdbuf());
  std::istream metered(&input);
  nlohmann::json root;
  BoundedBuilder builder(root, input, list, take);
  nlohmann::json::sax_parse(metered, &builder);
  return root;
}

}  // namespace clfft::client
