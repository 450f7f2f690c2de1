#include "analyses/stress/jitter.h"

#include "analyses/stress/resiliency.h"
#include "metrics/describe.h"

namespace wardcheck {
namespace {

double stability(double variance) { return 1 / (1 + (100 * variance)); }

}  // namespace

JitterScores no_jitter_scores(std::string_view reason) {
  return {{.status = reason}, {.status = reason}, {.status = reason}};
}

void JitterSpread::add_draw(const Columns& scores) {
  const Columns& draw = scores.empty() ? clean_->scores : scores;
  const std::vector<Flags> decisions = kind_->decide(draw, clean_->thresholds);
  if (++draws_ == 1) {
    means_ = draw;
    squares_.assign(draw.size(), Doubles(clean_->size()));
    first_decisions_ = decisions;
    flipped_.resize(clean_->size());
  }
  for (size_t label = 0; label < draw.size(); ++label) {
    for (size_t row = 0; row < flipped_.size(); ++row) {
      // This is Welford's running variance (Technometrics 1962;4:419), which needs no draw to be kept.
      const double step = draw[label][row] - means_[label][row];
      means_[label][row] += step / draws_;
      squares_[label][row] += step * (draw[label][row] - means_[label][row]);
      flipped_[row] |= decisions[label][row] ^ first_decisions_[label][row];
    }
  }
}

Doubles JitterSpread::variances() const {
  const double divisor = draws_ * (kind_->decides_by_threshold ? static_cast<double>(squares_.size()) : 2);
  Doubles combined(flipped_.size());
  for (const Doubles& squares : squares_) {
    for (size_t row = 0; row < combined.size(); ++row) combined[row] += squares[row] / divisor;
  }
  return combined;
}

Doubles JitterSpread::variances_of(size_t output) const {
  return squares_.empty() ? Doubles{} : collect(squares_[output], [&](double squares) { return squares / draws_; });
}

Pending<JitterScores> JitterSpread::measure(Resampler& resampler) const {
  if (draws_ < 2) return [] { return no_jitter_scores("too_few_draws"); };
  enum Position : uint8_t { kVariance, kFlipped, kSd, kRest };
  const OutcomeKind& kind = *kind_;
  Columns values{variances(), Doubles(flipped_.begin(), flipped_.end())};
  values.push_back(collect(values[kVariance], [](double variance) { return std::sqrt(variance); }));
  if (!kind.predicts_risks) {
    const Doubles& truth = clean_->truth.front();
    values.push_back(collect(truth, [mean = moments(truth).mean](double y) { return y - mean; }));
    values.push_back(collect(values.back(), [](double centred) { return centred * centred; }));
  }
  for (size_t label = 0; kind.has_several_outputs && label < squares_.size(); ++label)
    values.push_back(variances_of(label));
  const Measured& means = resampler.average(std::make_shared<Columns>(std::move(values)));
  return [&means, &kind, decides = kind.makes_decisions(*clean_), only_ranks = !clean_->probabilities] {
    const auto mean = [&](size_t position) { return &means[position].second; };
    const auto squash = [&](size_t position) {
      return derive({mean(position)}, [](auto v) { return stability(v[0]); });
    };
    JitterScores scores{squash(kVariance), decides ? *mean(kFlipped) : Statistic{.status = "no_threshold"}, *mean(kSd)};
    if (!kind.predicts_risks) {
      scores.stability = derive({mean(kVariance), mean(kRest), mean(kRest + 1)},
                                [](auto v) { return stability(ratio(v[0], v[2] - (v[1] * v[1]))); });
    }
    // Its scale is that of risks, on which a few points would be a vast movement.
    if (only_ranks) scores.stability = {.status = "not_a_probability"};
    for (size_t i = kRest; kind.has_several_outputs && i < means.size(); ++i)
      scores.stability_by_label.push_back(squash(i));
    return scores;
  };
}

}  // namespace wardcheck
