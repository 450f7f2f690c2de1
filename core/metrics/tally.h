// The weighted sums from which every metric follows. A resample is only another set of row weights.
#pragma once

#include <memory>
#include <optional>

#include "metrics/calibration.h"
#include "metrics/censored/concordance.h"
#include "metrics/confusion.h"
#include "metrics/ranks.h"
#include "metrics/scored.h"
#include "metrics/weighted_sum.h"

namespace wardcheck {

// The parts of a Tally that a metric reads, as bits.
namespace needs {
constexpr unsigned kRanks = 1;
constexpr unsigned kPrecision = 2 | kRanks;
constexpr unsigned kMicro = 4;
constexpr unsigned kLogLoss = 8;
constexpr unsigned kSquaredError = 16;
constexpr unsigned kScoreSum = 32;
constexpr unsigned kIntercept = 64;
constexpr unsigned kSlope = 128;
constexpr unsigned kSmooth = 256;
constexpr unsigned kSpread = 512;
constexpr unsigned kAbsoluteError = 1024;
// The truth is a measurement, so there are no confusion counts. Without this bit they are always there.
constexpr unsigned kValues = 2048;
constexpr unsigned kConcordance = 4096;
}  // namespace needs

struct LabelTally : Confusion {
  RankMetrics ranks;
};

struct Tally {
  double n = 0;
  double threshold = kMissing;
  std::vector<LabelTally> labels;
  double micro_auroc = kMissing;
  double loss = kMissing;  // the log loss or the absolute error
  double squared_error = kMissing;
  double score_sum = kMissing;
  // For a measurement: sums of squares and products about the means, each 0 for a constant.
  double error_sum = kMissing;  // of predicted minus observed
  double truth_squares = kMissing;
  double score_squares = kMissing;
  double products = kMissing;
  Coefficient intercept;
  Coefficient slope;
  CalibrationGaps gaps;

  // With follow-up, the confusion counts are expected ones, and the other sums are weighted for censoring.
  struct Censored {
    bool ends_early = false;  // then all that needs the risk by the horizon is missing
    double observed_risk = kMissing;
    double flagged = kMissing;
    double due = kMissing;  // about how many events the risks would have shown in the time followed
    CIndices c;
  } censored;
};

// Makes a Tally's sums, though not its fits, under any weights of the rows.
class Sums {
 public:
  virtual ~Sums() = default;

  [[nodiscard]] virtual Tally under(std::span<const uint8_t> counts) const = 0;
  [[nodiscard]] virtual Tally under(std::span<const double> weights) const = 0;
  [[nodiscard]] virtual std::vector<Tally> under_each(const CountLanes& lanes) const;
  // Of the first output. Null unless they were wanted, and AUROC counts every pair of rows alike.
  [[nodiscard]] virtual const Ranks* ranks() const = 0;
};

// Sorts and fits once, so that each set of weights then costs one pass over the rows. `scored` must outlive it.
class Tallier {
 public:
  // `with_pulls` keeps each row's influence on the two fits, for sandwich errors and for `resampled`.
  Tallier(const Scored& scored, unsigned wanted, bool with_pulls = false);

  [[nodiscard]] Tally unweighted() const;

  // Refits the intercept and slope.
  [[nodiscard]] Tally weighted(std::span<const double> weights) const;

  // For a bootstrap's row counts. Refitting would be slow, so the two fits move by the rows' influences, which amounts
  // to one Newton step.
  [[nodiscard]] std::vector<Tally> resampled(const CountLanes& lanes) const;

  // One Newton step is accurate only near its start. Counts that scatter about other weights than 1 therefore step
  // from the fits under those weights.
  [[nodiscard]] std::pair<Coefficient, Coefficient> fits_under(std::span<const double> weights_of_mean_one) const;
  [[nodiscard]] Tally resampled(std::span<const uint8_t> counts, const Coefficient& intercept,
                                const Coefficient& slope) const;

  [[nodiscard]] const Ranks& ranks() const { return *sums_->ranks(); }
  [[nodiscard]] const Coefficient& intercept() const { return intercept_; }
  [[nodiscard]] const Coefficient& slope() const { return slope_; }

 private:
  [[nodiscard]] CalibrationData calibration_data(std::span<const double> weights, bool with_pulls) const;
  [[nodiscard]] bool wants(unsigned part) const { return (wanted_ & part) == part; }

  const Scored* scored_;
  unsigned wanted_;
  std::shared_ptr<const Sums> sums_;
  Doubles scaled_;
  Coefficient intercept_;
  Coefficient slope_;
};

}  // namespace wardcheck
