#include "models/score_columns.h"

#include "metrics/describe.h"

namespace wardcheck {

bool settle_as_risks(Doubles& scores) {
  if (all_within(scores, 0, 1)) return true;
  if (!std::ranges::all_of(scores, [](double score) { return clamp_probability(score); })) return false;
  std::ranges::for_each(scores, clamp_probability);
  return true;
}

void note_ranking_score(const Model& model, std::string_view way_out, Notices& notices) {
  notify(notices, ScoreNotice::ranking_score, model.name,
         " has scores outside 0 to 1, so it is taken to rank patients, not to give risks. ",
         "Calibration and net benefit need risks. ", way_out);
}

Columns read_score_columns(const Model& model, const Strings& names, const Variant& variant, double scale,
                           Notices& notices) {
  const Table& table = *variant.table;
  const OutcomeKind& kind = *model.kind;
  Columns read;
  for (const auto& name : names) {
    const Column& column = table.column(name, "input.prediction_column");
    Doubles& scores = read.emplace_back(gather(table.checked_numbers(column, *variant.rows), *variant.rows));
    if (scale != 1 && table.numbers(column).percent) {
      refuse({Cause::invalid_setting, "input.score_scale", table.name(), {{"input.score_scale", ""}}}, table.name(),
             ", column ", in_quotes(name),
             " has % signs, so 12% is read as 0.12 already. Leave out the division (--score-scale).");
    }
    if (scale > 1 && all_within(scores, 0, 1)) {
      notify(notices, ScoreNotice::scores_already_fractions, "Column ", in_quotes(name), " is divided by ", scale,
             " (--score-scale), though all its scores are from 0 to 1. A spreadsheet shows 0.12 as 12%: check that "
             "they need it.");
    }
    if (scale != 1) std::ranges::transform(scores, scores.begin(), [scale](double score) { return score / scale; });
    if (const auto absent = std::ranges::find_if(scores, [](double score) { return std::isnan(score); });
        absent != scores.end()) {
      refuse({Cause::incomplete_rows, "", table.name()}, variant.describe(absent - scores.begin()),
             " has a missing prediction in column ", in_quotes(name), ". Fill it in.");
    }
    if (!kind.predicts_risks || settle_as_risks(scores)) continue;
    if (names.size() == 1) {
      note_ranking_score(model, "If it is a percentage, divide the scores by 100 (--score-scale).", notices);
    } else {
      const auto outside = std::ranges::find_if_not(scores, [](double score) { return clamp_probability(score); });
      refuse({Cause::bad_scores, "input.score_scale", table.name()}, variant.describe(outside - scores.begin()),
             " has ", rounded(*outside), " in column ", in_quotes(name),
             ", which is no probability. If these are percentages, divide the scores by 100 (--score-scale).");
    }
  }
  const auto layout = kind.layout(model.outputs, read.size());
  const bool exclusive = !kind.decides_by_threshold || (layout && layout->sums_to_one);
  for (size_t row = 0; exclusive && row < variant.size(); ++row) {
    double sum = 0;
    for (const Doubles& scores : read) sum += scores[row];
    if (std::abs(sum - 1) > 1e-2 + 1e-9) {
      refuse({Cause::bad_scores, "input.prediction_columns", table.name()}, variant.describe(row),
             " has class probabilities that sum to ", rounded(sum),
             ", not 1. Check that there is a column for every class, and that they are given as one model's "
             "(--prediction-columns).");
    }
  }
  return collect(model.layout(read.size()).positions, [&](uint32_t position) { return std::move(read[position]); });
}

bool are_probabilities(const Columns& scores) { return all_within(scores.front(), 0, 1); }

}  // namespace wardcheck
