#include "metrics/terms.h"

namespace wardcheck {

Terms terms_of(const Metric& metric, const Scored& scored, std::span<const double> losses) {
  // An event still counts towards O/E when its risk is 0.
  constexpr double kLeastRisk = 1e-12;
  Terms terms{Doubles(scored.size()), Doubles(scored.size())};
  Tally tally{.n = 1, .threshold = scored.thresholds.front(), .labels = std::vector<LabelTally>(scored.labels())};
  for (size_t row = 0; row < scored.size(); ++row) {
    for (size_t label = 0; label < scored.labels(); ++label) {
      const double event = scored.truth[label][row];
      const double flag = scored.flagged[label][row];
      tally.labels[label] = {{event * flag, (1 - event) * flag, event * (1 - flag), (1 - event) * (1 - flag)}};
    }
    tally.error_sum = scored.scores.front()[row] - scored.truth.front()[row];
    tally.squared_error = tally.error_sum * tally.error_sum;
    tally.score_sum = std::max(scored.scores.front()[row], kLeastRisk);
    tally.loss = losses.empty() ? kMissing : losses[row];
    const double value = metric.value(tally);
    if (std::isnan(value)) continue;
    terms.weights[row] = metric.denominator == nullptr ? 1 : metric.denominator(tally);
    terms.amounts[row] = terms.weights[row] * (metric.averages == Averages::squares ? value * value : value);
  }
  return terms;
}

Terms terms_of(Doubles values) {
  Doubles weights = collect(values, [](double value) { return std::isnan(value) ? 0.0 : 1.0; });
  std::ranges::replace_if(values, [](double value) { return std::isnan(value); }, 0.0);
  return {std::move(values), std::move(weights)};
}

}  // namespace wardcheck
