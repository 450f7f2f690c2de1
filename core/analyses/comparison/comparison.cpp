#include "analyses/comparison/comparison.h"

namespace wardcheck {
namespace {

struct ModelPair {
  size_t a;
  size_t b;
  const Measured* swapped;  // null unless the primary metric gets a permutation test
};

// DeLong's test is for the AUROC of known outcomes, and not for its namesake with follow-up.
bool gets_delong(const Study& study, const Metric& metric) {
  return &metric == &risk_metric("auroc") && study.current.cluster_of.empty();
}

double delong_p(const Scored& a, const Scored& b, double difference) {
  const Doubles& truth = a.truth.front();
  Doubles gaps = Ranks(truth, a.scores.front()).placements();
  std::ranges::transform(gaps, Ranks(truth, b.scores.front()).placements(), gaps.begin(), std::minus{});
  const double error = delong_standard_error(truth, gaps);
  return error == 0 && difference == 0 ? 1 : normal_two_sided_p(ratio(difference, error));
}

// p is (E + 1) / (B + 1), where E of the B swaps differ at least as much as the models do.
double permutation_p(const Metric& metric, const Measured& swapped, double difference) {
  const Statistic differences = improvement(metric, swapped.front().second, swapped.back().second);
  if (differences.valid_replicates() == 0) return kMissing;
  const double as_large = std::abs(difference) * (1 - 1e-10) - 1e-14;
  const auto extreme = static_cast<size_t>(
      std::ranges::count_if(differences.replicates, [&](double one) { return std::abs(one) >= as_large; }));
  return share(extreme + 1, differences.valid_replicates() + 1);
}

Comparison compare(const Study& study, const ComparisonOptions& options, const Measurements& measurements,
                   const ModelPair& pair) {
  Comparison comparison{study.models[pair.a].name, study.models[pair.b].name};
  for (const Metric* metric : study.metrics) {
    if (!metric->comparable()) continue;
    const Statistic& a = measurements.of(pair.a).overall->at(metric->name);
    const Statistic& b = measurements.of(pair.b).overall->at(metric->name);
    // Net benefit weighs a false alarm by the threshold, so two at different thresholds are in different units.
    const bool in_other_units =
        metric->name == "net_benefit" && study.models[pair.a].thresholds != study.models[pair.b].thresholds;
    Difference& difference = comparison.metrics.add(
        metric->name, {in_other_units ? no_estimate("thresholds_differ") : study.estimate(improvement(*metric, a, b)),
                       a.point, b.point});
    if (!difference.exists() || !study.intervals.enabled) continue;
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
  comparison.verdict = code_for(verdict_on(primary, options.practical_threshold), PairVerdict::a_better,
                                PairVerdict::b_better, PairVerdict::inconclusive);
  if (options.noninferiority_margin && primary.has_interval())
    comparison.a_noninferior = primary.lower >= -*options.noninferiority_margin;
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

void find_in_comparison(const Study& study, const Comparison& pair, double margin, Conclusions& conclusions) {
  using Code = ComparisonFinding;
  const std::string primary(study.primary->name);
  const Difference& difference = pair.metrics.at(primary);
  if (!difference.exists()) return;
  const auto find = [&](Code code, Tone tone) -> Finding& {
    return conclusions.find(
        {Question::compare, code, tone, primary, pair.b, static_cast<const Estimate&>(difference), pair.a});
  };
  if (pair.verdict == PairVerdict::inconclusive) {
    find(Code::inconclusive, Tone::unsure);
  } else if (difference.p_value_holm > 1 - study.intervals.level) {
    // The verdict is of this pair alone, and among many pairs some will differ by chance.
    find(Code::inconclusive, Tone::unsure).standing = Standing::may_be_chance;
  } else {
    find(pair.verdict == PairVerdict::a_better ? Code::a_better : Code::b_better, Tone::plain);
  }
  if (!pair.a_noninferior) return;
  find(*pair.a_noninferior ? Code::noninferior : Code::not_shown_noninferior, Tone::plain);
  if (difference.estimate <= 0) return;
  // The question is more pressing for the model that trails.
  Finding& reverse = find(difference.upper <= margin ? Code::noninferior : Code::not_shown_noninferior, Tone::plain);
  std::swap(reverse.model, reverse.detail);
  std::tie(reverse.value.estimate, reverse.value.lower, reverse.value.upper) =
      std::tuple{-difference.estimate, -difference.upper, -difference.lower};
}

// Many pairs are too many to read, so this says which model leads, and which others it is not shown to beat.
void find_leader(const Study& study, const Measurements& measurements, Conclusions& conclusions) {
  const Metric& primary = *study.primary;
  const auto own = [&](size_t model) -> const Statistic& { return measurements.of(model).overall->at(primary.name); };
  if (study.models.size() < 3 || conclusions.findings.empty()) return;
  const size_t best = std::ranges::max(all_rows(study.models.size()), {}, [&](size_t model) {
    return std::fmax(primary.goodness(own(model).point), -HUGE_VAL);
  });
  const std::string& leader = study.models[best].name;
  Strings unbeaten = collect(study.models, &Model::name);
  std::erase(unbeaten, leader);
  for (const Finding& pair : conclusions.findings) {
    if (pair.code == name_of(ComparisonFinding::a_better) && pair.model == leader) std::erase(unbeaten, pair.detail);
    if (pair.code == name_of(ComparisonFinding::b_better) && pair.detail == leader) std::erase(unbeaten, pair.model);
  }
  Finding finding{Question::compare,
                  ComparisonFinding::leads_several,
                  Tone::plain,
                  std::string(primary.name),
                  "",
                  study.estimate(own(best)),
                  leader};
  finding.judged = unbeaten;
  conclusions.findings.insert(conclusions.findings.begin(), finding);
}

class ModelComparison final : public Analysis {
 public:
  ModelComparison(const Study& study, ComparisonOptions options) : study_(&study), options_(options) {}

  void schedule(Steps& /*steps*/, Resampling& resampling) override {
    const Study& study = *study_;
    measurements_ = &resampling.current;
    Resampler* swaps = nullptr;
    if (study.models.size() > 1 && !gets_delong(study, *study.primary)) {
      Design design = study.design(study.current, "swaps");
      design.swaps = true;
      swaps = &resampling.others.emplace_back(std::move(design));
    }
    const auto& scored = study.current.scored;

    for (size_t a = 0; a < scored.size(); ++a) {
      for (size_t b = a + 1; b < scored.size(); ++b) {
        pairs_.push_back(
            {a, b, swaps == nullptr ? nullptr : &swaps->mix({scored[a], {study.primary}}, scored[b], {0.5})});
      }
    }
  }

  void conclude(size_t /*model*/, Conclusions& /*conclusions*/) override {}

  void conclude(Conclusions& conclusions) override {
    auto comparisons =
        collect(pairs_, [&](const ModelPair& pair) { return compare(*study_, options_, *measurements_, pair); });
    adjust_for_several_pairs(comparisons);
    for (const Comparison& pair : comparisons)
      find_in_comparison(*study_, pair, options_.noninferiority_margin.value_or(0), conclusions);
    find_leader(*study_, *measurements_, conclusions);
    conclusions.report.add(ComparisonPart{std::move(comparisons)});
  }

 private:
  const Study* study_;
  ComparisonOptions options_;
  const Measurements* measurements_ = nullptr;
  std::vector<ModelPair> pairs_;
};

}  // namespace

SettingTable ComparisonOptions::settings() {
  return {
      {"evaluation.practical_threshold", "--practical-threshold <number>", &ComparisonOptions::practical_threshold,
       "Difference that matters", "One model is better only if it leads by more than this.", kNotNegative},
      {"evaluation.noninferiority_margin", "--noninferiority-margin <number>",
       &ComparisonOptions::noninferiority_margin, "Non-inferiority margin",
       "How far a model may trail and still be good enough.", kNotNegative},
  };
}

AnalysisKind comparison_analysis() {
  return {.options = option_group<ComparisonOptions>(),
          .start =
              [](const Study& study, const Settings& settings, Notices& /*notices*/) {
                return std::make_unique<ModelComparison>(study, settings.get<ComparisonOptions>());
              },
          .study_part = part_type<ComparisonPart>,
          .findings = declaration_of(ComparisonFinding{})};
}

}  // namespace wardcheck
