#include "release/pooling.h"

#include "base/json.h"
#include "release/random_effects.h"
#include "release/roster.h"

namespace wardcheck {
namespace {

constexpr double kLevel = 0.95;

struct Scale {
  std::string_view name;
  double (*to)(double);
  double (*from)(double);
};

struct Pooling {
  std::string_view metric;
  Scale scale;
  bool exact = false;  // a mean over patients pools exactly, on the scale where it is a mean
  bool leading = true;

  [[nodiscard]] const Metric& declared() const { return *std::ranges::find(all_metrics(), metric, &Metric::name); }
};

std::vector<Pooling> poolings() {
  const Scale identity{"identity", [](double x) { return x; }, [](double x) { return x; }};
  const Scale odds{"logit", logit, expit};
  const Scale logs{"log", [](double x) { return std::log(x); }, [](double x) { return std::exp(x); }};
  const Scale squares{"square", [](double x) { return x * x; }, [](double x) { return std::sqrt(x); }};
  return {{"auroc", odds},
          {"macro_auroc_ovr", odds},
          {"macro_auroc", odds},
          {"c_uno", odds},
          {"c_index", odds, false, false},
          {"rmse", squares, true},
          {"mae", identity, true},
          {"oe_ratio", logs},
          {"calibration_slope", identity},
          {"sensitivity", odds},
          {"specificity", odds},
          {"ppv", odds},
          {"net_benefit", identity},
          {"accuracy", identity, true, false},
          {"log_loss", identity, true, false},
          {"brier", identity, true, false}};
}

// One site's cohort, or one subgroup of it. `n` is 0 if the site did not publish it.
struct SiteCell {
  std::string site;
  double n = 0;
  double level = kMissing;
  Named<Estimate> metrics;
};

SiteCell read_cell(const std::string& site, const Json& published, std::string_view count) {
  SiteCell cell{site, std::fmin(std::fmax(number_at(published, count), 0), kMostPatients),
                number_at(published, "uncertainty.confidence_level")};
  for (const auto& [name, value] : at_path(published, "metrics").items()) {
    if (!value.is_number()) continue;
    const Json& interval = at_path(published, "uncertainty.metrics." + name);
    Estimate& estimate = cell.metrics.add(name, {value.get<double>(), number_at(interval, "lower"),
                                                 number_at(interval, "upper"), "published", std::string(kEvaluated)});
    estimate.interval_status = estimate.lower <= estimate.upper ? kEvaluated : "not_published";
  }
  return cell;
}

// A site's value and its variance on the scale of pooling. Either is not finite if the site cannot take part.
std::pair<double, double> on_scale(const Pooling& how, const Estimate& own, double level) {
  if (!(level > 0 && level < 1)) return {kMissing, kMissing};
  const double z = normal_critical(level);
  if (how.declared().interval == IntervalKind::wilson && (own.estimate == 0 || own.estimate == 1)) {
    // 0 and 1 have no logit, but leaving such a site out would drop the very worst. Its count is worked back from the
    // width of Wilson's interval, and half a patient is added to each side.
    const double all = (z * z * ((1 / (own.upper - own.lower)) - 1)) + 0.5;
    return {std::log(own.estimate == 1 ? all / 0.5 : 0.5 / all), (1 / 0.5) + (1 / all)};
  }
  const double value = how.scale.to(own.estimate);
  const double lower = how.scale.to(own.lower);
  const double upper = how.scale.to(own.upper);
  // A limit at the end of the scale, such as an AUROC of 1, becomes infinite, so the other limit gives the variance.
  double reach = (upper - lower) / 2;
  if (std::isinf(reach)) reach = std::min(upper - value, value - lower);
  return {value, std::pow(reach / z, 2)};
}

PooledEstimate pool_metric(const Pooling& how, const std::vector<SiteCell>& cells, const Strings& without_receipt) {
  Doubles values;
  Doubles spreads;  // sizes for an exact mean, else variances
  Strings absent = without_receipt;
  for (const SiteCell& cell : cells) {
    const Estimate* const own = cell.metrics.find(how.metric);
    double value = own == nullptr ? kMissing : how.scale.to(own->estimate);
    double spread = cell.n;
    if (own != nullptr && !how.exact) std::tie(value, spread) = on_scale(how, *own, cell.level);
    if (std::isfinite(value) && std::isfinite(spread) && spread > 0) {
      values.push_back(value);
      spreads.push_back(spread);
    } else {
      absent.push_back(cell.site);
    }
  }
  Estimate pooled = no_estimate("too_few_sites");
  RandomEffects fit;
  const auto from = how.scale.from;
  if (values.size() > 1 && how.exact) {
    const double mean = weighted_sum(spreads, values) / weighted_sum(spreads, Doubles(values.size(), 1));
    pooled = {from(mean), kMissing, kMissing, "exact_pooled_mean", std::string(kEvaluated), "not_available"};
  } else if (values.size() > 1) {
    fit = random_effects(values, spreads, kLevel);
    pooled = {from(fit.mean),       from(fit.interval.lower), from(fit.interval.upper),
              "reml_hartung_knapp", std::string(kEvaluated),  std::string(kEvaluated)};
  }
  return {pooled,        how.scale.name, fit.tau2, fit.i2, from(fit.prediction.lower), from(fit.prediction.upper),
          values.size(), absent};
}

PooledGroup pool_cells(const std::vector<SiteCell>& cells, const Strings& without_receipt, bool as_trend) {
  PooledGroup group;
  for (const SiteCell& cell : cells) {
    group.sites.push_back({cell.site, static_cast<uint64_t>(cell.n), cell.metrics});
    group.n_samples += group.sites.back().n_samples;
  }
  for (const Pooling& how : as_trend ? std::vector<Pooling>{} : poolings()) {
    const auto has_it = [&](const SiteCell& cell) { return cell.metrics.find(how.metric) != nullptr; };
    if (std::ranges::any_of(cells, has_it)) group.pooled.add(how.metric, pool_metric(how, cells, without_receipt));
  }
  return group;
}

void note_doubts(const Named<PooledEstimate>& pooled, const std::vector<SiteCell>& cells, Notices& notices) {
  constexpr double kHighI2 = 0.75;
  Strings uneven;
  for (const auto& [name, result] : pooled) {
    const std::string label(std::ranges::find(all_metrics(), name, &Metric::name)->label);
    if (result.i2 >= kHighI2) uneven.push_back(label);

    Strings left_out;
    for (const SiteCell& cell : cells) {
      const Estimate* const own = cell.metrics.find(name);
      if (own != nullptr && includes(result.absent_sites, cell.site))
        left_out.push_back(concat(in_quotes(cell.site), " (", rounded(own->estimate), ")"));
    }
    if (!left_out.empty() && result.n_sites > 1)
      notify(notices, PoolingNotice::site_left_out, label, " is pooled without ", join(left_out, ", "),
             ", for want of a usable interval.");
  }
  if (!uneven.empty()) {
    notify(notices, PoolingNotice::sites_differ, "The sites differ widely (I² of 75% or more) in: ", join(uneven, ", "),
           ". A pooled value may then fit none of them; read each site's own.");
  }
}

Named<Named<PooledGroup>> pool_subgroups(const std::vector<Json>& evaluations, const Strings& names,
                                         const Strings& without_receipt, bool as_trend) {
  Named<Named<PooledGroup>> subgroups;
  for (const Json& evaluation : evaluations) {
    for (const auto& [column, labels] : at_path(evaluation, "slices").items()) {
      for (const auto& [label, unused] : labels.items()) subgroups.get_or_add(column).get_or_add(label);
    }
  }
  for (auto& [column, labels] : subgroups) {
    for (auto& [label, pooled] : labels) {
      std::vector<SiteCell> cells;
      for (size_t i = 0; i < evaluations.size(); ++i) {
        const Json& slices = at_path(evaluations[i], "slices");
        const bool published = slices.contains(column) && slices[column].contains(label);
        cells.push_back(published ? read_cell(names[i], slices[column][label], "n") : SiteCell{names[i]});
      }
      pooled = pool_cells(cells, without_receipt, as_trend);
    }
  }
  return subgroups;
}

}  // namespace

Strings leading_pooled_metrics() {
  Strings names;
  for (const Pooling& how : poolings()) {
    if (how.leading) names.emplace_back(how.metric);
  }
  return names;
}

Aggregate aggregate(const std::vector<SiteReceipt>& receipts, const PoolingOptions& options) {
  const bool as_trend = !options.times.empty();
  Notices notices;
  const std::vector<Json> read = admit_receipts(receipts, as_trend, notices);
  const Strings given = choose_names(receipts, options);
  const Rows order = as_trend ? in_order_of_time(given) : all_rows(given.size());
  const Strings names = gather(given, order);
  Strings without_receipt = options.expected_sites;
  std::erase_if(without_receipt, [&](const auto& site) { return std::ranges::count(names, site) > 0; });
  if (!without_receipt.empty())
    notify(notices, PoolingNotice::site_absent, "No receipt came from ", quoted_list(without_receipt, 100),
           ". Sites that do not report are often those where the model does worst.");
  std::vector<Json> evaluations;
  std::vector<SiteCell> cells;
  for (const uint32_t i : order) {
    const Json& body = read[i]["shareable"];
    evaluations.push_back(body["evaluation"]);
    cells.push_back(read_cell(given[i], evaluations.back(), "sample_counts.n_samples"));
    if (at_path(body, "provenance.model_sha256").is_null())
      notify(notices, PoolingNotice::model_not_confirmed,
             "Not every receipt has a model digest, so nothing confirms that all used the same model.");
    if (text_at(body, "privacy.mechanism.mode") != "metric_perturbation") continue;
    notify(notices, PoolingNotice::site_perturbed, in_quotes(given[i]),
           " added noise to its metrics, so they are left out.");
    cells.back().metrics.clear();
  }
  Aggregate result{pool_cells(cells, without_receipt, as_trend),
                   {as_trend ? "site-trend/v1" : "site-aggregate/v1"},
                   {text_at(evaluations.front(), "task_type")},
                   number_at(evaluations.front(), "threshold"),
                   kLevel,
                   as_trend ? 1 : receipts.size(),
                   pool_subgroups(evaluations, names, without_receipt, as_trend),
                   without_receipt,
                   notices};
  if (text_at(evaluations.front(), "sample_counts.unit") == name_of(RowUnit::score))
    result.unit = name_of(RowUnit::score);
  result.horizon = horizon_of(evaluations.front());
  if (const double capacity = number_at(evaluations.front(), "capacity"); capacity > 0) result.capacity = capacity;
  note_doubts(result.pooled, cells, result.notices);
  for (size_t i = 0; i < order.size(); ++i) {
    result.sites[i].confidence_level = cells[i].level;
    result.sites[i].quality_gate = text_at(evaluations[i], "quality_gate.status");
    result.sites[i].signer_id = receipts[order[i]].verification.signer_id;
    result.sites[i].claimed_signer = receipts[order[i]].verification.claimed_signer;
  }
  return result;
}

}  // namespace wardcheck
