#include "release/canonical.h"

#include <array>
#include <charconv>

#include "base/json.h"

namespace wardcheck {
namespace {

// The shortest digits that read back alike: fixed from 1e-4 up to 1e16, and like 1e-05 outside that.
std::string python_float(double value) {
  const bool fixed = value == 0 || (std::abs(value) >= 1e-4 && std::abs(value) < 1e16);
  std::array<char, 48> buffer{};
  const auto written = std::to_chars(buffer.data(), buffer.data() + buffer.size(), value,
                                     fixed ? std::chars_format::fixed : std::chars_format::scientific);
  const std::string text(buffer.data(), written.ptr);
  return fixed && !text.contains('.') ? text + ".0" : text;
}

class Writer : public nlohmann::json_sax<Json> {
 public:
  explicit Writer(std::string_view without) : without_(without) {}

  std::string take() { return std::move(open_.front().members.front().second); }

  bool null() override { return add("null"); }
  bool boolean(bool value) override { return add(value ? "true" : "false"); }
  bool number_integer(int64_t value) override { return add(concat(value)); }
  bool number_unsigned(uint64_t value) override { return add(concat(value)); }
  bool number_float(double value, const std::string& text) override {
    return add(text.find_first_of(".eE") == std::string::npos ? text : python_float(value));
  }
  bool string(std::string& value) override { return add(json_text(value)); }
  bool binary(Json::binary_t& /*bytes*/) override { return false; }
  bool parse_error(size_t /*at*/, const std::string& /*token*/, const Json::exception& /*error*/) override {
    return false;
  }
  bool start_object(size_t /*size*/) override { return open(); }
  bool start_array(size_t /*size*/) override { return open(); }
  bool end_array() override { return close(false); }
  bool end_object() override { return close(true); }

  bool key(std::string& name) override {
    open_.back().key = name;
    return true;
  }

 private:
  struct Container {
    Named<std::string> members;
    std::string key;
  };

  bool add(std::string text) {
    const bool left_out = open_.size() == 2 && !without_.empty() && open_.back().key == without_;
    if (!left_out) open_.back().members.add(open_.back().key, std::move(text));
    return true;
  }

  bool open() {
    open_.emplace_back();
    return true;
  }

  bool close(bool is_object) {
    Named<std::string> members = std::move(open_.back().members);
    open_.pop_back();
    // Python sorts keys by code point, and UTF-8 bytes sort in the same order.
    if (is_object) std::ranges::sort(members);
    Strings parts;
    for (auto& [name, text] : members)
      parts.push_back(is_object ? concat(json_text(name), ":", text) : std::move(text));
    return add(concat(is_object ? "{" : "[", join(parts, ","), is_object ? "}" : "]"));
  }

  std::string_view without_;
  std::vector<Container> open_{1};
};

}  // namespace

std::string canonical_json(std::string_view text, std::string_view without) {
  Writer writer(without);
  if (!Json::sax_parse(text, &writer)) throw std::invalid_argument("canonical_json needs valid JSON");
  return writer.take();
}

}  // namespace wardcheck
