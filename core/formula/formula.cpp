#include "formula/formula.h"

#include "formula/parser.h"
#include "table/number.h"

namespace wardcheck {
namespace {

struct Printed {
  double value = kMissing;
  double last_digit = kMissing;
};

// Such as 0.26, 26% or 2.6e-1, whose last digits are all worth 0.01.
Printed read_printed(std::string_view typed) {
  std::string text = fold(typed);
  const double scale = text.ends_with('%') ? 0.01 : 1;
  if (scale != 1) text = trim(std::string_view(text).substr(0, text.size() - 1));
  const size_t mantissa = std::min(text.find('e'), text.size());
  const size_t decimals = text.contains('.') ? mantissa - text.find('.') - 1 : 0;
  const double exponent = mantissa == text.size() ? 0 : plain_number(text.substr(mantissa + 1));
  return {scale * plain_number(text), scale * std::pow(10, exponent - static_cast<double>(decimals))};
}

// An input that the example does not give is missing.
Table table_of(const WorkedExample& example, const Strings& names) {
  const Fills given{example.inputs};
  std::vector<Column> columns;
  for (const auto& name : names)
    columns.emplace_back(name, columns.size()).append({given.of(name) == nullptr ? "" : trim(*given.of(name))});
  return {"the example", std::move(columns), {}, {}, {.decimal_mark = "point"}};
}

// A value under a wrong name would be passed over, and a fill value would take its place unseen.
std::string misnamed_input(const WorkedExample& example, const Strings& names) {
  const Fills given{example.inputs};
  const auto absent = std::ranges::find_if(names, [&](const std::string& name) { return given.of(name) == nullptr; });
  for (const auto& [name, value] : absent == names.end() ? Named<std::string>{} : example.inputs) {
    if (!includes(collect(names, fold), fold(name)))
      return concat("It gives ", in_quotes(name), ", which is no input of the formula, and does not give ",
                    in_quotes(*absent), ".");
  }
  return "";
}

}  // namespace

Formula::Formula(FormulaText text) : text_(std::move(text)), evaluator_(program_, parse_all()) {
  if (flaws_.empty() && evaluator_.inputs().empty())
    flaws_.push_back({{"predict"}, "It uses no column, so every patient would get the same prediction."});
  if (flaws_.empty()) check_fills();
}

uint32_t Formula::parse_all() {
  const auto parse = [&](const std::string& key, const std::string& text) {
    try {
      const uint32_t node = parse_expression(program_, key, text);
      if (key == "predict") program_.require(node, ValueType::number, program_.nodes()[node].span);
      return node;
    } catch (const FormulaError& error) {
      flaws_.push_back(error.flaw);
      return program_.add_number(kMissing, {});
    }
  };
  for (const auto& [name, text] : text_.define) program_.define(name, parse("define." + name, text));
  return parse("predict", text_.predict);
}

void Formula::check_fills() {
  for (const auto& [name, fill] : text_.missing) {
    const auto is_named = [&](const Input& input) { return fold(input.name) == fold(name); };
    const auto takes_number = [&](const Input& input) { return is_named(input) && input.type == ValueType::number; };
    if (std::ranges::none_of(evaluator_.inputs(), is_named)) {
      flaws_.push_back({{"missing." + name},
                        concat("The formula has no such input. Its inputs are ", quoted_list(input_names()), ".")});
    } else if (std::ranges::any_of(evaluator_.inputs(), takes_number) && !std::isfinite(number_or_flag(fill))) {
      flaws_.push_back({{"missing." + name}, concat("It must be a number, not ", in_quotes(fill), ".")});
    }
  }
}

Strings Formula::input_names() const {
  Strings names;
  for (const Input& input : evaluator_.inputs()) {
    if (!includes(names, input.name)) names.push_back(input.name);
  }
  return names;
}

Strings Formula::unused_definitions() const {
  Strings names;
  for (const auto& [name, definition] : program_.definitions()) {
    if (!definition.is_used) names.push_back(name);
  }
  return names;
}

ExampleResult Formula::work_out(const WorkedExample& example) const {
  ExampleResult result;
  const Table table = table_of(example, input_names());
  const Variant row = whole_table(table);
  const Fills fills{text_.missing};
  try {
    Binding binding(evaluator_, table, fills, {"The formula"});
    Notices unused;
    binding.check_numbers(*row.rows, unused);
    result.value = binding.evaluate(row).front();
    for (const auto& [name, definition] : program_.definitions()) {
      const Evaluator step(program_, definition.node);
      const auto is_given = [&](const Input& input) { return table.find(input.name) != nullptr; };
      if (program_.nodes()[definition.node].type == ValueType::number && std::ranges::all_of(step.inputs(), is_given))
        result.steps.add(name, Binding(step, table, fills, {}).evaluate(row).front());
    }
    if (!std::isfinite(result.value))
      result.problem = concat("The formula gives no prediction: ", binding.explain(row, 0).words, ".");
  } catch (const Refusal& refusal) {
    result.problem = refusal.problems.front().message;
  }
  if (const std::string stray = misnamed_input(example, input_names()); !stray.empty()) result.problem = stray;
  if (example.prediction.empty()) return result;
  const Printed printed = read_printed(example.prediction);
  // A miss of one whole digit is no rounding: it is a point too many, or the next row of a table of risks.
  result.agrees = std::abs(result.value - printed.value) < printed.last_digit * (1 - 1e-9);
  if (std::isnan(printed.value))
    result.problem =
        concat("Its prediction must be a number, such as 0.26 or 26%, not ", in_quotes(example.prediction), ".");
  if (result.agrees == false && result.problem.empty()) {
    result.problem = concat("The formula gives ", rounded(result.value), ", but the example says ", example.prediction,
                            std::abs((100 * result.value) - printed.value) < printed.last_digit
                                ? ". If that is a percentage, add its % sign."
                                : ". Check each coefficient, sign and unit against the paper.");
  }
  return result;
}

void Formula::require_sound(const Owner& owner) const {
  const Blame blame{Cause::invalid_document, owner.setting, owner.name};
  Problems problems;
  for (const Flaw& flaw : flaws_) problems.add(blame, owner.name, ", ", flaw.in_full());
  problems.raise_if_any();
  for (size_t i = 0; i < text_.examples.size(); ++i) {
    if (const std::string problem = work_out(text_.examples[i]).problem; !problem.empty())
      problems.add(blame, owner.name, ", example ", i + 1, ": ", problem);
  }
  problems.raise_if_any();
}

}  // namespace wardcheck
