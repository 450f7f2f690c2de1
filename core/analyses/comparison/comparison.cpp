#include "analyses/comparison/comparison.h"

namespace wardcheck {
namespace {

struct ModelPair {
  size_t a;
  size_t b;
  const Measured* swapped;  // null unless the primary metric gets a permutation test
};

bool gets_delong(const Study& study, const Metric& metric) {
  return metric.name == "auroc" && study.current.cluster_of.empty();
}

double delong_p(const Scored& a, const Scored& b, double difference) {
  const Doubles& truth = a.truth.front();
  Doubles gaps = Ranks(truth, a.scores.front()).placements();
  std::ranges::transform(gaps, Ranks(truth, b.scores.front()).placements(), gaps.begin(), std::minus{});
  const double error = delong_standard_error(truth, gaps);
  return error == 0 && difference == 0 ? 1 : normal_two_sided_p(ratio(difference, error));
}

// (E + 1) / (B + 1), where E swaps differ at least as much as the models do.
double permutation_p(const Metric& metric, const Measured& swapped, double difference) {
  const Statistic differences = improvement(metric, swapped.front().second, swapped.back().second);
  if (differences.valid_replicates() == 0) return kMissing;
  const double as_large = std::abs(difference) * (1 - 1e-10) - 1e-14;
  const auto extreme = static_cast<size_t>(
      std::ranges::count_if(differences.replicates, [&](double one) { return std::abs(one) >= as_large; }));
  return share(extreme + 1, differences.valid_replicates() + 1);
}

Comparison compare(const Study& study, const Measurements& measurements, const ModelPair& pair) {
  Comparison comparison{study.models[pair.a].name, study.models[pair.b].name};
  for (const Metric* metric : study.metrics) {
    if (!metric->comparable()) continue;
    const Statistic& a = measurements.of(pair.a).overall->at(metric->name);
    const Statistic& b = measurements.of(pair.b).overall->at(metric->name);
    Difference& difference =
        comparison.metrics.add(metric->name, {study.estimate(improvement(*metric, a, b)), a.point, b.point});
    if (!difference.exists() || !study.settings.uncertainty) continue;
    if (gets_delong(study, *metric)) {
      difference.p_value = delong_p(*study.current.scored[pair.a], *study.current.scored[pair.b], difference.estimate);
      difference.test = "delong";
    } else if (metric == study.primary) {
      difference.p_value = permutation_p(*metric, *pair.swapped, difference.estimate);
      difference.test = "permutation";
    }
    if (std::isnan(difference.p_value)) difference.test = "none";
  }
  const Difference& primary = comparison.metrics.at(study.primary->name);
  comparison.verdict = verdict_on(primary, study.settings.practical_threshold);
  if (comparison.verdict != "inconclusive")
    comparison.verdict = comparison.verdict == "better" ? "a_better" : "b_better";
  if (const double margin = study.settings.noninferiority_margin; !std::isnan(margin) && primary.has_interval()) {
    comparison.a_noninferior = primary.lower >= -margin;
  }
  return comparison;
}

void adjust_for_several_pairs(std::vector<Comparison>& comparisons) {
  for (size_t metric = 0; comparisons.size() > 1 && metric < comparisons.front().metrics.size(); ++metric) {
    Doubles p_values;
    for (const Comparison& one : comparisons) p_values.push_back(one.metrics[metric].second.p_value);
    const Doubles adjusted = holm(p_values);
    for (size_t i = 0; i < adjusted.size(); ++i) comparisons[i].metrics[metric].second.p_value_holm = adjusted[i];
  }
}

}  // namespace

Pending<std::vector<Comparison>> compare_models(const Study& study, const Measurements& measurements,
                                                std::deque<Resampler>& resamplers) {
  Resampler* swaps = nullptr;
  if (study.models.size() > 1 && !gets_delong(study, *study.primary)) {
    Design design = study.design(study.current, "swaps");
    design.swaps = true;
    swaps = &resamplers.emplace_back(std::move(design));
  }
  const auto& scored = study.current.scored;
  std::vector<ModelPair> pairs;
  for (size_t a = 0; a < scored.size(); ++a) {
    for (size_t b = a + 1; b < scored.size(); ++b) {
      pairs.push_back({a, b, swaps == nullptr ? nullptr : &swaps->mix({scored[a], {study.primary}}, scored[b], {0.5})});
    }
  }
  return [&study, &measurements, pairs] {
    std::vector<Comparison> comparisons;
    comparisons.reserve(pairs.size());
    for (const ModelPair& pair : pairs) comparisons.push_back(compare(study, measurements, pair));
    adjust_for_several_pairs(comparisons);
    return comparisons;
  };
}

}  // namespace wardcheck
