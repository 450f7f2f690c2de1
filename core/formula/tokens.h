// Cuts an expression into words, as R prints them or as they come out of a PDF.
#pragma once

#include "formula/program.h"

namespace wardcheck {

struct Token {
  enum class Sort : uint8_t { number, text, word, quoted_name, sign, end };
  Sort sort = Sort::end;
  // Without quotes. A sign has its plain spelling, whatever was typed; so have `and`, `or` and `not`, which are signs.
  std::string text;
  Span span;

  [[nodiscard]] bool is(std::string_view sign) const { return sort == Sort::sign && text == sign; }
};

// The last is always the end. Throws FormulaError.
std::vector<Token> tokens_of(const Program& program, Span source);

// TRUE, FALSE and NA, which are never a column's name unless they are in backticks.
std::optional<double> constant_named(std::string_view word);

// A column's name, or a text, as an expression must write it.
std::string written_name(std::string_view name);
std::string written_text(std::string_view text);

}  // namespace wardcheck
