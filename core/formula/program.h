// Expressions, parsed into one list of nodes in which each comes after its parts. A name that has been defined is that
// definition's node, so it is worked out once however often it is used.
//
// Every value is a double. A missing one is kMissing, and a text is its position in `texts`.
#pragma once

#include "base/names.h"
#include "base/types.h"

namespace wardcheck {

enum class Op : uint8_t {
  constant,
  input,
  negate,
  add,
  subtract,
  multiply,
  divide,
  power,
  equal,
  unequal,
  less,
  at_most,
  greater,
  at_least,
  both,
  either,
  deny,
  choose,
  is_missing,
  least,
  most,
  abs,
  sqrt,
  exp,
  ln,
  log10,
  log2,
  logistic,
  logit,
  round,
  bands,
  spline,
};

// An input is `open` until some use shows what it is. One that stays so is only asked whether it is missing.
enum class ValueType : uint8_t { open, number, text };

// A stretch of one of the expressions, in bytes.
struct Span {
  size_t source = 0;
  size_t begin = 0;
  size_t end = 0;
};

struct Node {
  Op op = Op::constant;
  ValueType type = ValueType::number;
  Rows parts;
  Span span;
  double value = kMissing;  // of a constant
  // The rest is of an input.
  std::string name;
  Strings tested;         // the texts that it is compared with
  bool is_exact = false;  // it is tested for equality or truth, so the least noise would change the answer
};

// Where a user would look, counted in characters.
struct TextPlace {
  std::string key;
  size_t from = 0;
  size_t to = 0;
  WARDCHECK_FIELDS(TextPlace, key, from, to)
};

struct Flaw {
  TextPlace place;
  std::string message;
  std::string excerpt;  // the text from that place on
  WARDCHECK_FIELDS(Flaw, place, message)

  // With the key and the place, for a reader who cannot see the place marked.
  [[nodiscard]] std::string in_full() const;
};

struct FormulaError : std::runtime_error {
  explicit FormulaError(Flaw found) : std::runtime_error(found.message), flaw(std::move(found)) {}
  Flaw flaw;
};

struct Definition {
  uint32_t node = 0;
  bool is_used = false;
};

// Each function that adds to it throws FormulaError if the result would make no sense.
class Program {
 public:
  // Says which names are columns of words. Without it, only a comparison with a text makes an input one.
  using HoldsWords = std::function<bool(const std::string& name)>;
  explicit Program(HoldsWords holds_words = {}) : holds_words_(std::move(holds_words)) {}

  // Starts another expression, which errors will call `key`, and gives its number for a Span.
  size_t add_source(const std::string& key, const std::string& text);
  uint32_t add_number(double value, Span span);
  uint32_t add_text(const std::string& text, Span span);
  uint32_t add_name(const std::string& name, Span span);
  uint32_t add_operation(Op op, Rows parts, Span span);
  void define(const std::string& name, uint32_t node) { definitions_.get_or_add(name) = {node}; }
  // Makes a node that is still open of this type, and refuses one of the other.
  void require(uint32_t node, ValueType type, Span use);

  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
  [[nodiscard]] const Strings& texts() const { return texts_; }
  [[nodiscard]] const Named<Definition>& definitions() const { return definitions_; }
  [[nodiscard]] std::string_view text_of(Span span) const;
  [[nodiscard]] TextPlace place_of(Span span) const;

  [[nodiscard]] Flaw flaw_at(Span span, std::string message) const;
  template <typename... Parts>
  [[noreturn]] void fail(Span span, const Parts&... parts) const {
    throw FormulaError(flaw_at(span, concat(parts...)));
  }

 private:
  uint32_t add(Node node);
  uint32_t add_input(const std::string& name, Span span);
  void settle_types(Node& node);
  void settle_equality(const Node& node);
  ValueType settle_alike(const Rows& nodes, Span use);
  void check_constants(const Node& node) const;
  [[nodiscard]] Span seen_at(uint32_t node, Span use) const;

  HoldsWords holds_words_;
  std::vector<Node> nodes_;
  Strings texts_;
  Named<std::string> sources_;
  Named<Definition> definitions_;
  size_t characters_ = 0;
};

// The parts of `if` or `bands` that can be its value. None for any other node.
Rows branches_of(const Node& node);

}  // namespace wardcheck
