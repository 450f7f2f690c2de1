#include "metrics/counted/counted.h"

#include "metrics/counted/fits.h"
#include "metrics/counted/sums.h"
#include "metrics/describe.h"

namespace wardcheck {
namespace {

class KnownCounts final : public CountsByScore {
 public:
  explicit KnownCounts(const Flags& is_event) : events_before_(is_event.size() + 1) {
    for (size_t i = 0; i < is_event.size(); ++i) events_before_[i + 1] = events_before_[i] + is_event[i];
  }

  [[nodiscard]] Confusion expected_from(size_t position) const override { return weighted_from(position); }

  [[nodiscard]] Confusion weighted_from(size_t position) const override {
    const double missed = events_before_[position];
    const double found = events_before_.back() - missed;
    return {found, static_cast<double>(events_before_.size() - 1 - position) - found, missed,
            static_cast<double>(position) - missed};
  }

  [[nodiscard]] ObservedRisk between(size_t begin, size_t end) const override {
    return {share(events_before_[end] - events_before_[begin], end - begin), static_cast<double>(end - begin)};
  }

 private:
  Rows events_before_;
};

class Counted final : public Estimator {
 public:
  Counted() : Estimator({.link = Link::logit, .has_likelihood = true, .effort = 1, .copies = 1}) {}

  [[nodiscard]] bool can_tell(const Scored& /*scored*/) const override { return true; }

  [[nodiscard]] Doubles weights(const Scored& scored) const override { return Doubles(scored.size(), 1); }

  [[nodiscard]] double observed_mean(const Scored& scored, size_t output) const override {
    return moments(scored.truth[output]).mean;
  }

  [[nodiscard]] std::unique_ptr<Sums> sums(const Scored& scored, unsigned wanted) const override {
    return std::make_unique<CountedSums>(scored, wanted);
  }

  [[nodiscard]] std::unique_ptr<CountsByScore> counts(const Scored& scored, size_t output,
                                                      const Rows& order) const override {
    return std::make_unique<KnownCounts>(gather(events_in(scored.truth[output]), order));
  }

  [[nodiscard]] CalibrationFit fit_line(const CalibrationData& data, bool with_slope) const override {
    return fit_logistic_line(data, with_slope);
  }

  [[nodiscard]] CalibrationFit fit_slope(const CalibrationData& data) const override { return fit_line(data, true); }

  [[nodiscard]] bool affords_five_knots(const Scored& scored) const override {
    return std::ranges::count(scored.truth.front(), 1.0) >= 100;
  }

  [[nodiscard]] CalibrationFit fit_curve(const Scored& scored, const RiskLevels& levels, const Columns& terms,
                                         std::span<const uint32_t> cluster_of) const override {
    return fit_logistic_curve(scored.truth.front(), levels, terms, cluster_of);
  }
};

}  // namespace

const Estimator& counted_estimator() {
  static const Counted kEstimator;
  return kEstimator;
}

}  // namespace wardcheck
