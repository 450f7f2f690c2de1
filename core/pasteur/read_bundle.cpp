#include <map>

#include "pasteur/bundle.h"

namespace wardcheck {
namespace {

constexpr std::string_view kSetting = "bundle.root";
constexpr std::string_view kRemake = " Make the bundle again with this study's task, groups and cutoff.";

Variant variant_of(const Setup& study, const Table& table, std::shared_ptr<const Rows> rows) {
  for (const Model& model : study.models) {
    for (const Feed& feed : model.feeds) {
      for (const auto& name : feed.columns) {
        const Column& column = table.column(name, kSetting);
        if (!feed.is_text()) std::ignore = table.checked_numbers(column, *rows);
      }
    }
  }
  return {.name = file_stem(table.name()),
          .table = &table,
          .id_column = &table.column(bundle::kId, kSetting),
          .rows = std::move(rows)};
}

Perturbation perturbation_of(const Setup& study, const Cohort& clean, const Table& table) {
  if (table.size() != clean.table->size()) {
    refuse({Cause::mismatch, kSetting, table.name()}, table.name(), " has ", counted(table.size(), "row"), ", but ",
           clean.table->name(), " has ", clean.table->size(), ". Rows match by position, so make the bundle again.");
  }
  Perturbation everyone = select_patients(clean, all_rows(clean.size()));
  everyone.variant = variant_of(study, table, everyone.variant.rows);
  for (const uint32_t row : clean.rows) {
    if (everyone.variant.id_column->text(row) == clean.id_column->text(row)) continue;
    refuse({Cause::mismatch, kSetting, table.name()}, table.name(), ", ", table.place(row), " is ID ",
           in_quotes(everyone.variant.id_column->text(row)), ", where ", clean.table->name(), " has ",
           in_quotes(clean.id_column->text(row)), ". Rows match by position, so make the bundle again.");
  }
  return everyone;
}

class FlipperReader {
 public:
  FlipperReader(const Setup& study, const Cohort& cohort, const Table& table)
      : study_(&study), cohort_(&cohort), table_(&table), rows_(all_rows(table.size())) {
    position_of_.assign(cohort.table->size(), OutcomeCells::kAbsent);
    for (uint32_t i = 0; i < cohort.size(); ++i) position_of_[cohort.rows[i]] = i;
  }

  FlipperGrid read() {
    const Column* const pair_label = table_->find("pair_label");
    const bool for_multilabel = pair_label != nullptr && table_->numbers(*pair_label).observed > 0;
    if (for_multilabel != study_->kind().has_column_per_label) refuse_other_task();
    const auto steps = numbers("step");
    const auto t = numbers("t");
    const Column& ids = table_->column("pair_id", kSetting);
    std::map<std::string_view, Rows> by_pair;
    for (const uint32_t row : rows_) by_pair[ids.text(row)].push_back(row);
    std::vector<Rows> paths;
    paths.reserve(by_pair.size());
    for (auto& [id, rows] : by_pair) paths.push_back(std::move(rows));
    std::ranges::sort(paths);

    FlipperGrid grid;
    Rows ordered;
    for (Rows& path : paths) {
      std::ranges::sort(path, {}, [&](uint32_t row) { return steps[row]; });
      const auto out_of_order = [&](uint32_t a, uint32_t b) { return !(steps[a] < steps[b] && t[a] < t[b]); };
      if (path.size() < 2 || std::ranges::adjacent_find(path, out_of_order) != path.end() ||
          !(t[path.front()] >= 0 && t[path.back()] <= 1)) {
        refuse({Cause::bad_cell, kSetting, table_->name()}, table_->name(), ": pair ",
               in_quotes(ids.text(path.front())), " needs two or more steps, with t rising from 0 to 1.", kRemake);
      }
      Pair& pair = grid.pairs.emplace_back(read_pair(path.front()));
      pair.begin = ordered.size();
      append(ordered, path);
      pair.end = ordered.size();
    }
    grid.t = gather(t, ordered);
    grid.variant = variant_of(*study_, *table_, std::make_shared<Rows>(std::move(ordered)));
    return grid;
  }

 private:
  [[nodiscard]] std::span<const double> numbers(std::string_view name) const {
    return table_->checked_numbers(table_->column(name, kSetting), rows_);
  }

  [[noreturn]] void refuse_other_task() const {
    refuse({Cause::mismatch, kSetting, table_->name()}, table_->name(), " was made for another task than ",
           study_->kind().name, ", or for other groups or outcomes.", kRemake);
  }

  [[nodiscard]] uint32_t index_below(size_t count, std::string_view column, uint32_t row) const {
    const double value = numbers(column)[row];
    if (!(value >= 0 && value < static_cast<double>(count) && value == std::trunc(value))) refuse_other_task();
    return static_cast<uint32_t>(value);
  }

  [[nodiscard]] Pair read_pair(uint32_t row) const {
    const Outcome& outcome = cohort_->outcome;
    Pair pair{position_of_[index_below(position_of_.size(), "source_a_row", row)],
              position_of_[index_below(position_of_.size(), "source_b_row", row)]};
    if (pair.a == OutcomeCells::kAbsent || pair.b == OutcomeCells::kAbsent) {
      refuse({Cause::mismatch, kSetting, table_->name()}, table_->name(), ", ", table_->place(row),
             " walks from or to a patient whom this study leaves out.", kRemake);
    }
    if (outcome.kind->has_column_per_label)
      pair.output_a = pair.output_b = index_below(outcome.truth.size(), "pair_label", row);
    if (!outcome.kind->decides_by_threshold) {
      pair.output_a = index_below(outcome.truth.size(), "label_a", row);
      pair.output_b = index_below(outcome.truth.size(), "label_b", row);
    }
    const double a = outcome.truth[pair.output_a][pair.a];
    const double b = outcome.truth[pair.output_b][pair.b];
    const auto is_label = [&](double truth, std::string_view column) {
      return std::abs(numbers(column)[row] - truth) <= 1e-6 * std::abs(truth);
    };
    const bool fits = !outcome.kind->decides_by_threshold ? a == 1 && b == 1 && pair.output_a != pair.output_b
                                                          : is_label(a, "label_a") && is_label(b, "label_b") && a != b;
    if (!fits) refuse_other_task();
    if (!outcome.kind->predicts_risks) check_straddles(row, a, b);
    return pair;
  }

  void check_straddles(uint32_t row, double a, double b) const {
    for (const Model& model : study_->models) {
      const double cutoff = model.thresholds.front();
      if ((a >= cutoff) != (b >= cutoff)) continue;
      if (std::isnan(cutoff))
        refuse({Cause::invalid_setting, "evaluation.threshold"},
               "A regression flipper grid needs the cutoff that it was made with (--flip-threshold).");
      refuse({Cause::mismatch, "evaluation.threshold", table_->name()}, table_->name(), ", ", table_->place(row),
             " pairs the targets ", rounded(a), " and ", rounded(b), ", which do not straddle the cutoff ", cutoff,
             ". Use the cutoff that the bundle was made with (--flip-threshold), or make it again.");
    }
  }

  const Setup* study_;
  const Cohort* cohort_;
  const Table* table_;
  Rows rows_;
  Rows position_of_;
};

}  // namespace

StressPlan read_bundle(const Setup& study, const Cohort& cohort, const BundleTables& tables) {
  StressPlan plan;
  if (tables.blackout != nullptr) plan.blackout = perturbation_of(study, cohort, *tables.blackout);
  for (const Table* draw : tables.jitter) plan.jitter.push_back(perturbation_of(study, cohort, *draw));
  if (tables.flipper != nullptr) plan.flipper = FlipperReader(study, cohort, *tables.flipper).read();
  return plan;
}

}  // namespace wardcheck
