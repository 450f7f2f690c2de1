#include "metrics/pulls.h"

#include "metrics/describe.h"

namespace wardcheck {
namespace {

// A row counts in the precision of every event that scores no higher: for it if the row is an event, else against.
Doubles precision_pulls(const Doubles& truth, const Doubles& scores, double average) {
  const Rows order = ascending_order(scores);
  const auto events = static_cast<double>(std::ranges::count(truth, 1.0));
  Doubles pulls(truth.size());
  double found = events;
  double if_event = 0;
  double if_not = 0;
  for (size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    double tied = 0;
    for (; end < order.size() && scores[order[end]] == scores[order[begin]]; ++end) tied += truth[order[end]];
    const auto flagged = static_cast<double>(order.size() - begin);
    const double precision = found / flagged;
    if_event += tied * (1 - precision) / flagged;
    if_not -= tied * precision / flagged;
    for (const uint32_t row : std::span(order).subspan(begin, end - begin))
      pulls[row] = (truth[row] == 1 ? precision - average + if_event : if_not) / events;
    found -= tied;
  }
  return pulls;
}

Doubles micro_auroc_pulls(const Scored& scored, double auroc) {
  const Doubles truth = flattened(scored.truth);
  const Doubles placements = Ranks(truth, flattened(scored.scores)).placements();
  const auto events = static_cast<double>(std::ranges::count(truth, 1.0));
  const double others = static_cast<double>(truth.size()) - events;
  Doubles pulls(scored.size());
  for (size_t cell = 0; cell < truth.size(); ++cell)
    pulls[cell % pulls.size()] += (placements[cell] - auroc) / (truth[cell] == 1 ? events : others);
  return pulls;
}

// For a function of sums, which can be nudged by a sliver of one row.
Doubles pulls_on_sums(const Metric& metric, const Scored& scored, const Tally& tally) {
  constexpr double kSliver = 1e-4;
  const double value = metric.value(tally);
  const double truth_mean = moments(scored.truth.front()).mean;
  const double score_mean = moments(scored.scores.front()).mean;
  Tally nudged = tally;
  nudged.n += kSliver;
  Doubles pulls = collect(all_rows(scored.size()), [&](uint32_t row) {
    for (size_t label = 0; label < tally.labels.size(); ++label) {
      Confusion& counts = nudged.labels[label] = tally.labels[label];
      const bool is_flagged = scored.flagged[label][row] == 1;
      double& if_event = is_flagged ? counts.tp : counts.fn;
      double& if_not = is_flagged ? counts.fp : counts.tn;
      (scored.truth[label][row] == 1 ? if_event : if_not) += kSliver;
    }
    const double error = scored.scores.front()[row] - scored.truth.front()[row];
    const double y = scored.truth.front()[row] - truth_mean;
    const double p = scored.scores.front()[row] - score_mean;
    nudged.squared_error = tally.squared_error + (kSliver * error * error);
    nudged.truth_squares = tally.truth_squares + (kSliver * y * y);
    nudged.score_squares = tally.score_squares + (kSliver * p * p);
    nudged.products = tally.products + (kSliver * y * p);
    return (metric.value(nudged) - value) / kSliver;
  });
  // A sliver is not infinitely thin, so the pulls sum only nearly to 0.
  return collect(pulls, [mean = moments(pulls).mean](double pull) { return pull - mean; });
}

}  // namespace

Pulled measure_with_pulls(const Metric& metric, const Scored& scored) {
  const Tallier tallier(scored, metric.needs, true);
  const Tally tally = tallier.unweighted();
  const double value = metric.value(tally);
  if (std::isnan(value)) return {};
  switch (metric.needs) {
    case needs::kIntercept:
      return {value, tallier.intercept().pulls};
    case needs::kSlope:
      return {value, tallier.slope().pulls};
    case needs::kPrecision:
      return {value, precision_pulls(scored.truth.front(), scored.scores.front(), value)};
    case needs::kMicro:
      return {value, micro_auroc_pulls(scored, value)};
    default:
      return {value, pulls_on_sums(metric, scored, tally)};
  }
}

}  // namespace wardcheck
