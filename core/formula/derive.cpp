#include "formula/derive.h"

#include "formula/binding.h"
#include "formula/parser.h"

namespace wardcheck {
namespace {

class Derivation {
 public:
  Derivation(const Table& table, std::string_view item)
      : name_(name_in(item)),
        program_([&table](const std::string& input) {
          return table.find(input) != nullptr && holds_words(table, *table.find(input));
        }),
        evaluator_(program_, parse(item)) {}

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Evaluator& evaluator() const { return evaluator_; }

 private:
  static std::string name_in(std::string_view item) {
    const size_t equals = item.find('=');
    std::string_view name = trim(item.substr(0, equals));
    const bool is_test = equals == std::string_view::npos || item.substr(equals).starts_with("==") ||
                         name.find_last_of("<>!") + 1 == name.size();
    if (is_test)
      refuse({Cause::invalid_setting, kDeriveSetting},
             "A derived column (--derive) needs a name, then = and an expression, as in old=age>=65, not ",
             in_quotes(item), ".");
    if (name.size() > 2 && name.starts_with('`') && name.ends_with('`')) name = name.substr(1, name.size() - 2);
    return std::string(name);
  }

  uint32_t parse(std::string_view item) {
    try {
      const uint32_t root = parse_expression(program_, name_, std::string(trim(item.substr(item.find('=') + 1))));
      if (const Node& node = program_.nodes()[root]; node.type == ValueType::open)
        program_.require(root, ValueType::number, node.span);
      return root;
    } catch (const FormulaError& error) {
      refuse({Cause::invalid_setting, kDeriveSetting}, "The derived column (--derive) ", error.flaw.in_full());
    }
  }

  std::string name_;
  Program program_;
  Evaluator evaluator_;
};

// A missing input needs no word, but a value that was lost on the way does. Only the first few gaps are looked into.
void note_lost_values(Binding& binding, const Variant& rows, const Doubles& values, const std::string& name,
                      Notices& notices) {
  constexpr size_t kMostTried = 2'000;
  for (size_t row = 0, tried = 0; row < values.size() && tried < kMostTried; ++row) {
    if (!std::isnan(values[row])) continue;
    ++tried;
    if (const auto loss = binding.explain(rows, row); !loss.is_missing_input) {
      notify(notices, FormulaNotice::derived_without_value, "The derived column ", in_quotes(name),
             " is missing where it cannot be worked out, first at ", rows.describe(row), ": ", loss.words, ".");
      return;
    }
  }
}

}  // namespace

SettingTable DeriveOptions::settings() {
  return {{kDeriveSetting, "--derive <name=expression>", &DeriveOptions::derive, "Derived columns",
           "Each adds a column, such as bmi=weight/height^2, to use as an outcome, score, subgroup, filter or input."}};
}

bool can_derive(const Table& table, const std::string& item) {
  const Derivation derivation(table, item);
  return std::ranges::all_of(derivation.evaluator().inputs(),
                             [&](const Input& input) { return table.find(input.name) != nullptr; });
}

Table with_derived(const Table& table, const std::string& item, Notices& notices) {
  const Derivation derivation(table, item);
  const std::string& name = derivation.name();
  if (table.find(name) != nullptr) {
    refuse({Cause::invalid_setting, kDeriveSetting, table.name()}, table.name(), " has a column ", in_quotes(name),
           " already. Give the derived column (--derive) another name.");
  }
  check_table_size(table.name(), static_cast<double>(table.size()), static_cast<double>(table.columns().size() + 1));
  Binding binding(derivation.evaluator(), table, {}, {"A derived column", std::string(kDeriveSetting)});
  const Variant rows = whole_table(table);
  binding.check_numbers(*rows.rows, notices);
  Notices about_texts;
  binding.check_texts(about_texts);
  // Picking one value out of many is what a derived column is for.
  std::erase_if(about_texts,
                [](const Notice& notice) { return notice.code == name_of(FormulaNotice::values_not_tested); });
  append(notices, about_texts);
  // Adding 0 turns -0 into 0, which would otherwise be a label of its own.
  Doubles values =
      collect(binding.evaluate(rows), [](double value) { return std::isfinite(value) ? value + 0.0 : kMissing; });
  note_lost_values(binding, rows, values, name, notices);
  Column column(name, table.columns().size());
  if (derivation.evaluator().gives_text()) {
    for (const double value : values) column.append({std::isnan(value) ? std::string_view() : binding.text_of(value)});
  } else {
    column.store_numbers(std::move(values));
  }
  Strings sources;
  for (size_t input = 0; input < derivation.evaluator().inputs().size(); ++input) {
    sources.push_back(binding.column(input).name());
    append(sources, binding.column(input).made_from());
  }
  column.set_made_from(std::move(sources));
  return table.with_column(std::move(column));
}

}  // namespace wardcheck
