#include "release/census.h"

#include <map>
#include <set>

#include "analyses/drift/distributions.h"

namespace wardcheck {
namespace {

bool takes_few_values(const Doubles& values) {
  std::set<double> seen;
  for (const double value : values) {
    if (!std::isnan(value) && seen.insert(value).second && seen.size() > 10) return false;
  }
  return true;
}

// A subgroup may take few values though the whole cohort takes many. They must also repeat, or any handful of patients
// would count.
bool repeats_few_values(const Doubles& values) {
  return takes_few_values(values) && 2 * count_distinct(values) <= values.size() + 1;
}

size_t count_units(const Cohort& cohort, const Rows& rows) {
  return cohort.cluster_of.empty() ? rows.size() : count_numbers(gather(cohort.cluster_of, rows));
}

template <typename CellOf>
size_t smallest_cell(const Cohort& cohort, const Rows& rows, const CellOf& cell_of) {
  std::map<decltype(cell_of(0)), Rows> cells;
  for (const uint32_t row : rows) cells[cell_of(row)].push_back(row);
  size_t smallest = kNoCell;
  for (const auto& [cell, members] : cells) smallest = std::min(smallest, count_units(cohort, members));
  return smallest;
}

bool is_sharp(const CountTable& table, const Rows& rows) {
  constexpr double kBlurThatHides = 2;
  if (table.blur.empty()) return true;
  double blur = 0;
  for (const uint32_t row : rows) blur += table.blur[row];
  return blur < kBlurThatHides;
}

double commonest_of(const Doubles& sorted) {
  std::pair<std::ptrdiff_t, double> commonest{0, kMissing};
  for (auto run = sorted.begin(); run != sorted.end();) {
    const auto end = std::upper_bound(run, sorted.end(), *run);
    if (end - run > commonest.first) commonest = {end - run, *run};
    run = end;
  }
  return commonest.second;
}

class Counter {
 public:
  Counter(const Cohort& cohort, const Scored& scored)
      : cohort_(&cohort), scored_(&scored), tables_(cohort.outcome.kind->count_tables(scored)) {
    for (const CountTable& table : tables_) {
      for (const Doubles* values : table.if_few_values) few_in_cohort_.try_emplace(values, takes_few_values(*values));
    }
  }

  [[nodiscard]] GroupCounts count(const Rows& rows) const {
    const auto are_few = [&](const Doubles* values) {
      return few_in_cohort_.at(values) || repeats_few_values(gather(*values, rows));
    };
    GroupCounts counts{count_units(*cohort_, rows)};
    for (const CountTable& table : tables_) {
      size_t& smallest = counts.smallest_cells[static_cast<size_t>(table.count)];
      if (std::ranges::all_of(table.if_few_values, are_few) && is_sharp(table, rows))
        smallest = std::min(smallest, smallest_cell(*cohort_, rows, table.cell_of));
    }
    return counts;
  }

  [[nodiscard]] bool decides_alike(const Rows& rows) const {
    return std::ranges::all_of(
        rows, [&](uint32_t row) { return same_decision(scored_->flagged, row, scored_->flagged, rows.front()); });
  }

 private:
  const Cohort* cohort_;
  const Scored* scored_;
  std::vector<CountTable> tables_;
  std::map<const Doubles*, bool> few_in_cohort_;
};

FeatureCounts count_feature(const Cohort& cohort, const Feature& feature, double ks_at) {
  const Rows everyone = all_rows(cohort.size());
  Rows observed = everyone;
  std::erase_if(observed, [&](uint32_t row) { return std::isnan(feature.values[row]); });
  const bool by_value = !feature.numeric || takes_few_values(feature.values);
  const auto cell_of = [&](uint32_t row) {
    const double value = feature.values[row];
    return std::isnan(value) ? HUGE_VAL : value * (by_value ? 1 : 0);
  };
  FeatureCounts counts{count_units(cohort, observed), smallest_cell(cohort, everyone, cell_of)};
  if (!feature.numeric) return counts;
  Rows unusual = observed;
  std::erase_if(unusual, [&, commonest = commonest_of(sorted_observed(feature.values))](uint32_t row) {
    return feature.values[row] == commonest;
  });
  if (!unusual.empty()) counts.smallest_cell = std::min(counts.smallest_cell, count_units(cohort, unusual));
  counts.smallest_behind_ks =
      smallest_cell(cohort, observed, [&](uint32_t row) { return feature.values[row] <= ks_at; });
  return counts;
}

CohortCounts count_cohort(const ScoredCohort& cohort, size_t model) {
  const Counter counter(cohort, *cohort.scored[model]);
  CohortCounts counts{counter.count(all_rows(cohort.size()))};
  for (const Grouping& grouping : cohort.groupings) {
    auto& slices = counts.slices.add(grouping.name);
    const std::vector<Rows> members = grouping.members();
    Rows remainder;
    size_t known = 0;
    for (size_t group = 0; group < members.size(); ++group) {
      const GroupCounts& own = slices.add(grouping.labels[group], counter.count(members[group]));
      if (counter.decides_alike(members[group]) || own.smallest(Count::score_by_outcome) != kNoCell) {
        ++known;
      } else {
        append(remainder, members[group]);
      }
    }
    counts.remainders.add(grouping.name, known == 0 ? counts.whole : counter.count(remainder));
  }
  return counts;
}

}  // namespace

Census take_census(const Study& study, const DriftOptions& drift, size_t model) {
  Census census{count_cohort(study.current, model)};
  if (!study.reference) return census;
  CohortCounts& reference = census.reference.emplace(count_cohort(*study.reference, model));
  const Named<Feature> old_features = features_of(drift, *study.reference, model);
  for (const auto& [name, now] : features_of(drift, study.current, model)) {
    const Feature& then = old_features.at(name);
    const double ks_at = ks_gap(sorted_observed(then.values), sorted_observed(now.values)).at;
    reference.features.add(name, count_feature(*study.reference, then, ks_at));
    census.current.features.add(name, count_feature(study.current, now, ks_at));
  }
  return census;
}

}  // namespace wardcheck
