#include "metrics/scored.h"

#include <algorithm>
#include <cmath>

namespace wardcheck {

std::vector<Flags> decide(Task task, const Columns& scores, std::span<const double> thresholds) {
  const size_t rows = scores.front().size();
  std::vector<Flags> flagged(scores.size(), Flags(rows));
  for (size_t row = 0; row < rows; ++row) {
    size_t largest = 0;
    for (size_t label = 0; label < scores.size(); ++label) {
      if (scores[label][row] > scores[largest][row]) largest = label;
      if (task != Task::multiclass) flagged[label][row] = scores[label][row] >= thresholds[label] ? 1 : 0;
    }
    if (task == Task::multiclass) flagged[largest][row] = 1;
  }
  return flagged;
}

Scored make_scored(Task task, Columns truth, Columns scores, Doubles thresholds, bool probabilities) {
  auto flagged = decide(task, scores, thresholds);
  return {task, std::move(truth), std::move(scores), std::move(flagged), std::move(thresholds), probabilities};
}

Scored rescored(const Scored& scored, Columns scores) {
  return make_scored(scored.task, scored.truth, std::move(scores), scored.thresholds, scored.probabilities);
}

Scored subset(const Scored& scored, std::span<const uint32_t> rows) {
  return {scored.task,
          gather_rows(scored.truth, rows),
          gather_rows(scored.scores, rows),
          gather_rows(scored.flagged, rows),
          scored.thresholds,
          scored.probabilities};
}

Scored label_view(const Scored& scored, size_t label) {
  return {Task::binary,
          {scored.truth[label]},
          {scored.scores[label]},
          {scored.flagged[label]},
          {scored.thresholds[label]},
          scored.probabilities};
}

Scored concatenate(const Scored& first, const Scored& second) {
  Scored both = first;
  both.probabilities = first.probabilities && second.probabilities;
  for (size_t label = 0; label < both.labels(); ++label) {
    append(both.truth[label], second.truth[label]);
    append(both.scores[label], second.scores[label]);
    append(both.flagged[label], second.flagged[label]);
  }
  return both;
}

bool same_decision(const std::vector<Flags>& a, size_t row_a, const std::vector<Flags>& b, size_t row_b) {
  for (size_t label = 0; label < a.size(); ++label) {
    if (a[label][row_a] != b[label][row_b]) return false;
  }
  return true;
}

Doubles row_losses(const Scored& scored) {
  constexpr double kEpsilon = 0x1p-52;
  Doubles losses(scored.size());
  for (size_t label = 0; label < scored.labels(); ++label) {
    for (size_t row = 0; row < losses.size(); ++row) {
      const double truth = scored.truth[label][row];
      const double score = scored.scores[label][row];
      const double risk = std::clamp(score, kEpsilon, 1 - kEpsilon);
      if (scored.task == Task::regression) {
        losses[row] = std::abs(score - truth);
      } else if (scored.task != Task::multiclass) {
        losses[row] -= std::log(truth == 1 ? risk : 1 - risk) / static_cast<double>(scored.labels());
      } else if (truth == 1) {
        losses[row] = -std::log(risk);
      }
    }
  }
  return losses;
}

}  // namespace wardcheck
