#include "metrics/scored.h"

#include <algorithm>
#include <cmath>

#include "base/lanes.h"
#include "metrics/estimator.h"

namespace wardcheck {

namespace {

// A risk of exactly 0 or 1 would have an infinite loss, so it is moved in as scikit-learn moves it.
double clipped_risk(double score) {
  constexpr double kEpsilon = 0x1p-52;
  return std::clamp(score, kEpsilon, 1 - kEpsilon);
}

Flags at_or_above(std::span<const double> scores, double threshold) {
  Flags flags(scores.size());
  size_t row = 0;
  for (; row + 8 <= scores.size(); row += 8) {
    const Bytes8 eight = __builtin_convertvector(load<Doubles8>(&scores[row]) >= threshold, Bytes8) & 1;
    std::memcpy(&flags[row], &eight, sizeof eight);
  }
  for (; row < scores.size(); ++row) flags[row] = static_cast<uint8_t>(scores[row] >= threshold);
  return flags;
}

}  // namespace

const Estimator& Scored::estimator() const { return estimator_for(follow_up); }

Flags events_in(std::span<const double> truth) {
  Flags events(truth.size());
  std::ranges::transform(truth, events.begin(), [](double value) { return value == 1; });
  return events;
}

std::vector<Flags> flag_by_threshold(const Columns& scores, std::span<const double> thresholds) {
  std::vector<Flags> flagged;
  for (size_t label = 0; label < scores.size(); ++label)
    flagged.push_back(at_or_above(scores[label], thresholds[label]));
  return flagged;
}

std::vector<Flags> flag_top_class(const Columns& scores) {
  std::vector<Flags> flagged(scores.size(), Flags(scores.front().size()));
  for (size_t row = 0; row < scores.front().size(); ++row) {
    const auto top = std::ranges::max_element(scores, {}, [row](const Doubles& column) { return column[row]; });
    flagged[top - scores.begin()][row] = 1;
  }
  return flagged;
}

Scored subset(const Scored& scored, std::span<const uint32_t> rows) {
  return {scored.truth.of(rows), gather_rows(scored.scores, rows), gather_rows(scored.flagged, rows), scored.thresholds,
          scored.probabilities,  scored.follow_up.of(rows)};
}

Scored label_view(const Scored& scored, size_t label) {
  return {{scored.truth[label]},      {scored.scores[label]}, {scored.flagged[label]},
          {scored.thresholds[label]}, scored.probabilities,   scored.follow_up};
}

Scored concatenate(const Scored& first, const Scored& second) {
  Scored both = first;
  Columns truth = first.truth;
  both.probabilities = first.probabilities && second.probabilities;
  for (size_t label = 0; label < both.labels(); ++label) {
    append(truth[label], second.truth[label]);
    append(both.scores[label], second.scores[label]);
    append(both.flagged[label], second.flagged[label]);
  }
  both.truth = std::move(truth);
  append(both.follow_up.times, second.follow_up.times);
  append(both.follow_up.endings, second.follow_up.endings);
  return both;
}

bool same_decision(const std::vector<Flags>& a, size_t row_a, const std::vector<Flags>& b, size_t row_b) {
  for (size_t label = 0; label < a.size(); ++label) {
    if (a[label][row_a] != b[label][row_b]) return false;
  }
  return true;
}

Doubles label_log_losses(const Scored& scored) {
  Doubles losses(scored.size());
  for (size_t label = 0; label < scored.labels(); ++label) {
    for (size_t row = 0; row < losses.size(); ++row) {
      const double risk = clipped_risk(scored.scores[label][row]);
      losses[row] -= std::log(scored.truth[label][row] == 1 ? risk : 1 - risk) / static_cast<double>(scored.labels());
    }
  }
  return losses;
}

Doubles class_log_losses(const Scored& scored) {
  Doubles losses(scored.size());
  for (size_t label = 0; label < scored.labels(); ++label) {
    for (size_t row = 0; row < losses.size(); ++row) {
      if (scored.truth[label][row] == 1) losses[row] = -std::log(clipped_risk(scored.scores[label][row]));
    }
  }
  return losses;
}

Doubles squared_errors(const Scored& scored) {
  Doubles errors = absolute_errors(scored);
  for (double& error : errors) error *= error;
  return errors;
}

Doubles absolute_errors(const Scored& scored) {
  Doubles errors(scored.size());
  std::ranges::transform(scored.scores.front(), scored.truth.front(), errors.begin(),
                         [](double predicted, double observed) { return std::abs(predicted - observed); });
  return errors;
}

}  // namespace wardcheck
