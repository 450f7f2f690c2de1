#include "models/onnx/inputs.h"

#include <cmath>

namespace wardcheck {
namespace {

// 0 if the model does not say.
size_t width_of(const TensorFacts& input, bool lone) {
  if (!input.shape) return lone ? 0 : 1;
  if (input.shape->size() == 1) return 1;
  return std::isnan(input.shape->back()) ? 0 : static_cast<size_t>(input.shape->back());
}

// As skl2onnx rewrites a name: "HbA1c (%)" becomes "HbA1c____", and "30d visits" becomes "_30d_visits".
std::string exported_name(std::string_view name, bool keep_accents) {
  std::string plain = !name.empty() && is_digit(name.front()) ? "_" : "";
  for (const char c : name) {
    if (is_letter(c) || is_digit(c) || (keep_accents && !is_ascii(c))) {
      plain += c;
    } else if (!continues_character(c)) {
      plain += '_';
    }
  }
  return fold(plain);
}

const Column* column_for_input(const Table& table, const Model& model, const std::string& input) {
  if (const Column* exact = table.find(input)) return exact;
  const Column* found = nullptr;
  for (const Column& column : table.columns()) {
    if (exported_name(column.name(), false) != exported_name(input, false) &&
        exported_name(column.name(), true) != fold(input))
      continue;
    if (found != nullptr) {
      refuse({Cause::ambiguous, model.setting + "features", table.name()}, model.name, "'s input ", in_quotes(input),
             " could be column ", in_quotes(found->name()), " or ", in_quotes(column.name()),
             ". List the input columns (--features) in the order of the model's inputs.");
    }
    found = &column;
  }
  return found;
}

Strings unused_columns(const Table& table, const Strings& taken) {
  Strings names;
  for (const Column& column : table.columns()) {
    const bool is_taken = std::ranges::any_of(taken, [&](const auto& name) { return table.find(name) == &column; });
    if (!is_taken && !column.unnamed()) names.push_back(column.name());
  }
  return names;
}

Strings columns_in_file_order(const Model& model, const Table& table, const Strings& roles, const Strings& spare,
                              size_t width, Notices& notices) {
  Strings taken = roles;
  append(taken, spare);
  Strings names = unused_columns(table, taken);
  if (width != 0 && names.size() != width) names = unused_columns(table, roles);
  if (width != 0 && names.size() != width) {
    refuse({Cause::unfit_model, model.setting + "features", table.name()}, model.name, " takes ",
           counted(width, "input"), ", but ", table.name(), " has ", counted(names.size(), "column"),
           " besides the ID and outcome: ", quoted_list(names),
           ". List the input columns (--features) in the model's order, or give its contract (--contract).");
  }
  notify(
      notices, OnnxNotice::feature_order_assumed, model.name,
      " does not name its inputs, so they are taken in the file's order: ", quoted_list(names),
      ". If it was trained on another order, every result is wrong: list the input columns (--features) to confirm.");
  return names;
}

Strings columns_by_input_name(const Model& model, const std::vector<TensorFacts>& inputs, const Table& table) {
  Strings names;
  for (const TensorFacts& input : inputs) {
    const Column* const column = width_of(input, false) <= 1 ? column_for_input(table, model, input.name) : nullptr;
    if (column == nullptr) break;
    names.push_back(column->name());
  }
  return names;
}

[[noreturn]] void refuse_unmatched_input(const Model& model, const Table& table, const TensorFacts& input) {
  refuse({Cause::unfit_model, model.setting + "features", table.name()}, model.name, " needs an input ",
         in_quotes(input.name), ", and ", table.name(), " has no such column. The nearest names are ",
         quoted_list(nearest_names(input.name, unused_columns(table, {}))),
         ". Rename one, or list the input columns (--features) in the order of the model's inputs.");
}

// Whether the list keeps some of this model's own inputs and puts other columns in place of the rest. Any other list
// may be meant for another of the study's models.
bool replaces_some(const Table& table, const Strings& listed, const Strings& by_name) {
  if (listed.size() != by_name.size()) return false;
  size_t kept = 0;
  size_t replaced = 0;
  for (size_t i = 0; i < listed.size(); ++i) {
    const Column* const column = table.find(listed[i]);
    if (column == nullptr) return false;
    kept += column->name() == by_name[i] ? 1 : 0;
    replaced += std::ranges::count(by_name, column->name()) == 0 ? 1 : 0;
  }
  return kept > 0 && replaced > 0;
}

Strings choose_columns(const Model& model, const std::vector<TensorFacts>& inputs, const Cohorts& cohorts, size_t width,
                       Notices& notices) {
  const Table& table = *cohorts.rows.front().table;
  const bool from_flag = !model.options.features.empty();
  const Strings& listed = from_flag ? model.options.features : model.contract.feature_order;
  Strings by_name;
  // A lone input that takes many columns is often called "X", and must not be matched to a column called "x".
  if (inputs.size() > 1 || (width == 1 && listed.empty())) by_name = columns_by_input_name(model, inputs, table);
  if (by_name.size() == inputs.size() && !(from_flag && replaces_some(table, listed, by_name))) {
    const auto is_listed = [&](const std::string& name) { return std::ranges::count(listed, fold(name), fold) > 0; };
    if (from_flag && !std::ranges::all_of(by_name, is_listed)) {
      notify(notices, OnnxNotice::features_not_used, model.name, " names its own inputs, so it takes ",
             quoted_list(by_name), " and not the list of input columns (--features).");
    }
    return by_name;
  }
  if (listed.empty() && inputs.size() > 1) refuse_unmatched_input(model, table, inputs[by_name.size()]);
  if (listed.empty()) return columns_in_file_order(model, table, cohorts.roles, cohorts.spare, width, notices);
  if (width != 0 && listed.size() != width) {
    refuse({Cause::invalid_setting, model.setting + "features"}, model.name, " takes ", counted(width, "input"),
           ", but ", from_flag ? "the list of input columns (--features)" : model.contract.file, " has ", listed.size(),
           from_flag && listed.size() == 1 && listed.front().contains(',')
               ? ". Separate the names with spaces, not commas."
               : ". Make them agree.");
  }
  Strings names;
  Problems problems;
  for (const auto& name : listed)
    problems.attempt([&] { names.push_back(table.column(name, model.setting + "features").name()); });
  problems.raise_if_any();
  for (size_t i = 0; width == inputs.size() && inputs.size() > 1 && i < inputs.size(); ++i) {
    const Column* const namesake = table.find(inputs[i].name);
    if (namesake == nullptr || namesake->name() == names[i] || std::ranges::count(names, namesake->name()) == 0)
      continue;
    refuse({Cause::invalid_setting, model.setting + "features"}, model.name, "'s input ", in_quotes(inputs[i].name),
           " would get column ", in_quotes(names[i]),
           ". List the input columns (--features) in the order of the model's inputs.");
  }
  return names;
}

// A lone input of shape [3] is one row of three columns, or a batch of three rows of one. The list of columns settles
// which, or else an output with no room for three rows does.
bool takes_one_row(const Model& model, const ModelFacts& facts) {
  const auto& shape = facts.inputs.front().shape;
  if (facts.inputs.size() > 1 || !shape || shape->size() != 1 || !(shape->front() > 1)) return false;
  const Strings& listed = model.options.features.empty() ? model.contract.feature_order : model.options.features;
  if (!listed.empty()) return listed.size() > 1;
  return std::ranges::any_of(facts.outputs, [&](const TensorFacts& output) {
    return output.shape && (output.shape->empty() || std::abs(output.shape->front() - shape->front()) > 0);
  });
}

}  // namespace

std::vector<Feed> match_inputs(const Model& model, const ModelFacts& facts, const Cohorts& cohorts, Notices& notices) {
  const Table& table = *cohorts.rows.front().table;
  const auto& inputs = facts.inputs;
  const std::string& wanted = model.options.input_name;
  if (!wanted.empty() && std::ranges::count(inputs, wanted, &TensorFacts::name) == 0) {
    refuse({Cause::invalid_setting, model.setting + "input_name"}, model.name, " has no input named ",
           in_quotes(wanted), " (--input-name). Its first is ", in_quotes(inputs.front().name),
           "; a lone input needs no name.");
  }
  const bool lone = inputs.size() == 1;
  const auto own_width = [&](const TensorFacts& input) {
    return std::max<size_t>(width_of(input, lone), lone ? 0 : 1);
  };
  size_t width = 0;
  for (const TensorFacts& input : inputs) width += own_width(input);
  if (takes_one_row(model, facts)) width = whole(inputs.front().shape.value_or(Doubles{1}).front());
  const Strings columns = choose_columns(model, inputs, cohorts, width, notices);
  if (columns.empty())
    refuse({Cause::missing_column, model.setting + "features", table.name()}, table.name(),
           " has no column to give to ", model.name, ".");
  for (const auto& name : columns) {
    if (std::ranges::count(columns, name) > 1) {
      refuse({Cause::invalid_setting, model.setting + "features"}, model.name, " would get column ", in_quotes(name),
             " twice. List each input column once.");
    }
  }
  std::vector<Feed> feeds;
  auto next = columns.begin();
  for (const TensorFacts& input : inputs) {
    const auto end = lone ? columns.end() : next + static_cast<std::ptrdiff_t>(own_width(input));
    feeds.push_back({input.name, input.type, Strings(next, end)});
    next = end;
  }
  return feeds;
}

}  // namespace wardcheck
