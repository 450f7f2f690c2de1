#include "outcomes/one_risk.h"

#include "table/number.h"

namespace wardcheck {
namespace {

void note_oddities(const Appraisal& appraisal, const OneRisk::Advice& advice, Notices& notices) {
  const Estimate* const auroc = appraisal.metrics.find("auroc");
  if (auroc != nullptr && auroc->status == "one_class") {
    notify(notices, OutcomeNotice::one_class, "Every patient of ", appraisal.file, " has the same outcome",
           advice.on_one_class, ", so there is no AUROC. ",
           "Check the outcome column (--target) and any filter, or use a cohort with both outcomes.");
  }
  if (auroc != nullptr && auroc->estimate < 0.5) {
    notify(notices, OutcomeNotice::auroc_below_chance, appraisal.model,
           " has an AUROC below 0.5: it scores patients with the outcome lower. ",
           "Check which class is positive (--class-labels)", advice.on_reversed_scores, ".");
  }
  const Doubles& scores = appraisal.scored.scores.front();
  if (moments(scores).constant())
    notify(notices, OutcomeNotice::constant_scores, appraisal.model, " gives every patient the same score.");
  const auto certain = static_cast<size_t>(std::ranges::count(scores, 0.0) + std::ranges::count(scores, 1.0));
  if (certain > 0 && appraisal.scored.probabilities) {
    notify(notices, OutcomeNotice::risks_clipped, appraisal.model, " gives ", counted(certain, "risk"),
           " of exactly 0 or 1. For the calibration slope, intercept and curve alone, they are moved in by 1e-8.");
  }
  // Chance hardly ever brings O/E this near. Only made-up rows give exactly 1.
  const Estimate* const oe_ratio = appraisal.metrics.find("oe_ratio");
  if (const double gap = oe_ratio == nullptr ? kMissing : std::abs(oe_ratio->estimate - 1); gap > 1e-12 && gap < 5e-6) {
    notify(notices, OutcomeNotice::fitted_here, appraisal.model,
           " has an O/E ratio of 1 to five decimals, as it would if it had been fitted or updated on the patients of ",
           appraisal.file, ". If so, its calibration here shows nothing. Check it on other patients.");
  }
}

}  // namespace

OutputMap OneRisk::match_outputs(const DeclaredOutputs& declared, const Strings& labels, LabelOrder /*order*/,
                                 Notices& notices) const {
  const Strings& names = declared.classes();
  const std::optional<uint32_t> index = declared.positive_index;
  Rows by_name = positions_by_name(names, {labels[0], labels[1]});
  // One shared word settles both classes. A shared number does not, since 1 is the event beside 0 but seldom
  // beside 2.
  if (by_name.size() == 1 && names.size() == 2 && !index && std::isnan(plain_number(class_key(names[by_name[0]])))) {
    const uint32_t positive = find_class(names, labels[1]) ? by_name[0] : 1 - by_name[0];
    by_name = {1 - positive, positive};
  }
  if (by_name.size() == 2 && names.size() == 2 && (!index || !counts_from_zero(names)))
    return {{by_name[1]}, by_name[1] == 0};
  if (!index && names.size() == 2 && !counts_from_zero(names)) {
    notify(notices, OutcomeNotice::positive_output_assumed, declared.model, "'s classes ", quoted_list(names),
           " are not the outcome's, so its second, ", in_quotes(names[1]),
           ", is taken as the event. If that is wrong, set the positive output (--positive-class-index) to 0.");
  }
  return {{index.value_or(1)}};
}

std::optional<AnswerLayout> OneRisk::layout(const OutputMap& outputs, size_t width) const {
  if (width == 1) return AnswerLayout{.positions = {0}, .inverted = outputs.lone_output_is_negative};
  if (width == 2) return AnswerLayout{.positions = outputs.output_of, .sums_to_one = true};
  return std::nullopt;
}

Figures OneRisk::figures(const Appraisal& appraisal, Notices& notices) const {
  note_oddities(appraisal, advice(), notices);
  const Scored& scored = appraisal.scored;
  const Thresholds thresholds(scored);
  Figures figures{.at_threshold = thresholds.at(scored.thresholds.front()),
                  .risk_curves = {risk_curves(scored, thresholds, appraisal.cluster_of, appraisal.level)}};
  figures.risk_curves.front().label = appraisal.output_names.front();
  return figures;
}

// Where risks lie near 0 and 1, the sum of squared errors counts the patients on the wrong side of one half, whatever
// the threshold is.
std::vector<CountTable> OneRisk::count_tables(const Scored& scored) const {
  std::vector<CountTable> tables = Classification::count_tables(scored);
  if (!scored.probabilities) return tables;
  const Doubles& truth = scored.truth.front();
  const Doubles& risks = scored.scores.front();
  const auto blur = [&](uint32_t row) {
    if (scored.follow_up.is_censored(row)) return 0.0;
    return std::abs(std::pow(truth[row] - risks[row], 2) - std::abs(truth[row] - std::round(risks[row])));
  };
  // Those who left early weigh nothing in the sum, so they cannot hide anyone.
  const auto cell_of = [&](uint32_t row) {
    return scored.follow_up.is_censored(row) ? std::pair{-1.0, 0.0} : std::pair{truth[row], std::round(risks[row])};
  };
  tables.push_back({.count = Count::rounded_risk, .cell_of = cell_of, .blur = collect(all_rows(scored.size()), blur)});
  return tables;
}

}  // namespace wardcheck
