#include <numeric>

#include "pasteur/bundle.h"

namespace wardcheck {
namespace {

Doubles counting(size_t count) {
  Doubles numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0.0);
  return numbers;
}

SheetColumn cells_of(const Draft& study, const Variant& variant, const std::string& name) {
  const Column& column = variant.table->column(name, "");
  bool discrete = false;
  bool text = !variant.table->is_numeric(column) &&
              !(variant.table->numbers(column).observed == 0 && variant.table->numbers(column).unread.empty());
  for (const Model& model : study.models) {
    const Feed* const feed = model.feed_of(name);
    discrete = discrete || (feed != nullptr && !feed->is_float());
    text = text || (feed != nullptr && feed->is_text());
  }
  SheetColumn cells{column.name(), text ? "text" : "double"};
  for (size_t i = 0; text && i < variant.size(); ++i) cells.texts.emplace_back(variant.text(column, i));
  if (text) return cells;
  std::ignore = variant.table->checked_numbers(column, *variant.rows);
  cells.numbers.resize(variant.size());
  variant.numbers(column, 0, cells.numbers, discrete);
  return cells;
}

Sheet patients_sheet(const Draft& study, const Strings& features, std::string file, const Perturbation* perturbation) {
  const Cohort& cohort = study.current;
  const Variant clean = unaltered(cohort);
  Sheet sheet{std::move(file)};
  sheet.add(std::string(bundle::kId), ids_of(cohort));
  for (const auto& feature : features) {
    SheetColumn& cells = sheet.columns.emplace_back(cells_of(study, clean, feature));
    if (perturbation == nullptr || !perturbation->variant.alters(cells.name)) continue;
    const SheetColumn changed = cells_of(study, perturbation->variant, feature);
    cells.numbers = overlaid(std::move(cells.numbers), *perturbation, changed.numbers);
    cells.texts = overlaid(std::move(cells.texts), *perturbation, changed.texts);
  }
  sheet.keep_rows(file_order(cohort));
  sheet.columns.insert(sheet.columns.begin() + 1, {std::string(bundle::kOrdinal), "uint32", counting(cohort.size())});
  return sheet;
}

Sheet flipper_sheet(const Draft& study, const Strings& features, const FlipperGrid& grid) {
  const Outcome& outcome = study.current.outcome;
  const Rows order = file_order(study.current);
  Doubles written_at(order.size());
  for (size_t i = 0; i < order.size(); ++i) written_at[order[i]] = static_cast<double>(i);
  Sheet sheet{std::string(bundle::kFlipper)};
  const auto add = [&](std::string name, std::string_view type, auto value_of) {
    Doubles values;
    for (const Pair& pair : grid.pairs) {
      for (uint32_t i = pair.begin; i < pair.end; ++i) values.push_back(static_cast<double>(value_of(pair, i)));
    }
    sheet.add(std::move(name), type, std::move(values));
  };
  const auto label = [&](uint32_t output, uint32_t patient) {
    return outcome.kind->decides_by_threshold ? outcome.truth[output][patient] : output;
  };
  add("pair_id", "uint32", [&](const Pair& pair, uint32_t) { return &pair - grid.pairs.data(); });
  add("step", "uint32", [](const Pair& pair, uint32_t i) { return i - pair.begin; });
  sheet.add("t", "double", grid.t);
  add("source_a_row", "uint32", [&](const Pair& pair, uint32_t) { return written_at[pair.a]; });
  add("source_b_row", "uint32", [&](const Pair& pair, uint32_t) { return written_at[pair.b]; });
  add("label_a", "double", [&](const Pair& pair, uint32_t) { return label(pair.output_a, pair.a); });
  add("label_b", "double", [&](const Pair& pair, uint32_t) { return label(pair.output_b, pair.b); });
  if (outcome.kind->has_column_per_label)
    add("pair_label", "uint32", [](const Pair& pair, uint32_t) { return pair.output_a; });
  for (const auto& feature : features) {
    if (std::ranges::count(sheet.columns, feature, &SheetColumn::name) > 0) {
      refuse({Cause::invalid_setting}, "Column ", in_quotes(feature),
             " has a name that a flipper grid uses itself. Rename it, or skip flipper with 0 pairs (--flipper-pairs).");
    }
    sheet.columns.push_back(cells_of(study, grid.variant, feature));
  }
  sheet.add(std::string(bundle::kId), ids_of(grid));
  sheet.add(std::string(bundle::kOrdinal), "uint32", counting(grid.t.size()));
  return sheet;
}

Sheet outcomes_sheet(const Cohort& cohort) {
  Sheet sheet{std::string(bundle::kOutcomes)};
  sheet.add(std::string(bundle::kId), ids_of(cohort));
  const Rows classes = cohort.outcome.kind->strata(cohort.outcome.truth);
  for (size_t i = 0; i < cohort.outcome_cells.size(); ++i) {
    const std::string& name = cohort.outcome_cells[i].column->name();
    if (classes.empty()) {
      sheet.add(name, "double", cohort.outcome.truth[i]);
    } else {
      sheet.add(name, gather(cohort.outcome.labels, classes));
    }
  }
  sheet.keep_rows(file_order(cohort));
  return sheet;
}

}  // namespace

Rows file_order(const Cohort& cohort) {
  Rows order = all_rows(cohort.size());
  std::ranges::sort(order, {}, [&](uint32_t i) { return cohort.rows[i]; });
  return order;
}

Strings ids_of(const Cohort& cohort) {
  Strings ids;
  for (size_t i = 0; i < cohort.size(); ++i) ids.push_back(cohort.id(i));
  return ids;
}

Strings ids_of(const FlipperGrid& grid) {
  const bool from_file = grid.variant.far_rows.empty();
  Strings ids;
  for (const Pair& pair : grid.pairs) {
    for (uint32_t i = pair.begin; i < pair.end; ++i) {
      ids.push_back(from_file ? std::string(grid.variant.id_column->text((*grid.variant.rows)[i]))
                              : concat("pair_", &pair - grid.pairs.data(), "_step_", i - pair.begin));
    }
  }
  return ids;
}

void schedule_bundle(const Draft& study, const StressPlan& plan, const Strings& features, Steps& steps,
                     const Outbox& outbox) {
  const auto write = [&](std::function<Sheet()> make) {
    steps.then("Writing the bundle", 1, [outbox, make = std::move(make)] { outbox(make()); });
  };
  write([&study, features] { return patients_sheet(study, features, std::string(bundle::kClean), nullptr); });
  if (plan.blackout)
    write([&study, features, &one = *plan.blackout] {
      return patients_sheet(study, features, std::string(bundle::kBlackout), &one);
    });
  for (const Perturbation& draw : plan.jitter) {
    write([&study, features, &draw] {
      return patients_sheet(study, features, concat("jitter/", draw.variant.name, ".parquet"), &draw);
    });
  }
  if (plan.flipper) write([&study, features, &grid = *plan.flipper] { return flipper_sheet(study, features, grid); });
  if (!study.current.outcome_cells.empty()) write([&study] { return outcomes_sheet(study.current); });
}

}  // namespace wardcheck
