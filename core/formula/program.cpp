#include "formula/program.h"

#include "base/limits.h"
#include "formula/operations.h"

namespace wardcheck {
namespace {

size_t count_characters(std::string_view text) { return std::ranges::count_if(text, std::not_fn(continues_character)); }

}  // namespace

std::string Flaw::in_full() const {
  if (excerpt.empty()) return concat(place.key, ": ", message);
  return concat(place.key, ", at character ", place.from + 1, " (", excerpt, "): ", message);
}

Rows branches_of(const Node& node) {
  Rows branches;
  for (size_t i = 1; i < node.parts.size(); ++i) {
    if (node.op == Op::choose || (node.op == Op::bands && i % 2 == 1)) branches.push_back(node.parts[i]);
  }
  return branches;
}

std::string_view Program::text_of(Span span) const {
  return std::string_view(sources_[span.source].second).substr(span.begin, span.end - span.begin);
}

TextPlace Program::place_of(Span span) const {
  const size_t from = count_characters(text_of({span.source, 0, span.begin}));
  return {sources_[span.source].first, from, from + count_characters(text_of(span))};
}

Flaw Program::flaw_at(Span span, std::string message) const {
  constexpr size_t kShown = 24;
  const std::string_view rest = std::string_view(sources_[span.source].second).substr(span.begin);
  return {place_of(span), std::move(message), rest.empty() ? "" : in_quotes(rest, kShown)};
}

size_t Program::add_source(const std::string& key, const std::string& text) {
  characters_ += count_characters(text);
  if (characters_ > limits::kFormulaCharacters) {
    throw FormulaError(
        {{key}, concat("The formula has more than ", limits::kFormulaCharacters, " characters, which is the limit.")});
  }
  sources_.add(key, text);
  return sources_.size() - 1;
}

uint32_t Program::add(Node node) {
  nodes_.push_back(std::move(node));
  return nodes_.size() - 1;
}

uint32_t Program::add_number(double value, Span span) { return add({.span = span, .value = value}); }

uint32_t Program::add_text(const std::string& text, Span span) {
  if (text.empty()) fail(span, "An empty cell is missing, and equals nothing. Test for it with missing(…).");
  const size_t position = std::ranges::find(texts_, text) - texts_.begin();
  if (position == texts_.size()) texts_.push_back(text);
  return add({.type = ValueType::text, .span = span, .value = static_cast<double>(position)});
}

uint32_t Program::add_name(const std::string& name, Span span) {
  if (definitions_.find(name) != nullptr) {
    Definition& definition = definitions_.get_or_add(name);
    definition.is_used = true;
    return definition.node;
  }
  return add_input(name, span);
}

uint32_t Program::add_input(const std::string& name, Span span) {
  const ValueType type = holds_words_ && holds_words_(name) ? ValueType::text : ValueType::open;
  return add({.op = Op::input, .type = type, .span = span, .name = name});
}

// A definition's node lies in another expression, where nothing is wrong.
Span Program::seen_at(uint32_t node, Span use) const {
  return nodes_[node].span.source == use.source ? nodes_[node].span : use;
}

void Program::require(uint32_t node, ValueType type, Span use) {
  for (Rows waiting{node}; !waiting.empty();) {
    const uint32_t index = waiting.back();
    waiting.pop_back();
    Node& next = nodes_[index];
    const bool is_na = next.op == Op::constant && std::isnan(next.value);
    if (next.type == type || is_na) continue;
    const std::string what = in_quotes(
        next.op == Op::constant && next.type == ValueType::text ? texts_[whole(next.value)] : text_of(next.span));
    if (next.type == ValueType::text)
      fail(seen_at(index, use), what,
           " is text, where a number is needed. Test text with ==, as in sex == \"Male\". A column's name goes in "
           "backticks.");
    if (next.type == ValueType::number) fail(seen_at(index, use), what, " is a number, where text is needed.");
    next.type = type;
    append(waiting, branches_of(next));
  }
}

// NA fits among values of either type.
ValueType Program::settle_alike(const Rows& nodes, Span use) {
  const auto known = std::ranges::find_if(nodes, [&](uint32_t index) {
    const Node& node = nodes_[index];
    return node.type != ValueType::open && !(node.op == Op::constant && std::isnan(node.value));
  });
  if (known == nodes.end()) return ValueType::open;
  const ValueType type = nodes_[*known].type;
  for (const uint32_t node : nodes) require(node, type, use);
  return type;
}

void Program::settle_equality(const Node& node) {
  if (settle_alike(node.parts, node.span) == ValueType::open) {
    for (const uint32_t part : node.parts) require(part, ValueType::number, node.span);
  }
  for (size_t side = 0; side < 2; ++side) {
    Node& own = nodes_[node.parts[side]];
    const Node& other = nodes_[node.parts[1 - side]];
    own.is_exact = true;
    if (other.op != Op::constant) continue;
    if (std::isnan(other.value)) fail(node.span, "Nothing equals NA. Test for it with missing(…).");
    if (other.type == ValueType::text) own.tested.push_back(texts_[whole(other.value)]);
  }
}

void Program::settle_types(Node& node) {
  if (node.op == Op::equal || node.op == Op::unequal) return settle_equality(node);
  if (node.op == Op::is_missing) {
    // Only a plain input can be read without knowing what it holds.
    const Node& part = nodes_[node.parts.front()];
    if (part.op != Op::input && part.type == ValueType::open) require(node.parts.front(), ValueType::number, node.span);
    return;
  }
  const Rows branches = branches_of(node);
  const bool is_logic = node.op == Op::both || node.op == Op::either || node.op == Op::deny || node.op == Op::choose;
  for (size_t i = 0; i < node.parts.size(); ++i) {
    if (i > 0 && (node.op == Op::choose || (node.op == Op::bands && i % 2 == 1))) continue;
    require(node.parts[i], ValueType::number, node.span);
    if (is_logic) nodes_[node.parts[i]].is_exact = true;
  }
  if (!branches.empty()) node.type = settle_alike(branches, node.span);
}

void Program::check_constants(const Node& node) const {
  if (node.op != Op::bands && node.op != Op::spline) return;
  const bool is_spline = node.op == Op::spline;
  double before = -HUGE_VAL;
  for (size_t i = 2; i < node.parts.size(); i += is_spline ? 1 : 2) {
    const Node& part = nodes_[node.parts[i]];
    const Span span = seen_at(node.parts[i], node.span);
    if (part.op != Op::constant && is_spline) fail(span, "A knot must be a fixed number.");
    if (part.op != Op::constant) continue;
    if (!(part.value > before)) fail(span, "Each ", is_spline ? "knot" : "cut", " must be above the one before it.");
    before = part.value;
  }
  const double term = nodes_[node.parts[1]].value;
  const size_t terms = node.parts.size() - 4;
  if (is_spline && !(term >= 1 && term <= static_cast<double>(terms) && term == std::trunc(term)))
    fail(seen_at(node.parts[1], node.span), "With ", terms + 2, " knots, the term must be a whole number from 1 to ",
         terms, ".");
}

uint32_t Program::add_operation(Op op, Rows parts, Span span) {
  // A definition may be only another name for an input, whose other uses take its fill value.
  if (const Node& first = nodes_[parts.front()]; op == Op::is_missing && first.op == Op::input)
    parts = {add_input(std::string(first.name), first.span)};
  Node node{.op = op, .parts = std::move(parts), .span = span};
  settle_types(node);
  check_constants(node);
  // Working out constants now lets a knot be written as ln(40), and a sign cost nothing.
  const auto is_known = [&](uint32_t part) {
    return nodes_[part].op == Op::constant && !std::isnan(nodes_[part].value);
  };
  if (!std::ranges::all_of(node.parts, is_known)) return add(std::move(node));
  double value = kMissing;
  operate(op, collect(node.parts, [&](uint32_t part) -> const double* { return &nodes_[part].value; }), {&value, 1});
  if (!std::isfinite(value)) fail(span, "This has no finite value.");
  return add({.type = node.type, .span = span, .value = value});
}

}  // namespace wardcheck
