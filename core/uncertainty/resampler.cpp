#include "uncertainty/resampler.h"

#include <algorithm>
#include <numeric>

#include "metrics/describe.h"

namespace wardcheck {
namespace {

// A job of this many cells takes about 100 ms.
constexpr size_t kCellsPerJob = 48'000'000;
// A plan of this many is about 70 MB. Each worker holds it, and twice as much again in rankings and fits.
constexpr size_t kCellsPerPlan = 4'000'000;

uint32_t entry_or_zero(const Rows& values, size_t row) { return values.empty() ? 0 : values[row]; }

bool has_formula(const Metric& metric, bool clustered) {
  if (metric.interval == IntervalKind::wald) return true;
  const bool formula = metric.interval == IntervalKind::wilson || metric.interval == IntervalKind::log_ratio ||
                       metric.interval == IntervalKind::delong;
  return formula && !clustered;
}

void add_formula(Statistic& statistic, const Metric& metric, const Scored& scored, const Tallier& tallier,
                 const Tally& tally, const Rows& cluster_of, double level) {
  const double point = statistic.point;
  if (metric.interval == IntervalKind::wilson) {
    statistic.formula = wilson(point, metric.denominator(tally), level);
    statistic.formula_method = "wilson";
  } else if (metric.interval == IntervalKind::log_ratio) {
    statistic.formula = observed_over_expected(scored.truth.front(), scored.scores.front(), level);
    statistic.formula_method = point == 0 ? "exact_poisson" : "log_wald";
  } else if (metric.interval == IntervalKind::delong) {
    const Interval bounds =
        wald(point, delong_standard_error(scored.truth.front(), tallier.ranks().placements()), level);
    statistic.formula = {std::clamp(bounds.lower, 0.0, 1.0), std::clamp(bounds.upper, 0.0, 1.0)};
    statistic.formula_method = "delong";
  } else {
    const Coefficient& fit = metric.needs == needs::kSlope ? tallier.slope() : tallier.intercept();
    const bool clustered = !cluster_of.empty();
    const double error = clustered ? std::sqrt(sandwich_covariance({fit.pulls}, cluster_of)[0][0]) : fit.standard_error;
    statistic.formula = wald(point, error, level);
    statistic.formula_method = clustered ? "sandwich_wald" : "wald";
  }
}

bool applies(const Metric& metric, const Scored& scored) { return scored.probabilities || !metric.needs_probability; }

void set_point(Statistic& statistic, const Metric& metric, const Scored& scored, const Tally& tally) {
  statistic.point = applies(metric, scored) ? metric.value(tally) : kMissing;
  statistic.status = kEvaluated;
  if (std::isfinite(statistic.point)) return;
  statistic.point = kMissing;
  statistic.status = applies(metric, scored) ? metric.reason_undefined(tally) : "not_a_probability";
}

// `outputs` receive the plan's outputs, in order.
Stage stage_of(const Plan& plan, std::vector<Statistic*> outputs, size_t resamples) {
  size_t cells = plan.size;
  for (const Series& series : plan.series) {
    const size_t outputs_worth = std::max<size_t>(1, series.scored.labels()) * series.scored.estimator().effort;
    cells += 200 + (series.size * outputs_worth * (1 + (2 * series.mixes.size())));
  }
  // Even small work is split into many jobs, so that the workers finish together.
  size_t per_job = std::clamp<size_t>(kCellsPerJob / cells, 1, std::max<size_t>(1, resamples / 16));
  if (per_job > CountLanes::kMost) per_job -= per_job % CountLanes::kMost;
  for (Statistic* output : outputs) output->replicates.resize(resamples);
  const auto shared = std::make_shared<const std::vector<Statistic*>>(std::move(outputs));
  Stage stage{.plan = encode(plan)};
  for (size_t first = 0; first < resamples; first += per_job) {
    const auto accept = [shared, first](std::span<const double> values) {
      const size_t count = shared->size();
      for (size_t i = 0; i < values.size(); ++i)
        (*shared)[i % count]->replicates[first + (i / count)] = std::isfinite(values[i]) ? values[i] : kMissing;
    };
    stage.jobs.push_back({[=] { return Replicates{first, std::min(resamples, first + per_job)}; }, accept});
  }
  return stage;
}

}  // namespace

Resampler::Resampler(Design design) : design_(std::move(design)), order_(all_rows(design_.size)) {
  if (design_.class_of.empty() && design_.group_of.empty()) return;
  const size_t classes = design_.class_of.empty() ? 1 : std::ranges::max(design_.class_of) + 1;
  const size_t groups = design_.group_of.empty() ? 1 : std::ranges::max(design_.group_of) + 1;
  const auto stratum = [&](size_t row) {
    return (entry_or_zero(design_.group_of, row) * classes) + entry_or_zero(design_.class_of, row);
  };
  Rows next((groups * classes) + 1);
  for (size_t row = 0; row < design_.size; ++row) ++next[stratum(row)];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
  for (size_t group = 0; group <= groups; ++group) group_begins_.push_back(next[group * classes]);
  for (uint32_t row = 0; row < design_.size; ++row) order_[next[stratum(row)]++] = row;
}

std::span<const uint32_t> Resampler::rows_of(const Entry& entry) const {
  if (!entry.request.group) return order_;
  const size_t group = *entry.request.group;
  return std::span(order_).subspan(group_begins_[group], group_begins_[group + 1] - group_begins_[group]);
}

size_t Resampler::cells_of(const Entry& entry) const {
  if (entry.averaged) return design_.size * ((entry.averaged->size() + 1) / 2);
  return rows_of(entry).size() * (entry.request.label ? 1 : entry.request.scored->labels()) * (entry.second ? 2 : 1);
}

Scored Resampler::scored_of(const Entry& entry) const {
  const auto view = [&](const Scored& scored) {
    if (!entry.request.label) return subset(scored, rows_of(entry));
    return subset(label_view(scored, *entry.request.label), rows_of(entry));
  };
  return entry.second ? concatenate(view(*entry.request.scored), view(*entry.second)) : view(*entry.request.scored);
}

Resampler::Entry& Resampler::add(Entry entry) {
  size_t units = rows_of(entry).size();
  if (!design_.cluster_of.empty())
    units = entry.request.group ? count_numbers(gather(design_.cluster_of, rows_of(entry)))
                                : count_numbers(design_.cluster_of);
  if (units < design_.options.min_samples) entry.withheld = "skipped_min_samples";
  if (!design_.options.enabled) entry.withheld = "disabled";
  if (entry.averaged) entry.result.resize(entry.averaged->size());
  for (size_t i = 0; i < std::max<size_t>(1, entry.shares.size()) * (design_.swaps ? 2 : 1); ++i) {
    for (const Metric* metric : entry.request.metrics) entry.result.add(metric->name);
  }
  for (auto& [name, statistic] : entry.result) {
    if (!entry.withheld.empty()) statistic.withheld = entry.withheld;
  }
  return entries_.emplace_back(std::move(entry));
}

const Measured& Resampler::measure(Request request) { return add({.request = std::move(request)}).result; }

const Measured& Resampler::average(std::shared_ptr<const Columns> columns) {
  return add({.averaged = std::move(columns)}).result;
}

const Measured& Resampler::mix(Request first, SharedScored second, Doubles shares) {
  first.paired = true;
  return add({.request = std::move(first), .second = std::move(second), .shares = std::move(shares)}).result;
}

void Resampler::measure_points(Entry& entry) const {
  if (entry.averaged) {
    for (size_t i = 0; i < entry.result.size(); ++i) {
      entry.result[i].second.point = moments((*entry.averaged)[i]).mean;
      entry.result[i].second.status = std::isnan(entry.result[i].second.point) ? "undefined" : kEvaluated;
    }
    return;
  }
  if (design_.swaps) return;
  // A point does not depend on the order of the rows, so all of them need no copy.
  const bool is_whole = !entry.request.group && !entry.request.label && !entry.second;
  const SharedScored held = is_whole ? entry.request.scored : std::make_shared<const Scored>(scored_of(entry));
  const Scored& scored = *held;
  const Metrics& metrics = entry.request.metrics;
  Metrics applying = metrics;
  std::erase_if(applying, [&](const Metric* metric) { return !applies(*metric, scored); });
  const Rows& cluster_of =
      is_whole || design_.cluster_of.empty() ? design_.cluster_of : gather(design_.cluster_of, rows_of(entry));
  const Tallier tallier(scored, needs_of(applying), !cluster_of.empty());
  auto output = entry.result.begin();
  for (const double second_share : entry.shares) {
    Doubles weights(scored.size(), second_share);
    std::fill_n(weights.begin(), scored.size() / 2, 1 - second_share);
    const Tally tally = tallier.weighted(weights);
    for (const Metric* metric : metrics) set_point((output++)->second, *metric, scored, tally);
  }
  if (entry.second) return;
  const Tally tally = tallier.unweighted();
  const Support sizes = class_sizes(scored, !tally.labels.empty(), cluster_of);
  for (const Metric* metric : metrics) {
    Statistic& statistic = (output++)->second;
    set_point(statistic, *metric, scored, tally);
    statistic.support = sizes;
    statistic.support.metric = metric;
    if (metric->rests_on_events) statistic.support.fewest = sizes.events;
    if (metric->denominator != nullptr) statistic.support.denominator = metric->denominator(tally);
    if (statistic.status != kEvaluated || !entry.withheld.empty()) continue;
    if (has_formula(*metric, !cluster_of.empty())) {
      add_formula(statistic, *metric, scored, tallier, tally, cluster_of, design_.options.level);
    } else if (metric->interval == IntervalKind::delong) {
      statistic.withheld = "not_valid_with_clusters";
    }
  }
}

bool Resampler::resamples_metric(const Entry& entry, const Metric& metric, bool stratified) const {
  const bool clustered = !design_.cluster_of.empty();
  if (metric.interval == IntervalKind::none || metric.interval == IntervalKind::delong) return false;
  if (!applies(metric, *entry.request.scored) || (has_formula(metric, clustered) && !entry.request.paired))
    return false;
  if (entry.second && !applies(metric, *entry.second)) return false;
  return stratified == (metric.interval == IntervalKind::stratifiable &&
                        design_.options.sampling == Sampling::stratified && !clustered && !design_.class_of.empty());
}

bool Resampler::takes_part(const Entry& entry, bool stratified) const {
  if (!entry.withheld.empty()) return false;
  if (entry.averaged) return !stratified;
  return std::ranges::any_of(entry.request.metrics,
                             [&](const Metric* metric) { return resamples_metric(entry, *metric, stratified); });
}

Stage Resampler::resample(std::span<Entry* const> entries, bool stratified) const {
  Plan plan{.seed = design_.options.seed,
            .purpose = design_.purpose,
            .size = static_cast<uint32_t>(design_.size),
            .swaps = design_.swaps};
  if (!design_.cluster_of.empty()) plan.cluster_of = gather(design_.cluster_of, order_);
  const auto stratum = [&](size_t i) {
    return std::pair{entry_or_zero(design_.group_of, order_[i]), stratified ? design_.class_of[order_[i]] : 0};
  };
  for (uint32_t end = 1; end <= plan.size; ++end) {
    if (end == plan.size || stratum(end) != stratum(end - 1)) plan.strata_ends.push_back(end);
  }
  std::vector<Statistic*> outputs;
  for (Entry* entry : entries) {
    const auto rows = rows_of(*entry);
    Series& series = plan.series.emplace_back(Series{.begin = static_cast<uint32_t>(rows.data() - order_.data()),
                                                     .size = static_cast<uint32_t>(rows.size()),
                                                     .mixes = entry->shares});
    if (entry->averaged) {
      series.averaged = gather_rows(*entry->averaged, rows);
    } else {
      series.scored = scored_of(*entry);
    }
    const Metrics& metrics = entry->request.metrics;
    for (size_t i = 0; i < entry->result.size(); ++i) {
      if (!entry->averaged && !resamples_metric(*entry, *metrics[i % metrics.size()], stratified)) continue;
      if (i < metrics.size()) series.metrics.push_back(static_cast<uint32_t>(metrics[i] - all_metrics().data()));
      outputs.push_back(&entry->result[i].second);
    }
  }
  std::string_view method = stratified ? "stratified_percentile_bootstrap" : "percentile_bootstrap";
  if (!design_.cluster_of.empty()) method = "cluster_percentile_bootstrap";
  for (Statistic* output : outputs) output->method = method;
  return stage_of(plan, std::move(outputs), design_.options.resamples);
}

double Resampler::work() const {
  double total = 1;
  for (const Entry& entry : entries_) {
    const size_t passes = entry.withheld.empty() ? design_.options.resamples * (1 + entry.shares.size()) : 0;
    total += static_cast<double>(cells_of(entry)) * static_cast<double>(50 + passes);
  }
  return total;
}

void Resampler::schedule(Steps& steps) {
  for (Entry& entry : entries_) {
    steps.then("", 50.0 * static_cast<double>(cells_of(entry)), [this, &entry] { measure_points(entry); });
  }
  for (const bool stratified : {true, false}) {
    std::vector<Entry*> batch;
    size_t cells = 0;
    const auto flush = [&] {
      const double weight =
          static_cast<double>(std::exchange(cells, 0)) * static_cast<double>(design_.options.resamples);
      steps.stage("", weight,
                  [this, stratified, entries = std::exchange(batch, {})] { return resample(entries, stratified); });
    };
    for (Entry& entry : entries_) {
      if (!takes_part(entry, stratified)) continue;
      if (!batch.empty() && cells + cells_of(entry) > kCellsPerPlan) flush();
      batch.push_back(&entry);
      cells += cells_of(entry);
    }
    if (!batch.empty()) flush();
  }
}

void run_here(Steps& steps, const std::function<Doubles(const Batch&)>& score) {
  while (steps.advance()) {
    const Stage& stage = steps.current_stage();
    Replicator replicator(stage.plan.empty() ? Plan{} : decode_plan(stage.plan));
    for (const Job& job : stage.jobs) {
      const auto order = job.order();
      const auto* const range = std::get_if<Replicates>(&order);
      job.accept(range == nullptr ? score(std::get<Batch>(order)) : replicator.run(range->first, range->last));
    }
  }
}

}  // namespace wardcheck
