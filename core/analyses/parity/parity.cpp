#include "analyses/parity/parity.h"

#include "metrics/describe.h"

namespace wardcheck {
namespace {

double tolerance_for(const Doubles& originals, const OutcomeKind& kind) {
  const Moments range = moments(originals);
  const double of_float32 = 1e-4 * (kind.predicts_risks ? 1 : std::max(std::abs(range.min), std::abs(range.max)));
  for (const double unit : {1e-2, 1e-3, 1e-4}) {
    const auto is_rounded = [&](double value) { return !(std::abs((value / unit) - std::round(value / unit)) > 1e-6); };
    if (std::ranges::all_of(originals, is_rounded)) return of_float32 + (unit / 2);
  }
  return of_float32;
}

}  // namespace

std::optional<Parity> check_parity(Study& study, size_t model) {
  const Model& checked = study.models[model];
  if (checked.settings.parity_column.empty()) return std::nullopt;
  const Cohort& cohort = study.current;
  const std::string setting = checked.setting + "parity_column";
  const Column& column = cohort.table->column(checked.settings.parity_column, setting);
  Doubles originals = gather(cohort.table->checked_numbers(column, cohort.rows), cohort.rows);
  for (double& score : originals) score /= study.settings.score_scale;
  const size_t n = moments(originals).n;
  if (n == 0)
    refuse({Cause::bad_cell, setting, cohort.table->name()}, "Column ", in_quotes(column.name()),
           " has no scores to check ", checked.name, " against. Choose another.");

  Parity closest{column.name(), n, tolerance_for(originals, study.kind())};
  for (const Doubles& scores : study.current.scored[model]->scores) {
    Doubles gaps(scores.size());
    std::ranges::transform(scores, originals, gaps.begin(), [](double a, double b) { return std::abs(a - b); });
    const double largest = moments(gaps).max;
    if (largest >= closest.largest_gap) continue;
    closest.largest_gap = largest;
    closest.beyond_tolerance = std::ranges::count_if(gaps, [&](double gap) { return gap > closest.tolerance; });
  }
  if (closest.beyond_tolerance > 0) {
    notify(study.notices, ParityNotice::parity_mismatch, checked.name, " differs from column ",
           in_quotes(column.name()), " for ", closest.beyond_tolerance, " of ", counted(n, "patient"), ", by up to ",
           rounded(closest.largest_gap),
           ". Check the order and units of its inputs, and its export, before using any result.");
  }
  return closest;
}

}  // namespace wardcheck
