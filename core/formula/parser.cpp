#include "formula/parser.h"

#include <array>

#include "base/limits.h"
#include "formula/tokens.h"
#include "table/number.h"

namespace wardcheck {
namespace {

struct Function {
  std::string_view name;
  Op op;
  size_t fewest = 1;
  size_t most = 1;
  std::string_view takes = "one value";
};

constexpr std::string_view kTakesBranches = "a test, a value if it holds, and a value if not";
constexpr std::string_view kTakesSeveral = "two or more values";
constexpr std::string_view kTakesBase = "a value, and perhaps a base";
constexpr auto kFunctions = std::to_array<Function>({
    {"if", Op::choose, 3, 3, kTakesBranches},
    {"ifelse", Op::choose, 3, 3, kTakesBranches},
    {"min", Op::least, 2, SIZE_MAX, kTakesSeveral},
    {"pmin", Op::least, 2, SIZE_MAX, kTakesSeveral},
    {"max", Op::most, 2, SIZE_MAX, kTakesSeveral},
    {"pmax", Op::most, 2, SIZE_MAX, kTakesSeveral},
    {"abs", Op::abs},
    {"sqrt", Op::sqrt},
    {"exp", Op::exp},
    {"ln", Op::ln},
    {"log", Op::ln, 1, 2, kTakesBase},
    {"log10", Op::log10},
    {"log2", Op::log2},
    {"logistic", Op::logistic},
    {"plogis", Op::logistic},
    {"logit", Op::logit},
    {"qlogis", Op::logit},
    {"round", Op::round, 1, 2, "a value, and perhaps a number of decimals"},
    {"missing", Op::is_missing},
    {"is.na", Op::is_missing},
    {"bands", Op::bands, 4, SIZE_MAX,
     "an input and its lowest band's value, then a cut and a value for each other band"},
    {"rcs", Op::spline, 5, SIZE_MAX, "an input, the number of the term, and three or more knots"},
});

using Operators = std::initializer_list<std::pair<std::string_view, Op>>;

// A node, and where this expression writes it. For a defined name, that is not where the node itself was written.
struct Parsed {
  uint32_t node = 0;
  Span span;
};

Span from_to(Span first, Span last) { return {first.source, first.begin, last.end}; }

// The grammar is recursive, and `nested` bounds its depth.
class Parser {
 public:
  Parser(Program& program, Span source) : program_(&program), tokens_(tokens_of(program, source)) {}

  uint32_t whole_expression() {
    // R's rms::Function prints function(age = 50, ...) {body}, and may add its environment after that.
    if (tokens_.front().text == "function" && tokens_.at(1).is("(")) {
      while (!peek().is("{") && peek().sort != Token::Sort::end) ++next_;
    }
    const Parsed all = any_of();
    if (peek().sort != Token::Sort::end) refuse_next();
    return all.node;
  }

 private:
  [[nodiscard]] const Token& peek() const { return tokens_[next_]; }

  bool take(std::string_view sign) {
    if (!peek().is(sign)) return false;
    ++next_;
    return true;
  }

  std::optional<Op> take_one_of(Operators operators) {
    for (const auto& [sign, op] : operators) {
      if (take(sign)) return op;
    }
    return std::nullopt;
  }

  Parsed join(Op op, const Parsed& left, const Parsed& right) {
    const Span span = from_to(left.span, right.span);
    return {program_->add_operation(op, {left.node, right.node}, span), span};
  }

  Parsed nested(Parsed (Parser::*inner)()) {
    if (++depth_ > limits::kFormulaDepth)
      program_->fail(peek().span, "This is nested more than ", limits::kFormulaDepth,
                     " deep, which is the limit. Define parts of it under names of their own.");
    const Parsed parsed = (this->*inner)();
    --depth_;
    return parsed;
  }

  Parsed from_left(Parsed (Parser::*inner)(), Operators operators) {
    Parsed left = (this->*inner)();
    while (const auto op = take_one_of(operators)) left = join(*op, left, (this->*inner)());
    return left;
  }

  // The sign has just been taken.
  Parsed prefixed(Op op, Parsed (Parser::*inner)()) {
    const Span sign = tokens_[next_ - 1].span;
    const Parsed part = nested(inner);
    const Span span = from_to(sign, part.span);
    return {program_->add_operation(op, {part.node}, span), span};
  }

  Parsed any_of() { return from_left(&Parser::all_of, {{"|", Op::either}}); }
  Parsed all_of() { return from_left(&Parser::denial, {{"&", Op::both}}); }
  Parsed denial() { return take("!") ? prefixed(Op::deny, &Parser::denial) : comparison(); }
  Parsed sum() { return from_left(&Parser::product, {{"+", Op::add}, {"-", Op::subtract}}); }
  Parsed product() { return from_left(&Parser::signed_value, {{"*", Op::multiply}, {"/", Op::divide}}); }

  Parsed comparison() {
    Parsed left = sum();
    std::optional<Parsed> all;
    while (const auto op = take_one_of({{"==", Op::equal},
                                        {"!=", Op::unequal},
                                        {"<", Op::less},
                                        {"<=", Op::at_most},
                                        {">", Op::greater},
                                        {">=", Op::at_least}})) {
      const Parsed right = sum();
      const Parsed one = join(*op, left, right);
      all = all ? join(Op::both, *all, one) : one;
      left = right;
    }
    return all.value_or(left);
  }

  // In 0.4 * not smoker + x, R would deny the rest of the sum, where a reader sees one word denied.
  Parsed denial_in_arithmetic() {
    const Parsed denied = prefixed(Op::deny, &Parser::signed_value);
    const auto is_next = [&](std::string_view sign) { return peek().is(sign); };
    if (std::ranges::any_of(std::array{"+", "-", "*", "/", "==", "!=", "<", "<=", ">", ">="}, is_next))
      program_->fail(denied.span, "It is unclear how much this denies. Put it in brackets, as in 0.4 * (not smoker).");
    return denied;
  }

  Parsed signed_value() {
    if (take("!")) return denial_in_arithmetic();

    if (take("-")) return prefixed(Op::negate, &Parser::signed_value);
    if (take("+")) return nested(&Parser::signed_value);
    const Parsed base = operand();
    if (const Span span = peek().span; take("²") || take("³"))
      return join(Op::power, base, {program_->add_number(tokens_[next_ - 1].is("²") ? 2 : 3, span), span});
    return take("^") ? join(Op::power, base, nested(&Parser::signed_value)) : base;
  }

  Parsed operand() {
    const Token& token = peek();
    for (const auto& [opening, closing] : {std::pair{"(", ")"}, {"[", "]"}, {"{", "}"}}) {
      if (!take(opening)) continue;
      const uint32_t node = nested(&Parser::any_of).node;
      return {node, from_to(token.span, close(token, closing))};
    }
    if (token.sort == Token::Sort::end)
      program_->fail(tokens_[std::max<size_t>(next_, 1) - 1].span,
                     next_ == 0 ? "It is empty." : "Something must follow this.");
    if (token.sort == Token::Sort::sign) program_->fail(token.span, "A number or a name must come before this.");
    ++next_;
    if (token.sort == Token::Sort::word && peek().is("(")) return call(token);
    return {leaf(token), token.span};
  }

  uint32_t leaf(const Token& token) {
    if (token.sort == Token::Sort::text) return program_->add_text(token.text, token.span);
    if (token.sort == Token::Sort::number) {
      if (!std::isfinite(plain_number(token.text)))
        program_->fail(token.span, "This number is too large or too small.");
      return program_->add_number(plain_number(token.text), token.span);
    }
    if (token.text.empty()) program_->fail(token.span, "A name must stand between the backticks.");
    const auto constant = token.sort == Token::Sort::word ? constant_named(token.text) : std::nullopt;
    return constant ? program_->add_number(*constant, token.span) : program_->add_name(token.text, token.span);
  }

  Parsed call(const Token& name) {
    const auto function = std::ranges::find(kFunctions, fold(name.text), &Function::name);
    if (function == kFunctions.end()) {
      const Strings known = collect(kFunctions, [](const Function& one) { return std::string(one.name); });
      program_->fail(name.span, "There is no function ", in_quotes(name.text), ". The nearest are ",
                     quoted_list(nearest_names(name.text, known)),
                     ". To multiply, put * before the bracket; if the bracket is part of a column's name, put the name "
                     "in backticks.");
    }
    const Token& opening = tokens_[next_++];
    Rows parts{nested(&Parser::any_of).node};
    while (take(",")) parts.push_back(nested(&Parser::any_of).node);
    const Span span = from_to(name.span, close(opening, ")"));
    if (parts.size() < function->fewest || parts.size() > function->most ||
        (function->op == Op::bands && parts.size() % 2 == 1)) {
      program_->fail(name.span, function->name, " takes ", function->takes, ", and was given ",
                     counted(parts.size(), "value"), ".",
                     parts.size() > function->most ? " Write decimals with a point." : "");
    }
    if (function->op != Op::ln || parts.size() == 1) return {program_->add_operation(function->op, parts, span), span};
    const auto logarithm = [&](uint32_t part) { return Parsed{program_->add_operation(Op::ln, {part}, span), span}; };
    const Parsed of_value = logarithm(parts[0]);
    return join(Op::divide, of_value, logarithm(parts[1]));
  }

  Span close(const Token& opening, std::string_view closing) {
    const Token& token = peek();
    if (take(closing)) return token.span;
    if (token.sort == Token::Sort::end || token.is(")") || token.is("]") || token.is("}"))
      program_->fail(opening.span, "This bracket is never closed.");
    refuse_next();
  }

  // A value has ended, and what follows cannot go on from it.
  [[noreturn]] void refuse_next() const {
    const Token& token = peek();
    if (token.is("="))
      program_->fail(token.span, "To test for equality, write ==. To name the result, leave out the name and its =.");
    if (token.is(","))
      program_->fail(token.span, "A comma belongs only between a function's values. Write decimals with a point.");
    if (token.is(")") || token.is("]") || token.is("}")) program_->fail(token.span, "This bracket closes nothing.");
    program_->fail(
        token.span,
        "A sign such as * or + must come before this. If it is part of a column's name, put the name in backticks.");
  }

  Program* program_;
  std::vector<Token> tokens_;
  size_t next_ = 0;
  int depth_ = 0;
};

}  // namespace

uint32_t parse_expression(Program& program, const std::string& key, const std::string& text) {
  // The environment that R may print after a function is not made of our words.
  const size_t end = std::min({text.rfind("<bytecode:"), text.rfind("<environment:"), text.size()});
  return Parser(program, {program.add_source(key, text), 0, end}).whole_expression();
}

}  // namespace wardcheck
