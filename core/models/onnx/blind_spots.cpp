#include "models/onnx/blind_spots.h"

#include <cmath>

#include "outcomes/classes.h"
#include "table/number.h"

namespace wardcheck {
namespace {

constexpr size_t kCategoriesShown = 8;

std::map<std::string, size_t> count_values(const Model& model, const Feed& feed, const Variant& cohort,
                                           const Column& column) {
  std::map<std::string, size_t> counts;
  for (const uint32_t row : *cohort.rows) {
    if (feed.is_text()) {
      ++counts[std::string(cohort.table->label(column, row))];
      continue;
    }
    const double given = cohort.table->numbers(column).values[row];
    const double sent = std::isnan(given) ? model.fill : given;
    if (!std::isnan(sent)) ++counts[number_text(sent)];
  }
  return counts;
}

void note_categories_of(const Model& model, const Feed& feed, const ColumnFate& fate, const Variant& cohort,
                        const Column& column, Notices& notices) {
  Strings respelt;
  Strings unknown;
  size_t patients = 0;
  for (const auto& [label, count] : count_values(model, feed, cohort, column)) {
    const std::string_view sent = feed.is_text() ? as_model_spells(fate.categories, label) : label;
    if (sent != label) respelt.push_back(concat(in_quotes(label), " as ", in_quotes(sent)));
    if (includes(fate.categories, sent) || (label.empty() && !fate.encodes_missing)) continue;
    patients += count;
    if (unknown.size() < kCategoriesShown)
      unknown.push_back(concat(label.empty() ? "a blank" : in_quotes(label), " (", count, ")"));
  }
  const std::string where = concat("column ", in_quotes(column.name()), " of ", cohort.table->name());
  if (!respelt.empty()) {
    respelt.resize(std::min(respelt.size(), kCategoriesShown));
    notify(notices, TableNotice::category_respelt, "Labels in ", where, " are sent as ", model.name,
           " spells them: ", join(respelt, ", "), ".");
  }
  if (patients == 0) return;
  const std::string complaint =
      concat("For ", patients, " of ", counted(cohort.size(), "patient"), ", ", where, " has a value that ", model.name,
             " does not know: ", join(unknown, ", "), ". It knows ", quoted_list(fate.categories));
  if (feed.is_text() && fate.refuses_others)
    refuse({Cause::bad_cell, model.setting + "features", cohort.table->name()}, complaint,
           ", and cannot score any other. Correct those cells, or leave out those rows (--where).");
  notify(notices, OnnxNotice::category_unknown_to_model, complaint,
         ", and scores any other as if it were none of them.");
}

}  // namespace

void note_unknown_categories(const Model& model, const std::vector<Feed>& feeds, const ModelFacts& facts,
                             const Variant& cohort, Notices& notices) {
  for (size_t input = 0; input < feeds.size(); ++input) {
    for (size_t i = 0; i < feeds[input].columns.size(); ++i) {
      const ColumnFate& fate = facts.inputs[input].fate_of(i);
      if (fate.categories.empty()) continue;
      note_categories_of(model, feeds[input], fate, cohort, cohort.table->column(feeds[input].columns[i], ""), notices);
    }
  }
}

bool refuses_missing(const Model& model, const ModelFacts& facts, const std::string& column) {
  const Feed* const feed = model.feed_of(column);
  if (feed == nullptr) return false;
  if (!feed->is_text()) return !feed->is_float() && std::isnan(model.fill);
  const ColumnFate& fate =
      facts.inputs[feed - model.feeds.data()].fate_of(std::ranges::find(feed->columns, column) - feed->columns.begin());
  return fate.refuses_others && fate.encodes_missing && !includes(fate.categories, "");
}

void note_unhandled_nan(const Model& model, const std::vector<Feed>& feeds, const ModelFacts& facts,
                        const Variant& rows, Notices& notices) {
  if (!std::isnan(model.fill)) return;
  const bool is_clean = rows.name == Variant::kClean;
  Strings columns;
  std::vector<bool> has_nan(rows.size());
  Doubles values(rows.size());
  for (size_t input = 0; input < feeds.size(); ++input) {
    for (size_t i = 0; i < feeds[input].columns.size() && feeds[input].is_float(); ++i) {
      const std::string& name = feeds[input].columns[i];
      if (facts.inputs[input].fate_of(i).missing != MissingFate::unhandled ||
          !(rows.altered.empty() || rows.alters(name)))
        continue;
      const Column& column = rows.table->column(name, "");
      if (!rows.alters(name) && rows.table->numbers(column).observed == column.size()) continue;
      rows.numbers(column, 0, values, false);
      for (size_t row = 0; row < values.size(); ++row) has_nan[row] = has_nan[row] || std::isnan(values[row]);
      if (std::ranges::any_of(values, [](double value) { return std::isnan(value); })) columns.push_back(name);
    }
  }
  const auto patients = static_cast<size_t>(std::ranges::count(has_nan, true));
  if (patients == 0) return;
  const std::string danger = concat(model.name,
                                    " as NaN. Nothing in the model is seen to impute or route NaN, so it may give them "
                                    "a plausible score that means nothing. ",
                                    "Export it with an imputer, or set a fill value (--null-fill).");
  if (is_clean) {
    notify(notices, OnnxNotice::nan_unhandled, "For ", patients, " of ", counted(rows.size(), "patient"), " in ",
           rows.table->name(), ", a missing value in ", quoted_list(columns), " is sent to ", danger);
    return;
  }
  notify_of_stress(notices, OnnxNotice::nan_unhandled, "A blackout of ", counted(patients, "patient"),
                   " sends their missing inputs to ", danger);
}

}  // namespace wardcheck
