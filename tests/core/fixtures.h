// The files under tests/fixtures, without the cost of compiling a JSON library into each test.
#pragma once

#include <memory>

#include "base/json_fwd.h"
#include "base/text.h"
#include "base/types.h"

namespace wardcheck::test {

std::string fixture_bytes(std::string_view path);

std::string json_string(std::string_view text);

// A part of a JSON document. Asking for what is not there throws, so that a mistyped key cannot pass as a null.
class Fixture {
 public:
  static Fixture expected(std::string_view file);
  static Fixture parse(std::string_view text);

  [[nodiscard]] Fixture operator[](const std::string& key) const;
  [[nodiscard]] Fixture at(std::string_view path) const;  // dotted, with a number for a place in a list
  [[nodiscard]] bool has(const std::string& key) const;   // and it is not null
  [[nodiscard]] Strings keys() const;
  [[nodiscard]] std::vector<Fixture> items() const;  // never empty

  [[nodiscard]] const Json& json() const { return *json_; }
  [[nodiscard]] std::string text() const;
  [[nodiscard]] double number() const;  // kMissing for null
  [[nodiscard]] bool is_true() const;
  [[nodiscard]] std::string text(std::string_view path) const { return at(path).text(); }
  [[nodiscard]] double number(std::string_view path) const { return at(path).number(); }
  [[nodiscard]] std::string dump() const;
  [[nodiscard]] Strings each(std::string_view path) const;  // the text there in each item of a list
  [[nodiscard]] Doubles numbers() const;
  [[nodiscard]] Columns columns() const;

 private:
  explicit Fixture(std::shared_ptr<const Json> json) : json_(std::move(json)) {}

  std::shared_ptr<const Json> json_;
};

}  // namespace wardcheck::test
