#include "metrics/censored/cox.h"

#include <numeric>
#include <ranges>

namespace wardcheck {
namespace {

// The line and one bend.
constexpr size_t kMostCoxTerms = 2;
using CoxTerms = std::array<double, kMostCoxTerms>;

// Sums over some patients of their relative hazard, times 1, x and x x'.
struct HazardSums {
  double total = 0;
  CoxTerms first{};
  std::array<CoxTerms, kMostCoxTerms> second{};

  void add(double hazard, const CoxTerms& x) {
    total += hazard;
    for (size_t i = 0; i < kMostCoxTerms; ++i) {
      first[i] += hazard * x[i];
      for (size_t j = 0; j <= i; ++j) second[i][j] += hazard * x[i] * x[j];
    }
  }
};

// What one time of events adds to the baseline's hazard, and to the sums from which residuals are made.
struct HazardStep {
  double hazard = 0;
  double per_risk_set = 0;  // the hazard over the sum of its risk set
  CoxTerms mean{};          // the hazard times the mean of x in its risk set

  void add(double share, const HazardStep& more) {
    hazard += share * more.hazard;
    per_risk_set += share * more.per_risk_set;
    for (size_t i = 0; i < kMostCoxTerms; ++i) mean[i] += share * more.mean[i];
  }
};

struct EventTime {
  HazardStep for_later;
  HazardStep for_own;  // its own events leave the risk set little by little
  double events = 0;
  CoxTerms mean{};  // of x in the risk set
};

class Cox {
 public:
  Cox(const RiskSets& sets, const Columns& terms, const Doubles& weights)
      : sets_(&sets),
        weights_(&weights),
        terms_(terms.size()),
        x_(sets.size()),
        relative_(sets.size()),
        times_(sets.event_times().size()) {
    for (size_t term = 0; term < terms_; ++term) {
      // About their means, the sums of squares keep their digits.
      centre_.at(term) = std::reduce(terms[term].begin(), terms[term].end()) / static_cast<double>(x_.size());
      for (size_t i = 0; i < x_.size(); ++i) x_[i][term] = terms[term][i] - centre_[term];
    }
  }

  Surface surface_at(std::span<const double> coefficients) {
    Surface surface{0, Doubles(terms_), Columns(terms_, Doubles(terms_))};
    const auto linear = [&](size_t i) {
      return std::inner_product(coefficients.begin(), coefficients.end(), x_[i].begin(), 0.0);
    };
    for (size_t i = 0; i < x_.size(); ++i) relative_[i] = std::exp(linear(i));
    HazardSums later;
    size_t added_from = x_.size();
    auto time = times_.rbegin();
    for (const auto& [begin, end] : sets_->event_times() | std::views::reverse) {
      for (; added_from > end; --added_from) later.add(hazard_of(added_from - 1), x_[added_from - 1]);
      HazardSums tied;
      EventTime own;
      size_t count = 0;
      for (uint32_t i = begin; i < end; ++i) {
        const double weight = (*weights_)[i];
        tied.add(hazard_of(i), x_[i]);
        own.events += weight;
        count += weight > 0 ? 1 : 0;
        surface.loss -= weight * linear(i);
        for (size_t term = 0; term < terms_; ++term) surface.score[term] += weight * x_[i][term];
      }
      for (size_t left = count; left > 0; --left)
        add_event(later, tied, share(left, count), share(1, count), own, surface);
      *time++ = own;
    }
    // Hazards that overflow or vanish are no place to step to.
    if (!std::isfinite(surface.loss)) surface.loss = HUGE_VAL;
    return surface;
  }

  // `fit` has only the terms' coefficients.
  CalibrationFit with_baseline(const Fit& fit, bool with_pulls) {
    surface_at(fit.coefficients);
    HazardStep all;
    for (const EventTime& time : times_) all.add(1, time.for_later);
    CalibrationFit result{{true, {std::log(all.hazard)}, {Doubles(terms_ + 1, kMissing)}}, kEvaluated};
    for (size_t term = 0; term < terms_; ++term) {
      result.coefficients.front() -= fit.coefficients[term] * centre_[term];
      result.coefficients.push_back(fit.coefficients[term]);
      append(result.covariance.emplace_back(1, kMissing), fit.covariance[term]);
    }
    if (!with_pulls) return result;
    auto [on_baseline, scores] = residuals();
    const Columns pulls = pulls_from(scores, fit.covariance);
    for (size_t i = 0; i < x_.size(); ++i) {
      on_baseline[i] /= all.hazard;
      for (size_t term = 0; term < terms_; ++term)
        on_baseline[i] -= ((all.mean[term] / all.hazard) + centre_[term]) * pulls[term][i];
    }
    result.pulls = lone_column(std::move(on_baseline));
    append(result.pulls, pulls);
    return result;
  }

 private:
  [[nodiscard]] double hazard_of(size_t i) const { return (*weights_)[i] * relative_[i]; }

  // One of several tied events, when the share `staying` of them is still at risk.
  void add_event(const HazardSums& later, const HazardSums& tied, double staying, double part, EventTime& time,
                 Surface& surface) const {
    const double weight = part * time.events;
    const double total = later.total + (staying * tied.total);
    HazardStep step{weight / total, weight / (total * total)};
    CoxTerms mean{};
    surface.loss += weight * std::log(total);
    for (size_t i = 0; i < terms_; ++i) {
      mean[i] = (later.first[i] + (staying * tied.first[i])) / total;
      step.mean[i] = step.hazard * mean[i];
      time.mean[i] += part * mean[i];
      surface.score[i] -= weight * mean[i];
      for (size_t j = 0; j <= i; ++j)
        surface.information[i][j] +=
            weight * (((later.second[i][j] + (staying * tied.second[i][j])) / total) - (mean[i] * mean[j]));
    }
    time.for_later.add(1, step);
    time.for_own.add(staying, step);
  }

  // For a unit of each patient's weight: the pull on the cumulative hazard with the coefficients fixed, and the part of
  // the score (Therneau and Grambsch, Modeling Survival Data, section 4.5).
  [[nodiscard]] std::pair<Doubles, Columns> residuals() const {
    Doubles on_baseline(x_.size());
    Columns scores(terms_, Doubles(x_.size()));
    HazardStep before;
    size_t next = 0;
    for (size_t i = 0; i < x_.size(); ++i) {
      while (next < times_.size() && sets_->event_times()[next].end <= i) before.add(1, times_[next++].for_later);
      HazardStep borne = before;
      if (sets_->endings()[i] == Ending::event && times_[next].events > 0) {
        const EventTime& time = times_[next];
        borne.add(1, time.for_own);
        on_baseline[i] = time.for_later.hazard / time.events;
        for (size_t term = 0; term < terms_; ++term) scores[term][i] = x_[i][term] - time.mean[term];
      }
      on_baseline[i] -= relative_[i] * borne.per_risk_set;
      for (size_t term = 0; term < terms_; ++term)
        scores[term][i] -= relative_[i] * ((x_[i][term] * borne.hazard) - borne.mean[term]);
    }
    return {std::move(on_baseline), std::move(scores)};
  }

  const RiskSets* sets_;
  const Doubles* weights_;
  size_t terms_;
  CoxTerms centre_{};
  std::vector<CoxTerms> x_;
  // These two are as the last call of `surface_at` left them.
  Doubles relative_;
  std::vector<EventTime> times_;
};

}  // namespace

CalibrationFit fit_cox(const RiskSets& sets, const Columns& terms, const Doubles& weights, bool with_pulls) {
  Cox cox(sets, terms, weights);
  const Fit fit = minimise([&](auto coefficients) { return cox.surface_at(coefficients); }, Doubles(terms.size()));
  return fit.converged ? cox.with_baseline(fit, with_pulls) : CalibrationFit{};
}

}  // namespace wardcheck
