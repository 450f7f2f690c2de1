#include "analyses/drift/distributions.h"

#include <array>
#include <map>

#include "base/limits.h"

namespace wardcheck {
namespace {

constexpr size_t kBins = 30;
constexpr size_t kCategoriesDrawn = 12;

Feature categorical_column(const Cohort& cohort, const Column& column) {
  const Grouping grouping = group_by_label(cohort, column, limits::kRows);
  Feature feature{false, Doubles(grouping.group_of.begin(), grouping.group_of.end()), grouping.labels};
  if (const auto missing = grouping.find(kMissingLabel))
    std::ranges::replace(feature.values, static_cast<double>(*missing), kMissing);
  return feature;
}

void add_outputs(Named<Feature>& features, std::string_view name, const Columns& columns, const Strings& labels) {
  for (size_t i = 0; i < columns.size(); ++i) {
    features.add(columns.size() == 1 ? std::string(name) : concat(name, "-", i + 1),
                 {labels.empty(), columns[i], labels});
  }
}

Doubles shares_of(Doubles counts, size_t total) {
  for (double& count : counts) count /= static_cast<double>(total);
  return counts;
}

Overlay compare_numbers(const Feature& reference, const Feature& current, Distribution& result) {
  const Doubles before = sorted_observed(reference.values);
  const Doubles after = sorted_observed(current.values);
  const Moments then = moments(reference.values);
  const Moments now = moments(current.values);
  result.mean_reference = then.mean;
  result.mean_current = now.mean;
  result.std_reference = then.sd();
  result.std_current = now.sd();
  result.standardized_mean_change = ratio(now.mean - then.mean, then.sd());
  result.ks_distance = ks_gap(before, after).distance;
  if (result.status != kEvaluated) return {};
  const double low = std::min(quantile(before, 0.002), quantile(after, 0.002));
  const Histogram drawn = histogram(before, low, std::max(quantile(before, 0.998), quantile(after, 0.998)), kBins);
  return {low,
          drawn.high,
          {},
          shares_of(drawn.counts, before.size()),
          shares_of(histogram(after, low, drawn.high, kBins).counts, after.size())};
}

Overlay compare_categories(const Feature& reference, const Feature& current, Distribution& result) {
  result.min_observed_cell.emplace();
  result.total_variation_distance = kMissing;
  if (result.status != kEvaluated) return {};
  std::map<std::string_view, std::array<size_t, 2>> counts;
  for (const size_t cohort : {0, 1}) {
    const Feature& feature = cohort == 0 ? reference : current;
    for (const double code : feature.values) {
      if (!std::isnan(code)) ++counts[feature.labels[whole(code)]][cohort];
    }
  }
  std::vector<std::tuple<double, std::string_view, double, double>> commonest;
  double distance = 0;
  size_t smallest = SIZE_MAX;
  for (const auto& [label, count] : counts) {
    const double before = share(count[0], result.n_reference - result.missing_reference);
    const double after = share(count[1], result.n_current - result.missing_current);
    distance += std::abs(before - after) / 2;
    for (const size_t cell : count) {
      if (cell > 0) smallest = std::min(smallest, cell);
    }
    // A category of only a handful of patients is not drawn, since its label may be someone's name.
    if (count[0] + count[1] >= 5) commonest.emplace_back(-std::max(before, after), label, before, after);
  }
  result.min_observed_cell.emplace(smallest);
  result.total_variation_distance = distance;
  std::ranges::sort(commonest);
  commonest.resize(std::min(commonest.size(), kCategoriesDrawn));
  Overlay overlay;
  for (const auto& [order, label, before, after] : commonest) {
    overlay.categories.emplace_back(label);
    overlay.reference.push_back(before);
    overlay.current.push_back(after);
  }
  return overlay;
}

}  // namespace

Named<Feature> features_of(const DriftOptions& options, const ScoredCohort& cohort, size_t model) {
  Named<Feature> features;
  const Outcome& outcome = cohort.outcome;
  if (const Rows classes = outcome.kind->classes(outcome.truth, outcome.follow_up); !classes.empty()) {
    features.add("target", {false, Doubles(classes.begin(), classes.end()),
                            collect(outcome.kind->count_classes(outcome), &Level::label)});
  } else {
    add_outputs(features, "target", outcome.truth, outcome.kind->predicts_risks ? Strings{"0", "1"} : Strings{});
  }
  add_outputs(features, "prediction", cohort.scored[model]->scores, {});
  const auto unique = [&](const std::string& name) {
    return features.find(name) == nullptr ? name : name + " (column)";
  };
  const Table& table = *cohort.table;
  for (const auto& name : options.numeric_metadata) {
    const auto numbers = table.checked_numbers(table.column(name, "diagnostics.numeric_metadata"), cohort.rows);
    features.add(unique(name), {true, gather(numbers, cohort.rows)});
  }
  for (const auto& name : options.categorical_metadata) {
    features.add(unique(name), categorical_column(cohort, table.column(name, "diagnostics.categorical_metadata")));
  }
  return features;
}

std::pair<Distribution, Overlay> compare_distributions(const Feature& reference, const Feature& current) {
  const size_t observed_then = moments(reference.values).n;
  const size_t observed_now = moments(current.values).n;
  Distribution result{.type = current.numeric ? DistributionType::numeric : DistributionType::categorical,
                      .status = std::string(observed_then == 0 || observed_now == 0 ? "not_testable" : kEvaluated),
                      .n_reference = reference.values.size(),
                      .n_current = current.values.size(),
                      .missing_reference = reference.values.size() - observed_then,
                      .missing_current = current.values.size() - observed_now};
  Overlay overlay =
      current.numeric ? compare_numbers(reference, current, result) : compare_categories(reference, current, result);
  return {result, std::move(overlay)};
}

}  // namespace wardcheck
