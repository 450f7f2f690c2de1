#include "analyses/parity/parity.h"

#include "metrics/describe.h"
#include "models/columns/columns.h"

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

// A model with several outputs is checked on the one that the column is closest to.
std::optional<Parity> check_parity(const Study& study, size_t model, double score_scale) {
  const Model& checked = study.models[model];
  if (checked.options.parity_column.empty()) return std::nullopt;
  const Cohort& cohort = study.current;
  const std::string setting = checked.setting + "parity_column";
  const Column& column = cohort.table->column(checked.options.parity_column, setting);
  Doubles originals = gather(cohort.table->checked_numbers(column, cohort.rows), cohort.rows);
  for (double& score : originals) score /= score_scale;
  checked.turn_to_risks(originals);
  const size_t n = moments(originals).n;
  if (n == 0)
    refuse({Cause::bad_cell, setting, cohort.table->name()}, "Column ", in_quotes(column.name()),
           " has no scores to check ", checked.name, " against. Choose another.");

  Parity closest{column.name(), n, tolerance_for(originals, study.kind()), HUGE_VAL};
  for (const Doubles& scores : study.current.scored[model]->scores) {
    Doubles gaps(scores.size());
    std::ranges::transform(scores, originals, gaps.begin(), [](double a, double b) { return std::abs(a - b); });
    const double largest = moments(gaps).max;
    if (largest >= closest.largest_gap) continue;
    closest.largest_gap = largest;
    closest.beyond_tolerance = std::ranges::count_if(gaps, [&](double gap) { return gap > closest.tolerance; });
  }
  return closest;
}

class ParityCheck final : public Analysis {
 public:
  ParityCheck(const Study& study, double score_scale, Notices& notices)
      : study_(&study), score_scale_(score_scale), notices_(&notices) {}

  void schedule(Steps& /*steps*/, Resampling& /*resampling*/) override {}

  void conclude(size_t model, Conclusions& conclusions) override {
    const auto parity = check_parity(*study_, model, score_scale_);
    if (!parity) return;
    conclusions.report.add(ParityPart{*parity});
    if (parity->beyond_tolerance == 0) {
      conclusions.find({Question::trust, ParityFinding::parity_match, Tone::good});
      return;
    }
    conclusions.find({Question::trust, ParityFinding::parity_mismatch, Tone::bad});
    mismatches_.add(study_->models[model].name, *parity);
  }

  void conclude(Conclusions& /*conclusions*/) override {
    for (const auto& [name, parity] : mismatches_) {
      notify(*notices_, ParityNotice::parity_mismatch, name, " differs from column ", in_quotes(parity.column), " for ",
             parity.beyond_tolerance, " of ", counted(parity.n, "patient"), ", by up to ", rounded(parity.largest_gap),
             ". Check the order and units of its inputs, and its export, before using any result.");
    }
  }

 private:
  const Study* study_;
  double score_scale_;
  Notices* notices_;
  Named<Parity> mismatches_;
};

}  // namespace

AnalysisKind parity_analysis() {
  return {.start =
              [](const Study& study, const Settings& settings, Notices& notices) {
                return std::make_unique<ParityCheck>(study, settings.get<ColumnOptions>().score_scale, notices);
              },
          .model_part = part_type<Omittable<ParityPart>>,
          .findings = declaration_of(ParityFinding{}),
          .notices = declaration_of(ParityNotice{})};
}

}  // namespace wardcheck
