#include "formula/tokens.h"

#include <array>

namespace wardcheck {
namespace {

using Spelling = std::pair<std::string_view, std::string_view>;
using Sort = Token::Sort;

// A sign comes before any that it starts with.
constexpr auto kSigns = std::to_array<Spelling>({
    {"**", "^"}, {"==", "=="}, {"!=", "!="}, {"<>", "!="}, {"<=", "<="}, {">=", ">="}, {"&&", "&"},
    {"||", "|"}, {"+", "+"},   {"-", "-"},   {"*", "*"},   {"/", "/"},   {"^", "^"},   {"<", "<"},
    {">", ">"},  {"&", "&"},   {"|", "|"},   {"!", "!"},   {"(", "("},   {")", ")"},   {"[", "["},
    {"]", "]"},  {"{", "{"},   {"}", "}"},   {",", ","},   {"=", "="},   {"−", "-"},   {"–", "-"},
    {"‐", "-"},  {"×", "*"},   {"·", "*"},   {"⋅", "*"},   {"∗", "*"},   {"÷", "/"},   {"≤", "<="},
    {"⩽", "<="}, {"≥", ">="},  {"⩾", ">="},  {"≠", "!="},  {"²", "²"},   {"³", "³"},
});
constexpr auto kWordSigns = std::to_array<Spelling>({{"and", "&"}, {"or", "|"}, {"not", "!"}});
constexpr auto kQuotes = std::to_array<Spelling>({{"`", "`"}, {"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}});
constexpr auto kSpacesInFormula = std::to_array<Spelling>({{" ", ""},
                                                           {"\t", ""},
                                                           {"\n", ""},
                                                           {"\r", ""},
                                                           {"\u00a0", ""},
                                                           {"\u2009", ""},
                                                           {"\u200a", ""},
                                                           {"\u200b", ""},
                                                           {"\u202f", ""}});

const Spelling* starting(std::string_view text, std::span<const Spelling> spellings) {
  const auto found = std::ranges::find_if(spellings, [&](const Spelling& one) { return text.starts_with(one.first); });
  return found == spellings.end() ? nullptr : &*found;
}

size_t length_of_word(std::string_view text) {
  size_t length = 0;
  for (; length < text.size(); ++length) {
    const char c = text[length];
    const std::string_view rest = text.substr(length);
    const bool is_mark = starting(rest, kSigns) != nullptr || starting(rest, kQuotes) != nullptr ||
                         starting(rest, kSpacesInFormula) != nullptr;
    if (is_ascii(c) ? !(is_letter(c) || is_digit(c) || c == '_' || c == '.') : is_mark) break;
  }
  return length;
}

const Spelling* sign_in_words(std::string_view word) {
  const auto found = std::ranges::find(kWordSigns, fold(word), &Spelling::first);
  return found == kWordSigns.end() ? nullptr : &*found;
}

bool starts_number(std::string_view text) {
  return is_digit(text.front()) || (text.size() > 1 && text[0] == '.' && is_digit(text[1]));
}

class Tokeniser {
 public:
  Tokeniser(const Program& program, Span source)
      : program_(&program), source_(source), rest_(program.text_of(source)) {}

  Token next() {
    while (const Spelling* space = starting(rest_, kSpacesInFormula)) take(space->first);
    begin_ = position();
    if (rest_.empty()) return {Sort::end, "", span()};
    if (const Spelling* sign = starting(rest_, kSigns)) {
      take(sign->first);
      return {Sort::sign, std::string(sign->second), span()};
    }
    if (const Spelling* quotes = starting(rest_, kQuotes)) return quoted(*quotes);
    if (starts_number(rest_)) return number();
    const std::string word(rest_.substr(0, std::max<size_t>(length_of_word(rest_), 1)));
    const bool is_word = length_of_word(rest_) > 0;
    take(word);
    if (!is_word)
      program_->fail(span(), in_quotes(word),
                     " has no meaning here. If it is part of a column's name, put the name in backticks.");
    const Spelling* const sign = sign_in_words(word);
    return sign == nullptr ? Token{Sort::word, word, span()} : Token{Sort::sign, std::string(sign->second), span()};
  }

 private:
  [[nodiscard]] size_t position() const { return source_.end - rest_.size(); }
  [[nodiscard]] Span span() const { return {source_.source, begin_, position()}; }

  bool take(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  bool take_before_digit(std::string_view text) {
    return rest_.size() > text.size() && is_digit(rest_[text.size()]) && take(text);
  }

  std::string take_digits() {
    const std::string digits(rest_.substr(0, rest_.find_first_not_of("0123456789")));
    take(digits);
    return digits;
  }

  Token number() {
    std::string text = take_digits();
    // The Lancet prints its decimal point raised, as in 0·035. Before a power of ten, the dot multiplies.
    if (take(".") || (!rest_.starts_with("·10^") && take_before_digit("·"))) text += "." + take_digits();
    for (const std::string_view letter : {"e", "E"}) {
      for (const auto& [typed, sign] : std::to_array<Spelling>({{"", ""}, {"+", ""}, {"-", "-"}, {"−", "-"}})) {
        if (!text.contains('e') && take_before_digit(concat(letter, typed))) text += concat("e", sign, take_digits());
      }
    }
    return {Sort::number, text, span()};
  }

  // A closing quote that is doubled stands for itself.
  Token quoted(const Spelling& quotes) {
    take(quotes.first);
    const Span opening = span();
    std::string text;
    for (bool is_closed = false; !is_closed;) {
      const size_t length = rest_.find(quotes.second);
      if (length == std::string_view::npos) program_->fail(opening, "This quote is never closed.");
      text += rest_.substr(0, length);
      rest_.remove_prefix(length + quotes.second.size());
      is_closed = !take(quotes.second);
      if (!is_closed) text += quotes.second;
    }
    return {quotes.first == "`" ? Sort::quoted_name : Sort::text, std::string(trim(text)), span()};
  }

  const Program* program_;
  Span source_;
  std::string_view rest_;
  size_t begin_ = 0;
};

}  // namespace

std::vector<Token> tokens_of(const Program& program, Span source) {
  Tokeniser tokeniser(program, source);
  std::vector<Token> tokens{tokeniser.next()};
  while (tokens.back().sort != Sort::end) tokens.push_back(tokeniser.next());
  return tokens;
}

std::optional<double> constant_named(std::string_view word) {
  if (word == "NA") return kMissing;
  if (fold(word) == "true") return 1;
  return fold(word) == "false" ? std::optional(0.0) : std::nullopt;
}

std::string written_name(std::string_view name) {
  const bool is_plain = !name.empty() && length_of_word(name) == name.size() && !starts_number(name) &&
                        sign_in_words(name) == nullptr && !constant_named(name);
  return is_plain ? std::string(name) : enclosed(name, '`');
}

std::string written_text(std::string_view text) { return enclosed(text, '"'); }

}  // namespace wardcheck
