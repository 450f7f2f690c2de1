// What follows from who is in a cohort, and how many: case mix, intervals and small cells.
#include "analyses/drift/case_mix.h"
#include "release/approval.h"
#include "teaching/made_up.h"
#include "teaching/topics.h"

namespace wardcheck {
namespace {

using namespace made_up;

struct Year {
  Scored stays;
  Grouping units{.labels = {"ward", "icu"}};
};

// Predicted lengths of stay, in days. The errors repeat every 50 patients, so a unit's MAE does not move with its size.
Year year_of(double icu_share, double icu_error_factor) {
  constexpr size_t kSize = 1000;
  const Doubles errors = normals("stay", 50);
  const size_t in_icu = whole(std::round(icu_share * kSize));
  Year year;
  Doubles truth;
  Doubles predicted;
  for (size_t row = 0; row < kSize; ++row) {
    const bool icu = row < in_icu;
    year.units.group_of.push_back(icu ? 1 : 0);
    truth.push_back(icu ? 20 : 6);
    predicted.push_back(truth.back() + (1.25 * errors[row % errors.size()] * (icu ? 2.5 * icu_error_factor : 1)));
  }
  year.stays = regression(truth, predicted);
  return year;
}

LessonResult shift_case_mix(const Choices& choices) {
  constexpr double kPracticalDays = 0.1;
  const Metric& mae = metric_of(Measures::values, "mae");
  const Year last = year_of(0.4, 1);
  const Year now = year_of(choices.at("icu_share"), choices.at("icu_error_factor"));
  LessonResult result;
  const auto compare = [&](std::string_view name, const Scored& before, const Scored& after) {
    // The page shows hundredths of a day, so a change that it shows as 0.10 must count as steady.
    const Change change =
        change_between(mae, measure_once(mae, before), measure_once(mae, after), kPracticalDays + 0.005);
    result.curves.add(name, {{0, change.reference}, {1, change.current}});
    result.numbers.add(name, change.degradation);
    result.statuses.add(name, name_of(change.status));
  };
  compare("total", last.stays, now.stays);
  for (size_t unit = 0; unit < now.units.labels.size(); ++unit) {
    compare(now.units.labels[unit], subset(last.stays, last.units.members()[unit]),
            subset(now.stays, now.units.members()[unit]));
  }
  const CaseMix split = split_by_case_mix(mae, last.stays, last.units, now.stays, now.units);
  result.numbers.add("composition", split.composition);
  result.numbers.add("within", split.within);
  return result;
}

// Normal log odds, this far apart for the two outcomes, have an AUROC of Phi(separation / sqrt 2) = 0.80.
constexpr double kSeparation = 1.19;

// One patient in `one_in` has the outcome.
Scored sample_of(std::string_view purpose, size_t size, size_t one_in) {
  Doubles truth(size);
  Doubles risks = normals(purpose, size);
  for (size_t row = 0; row < size; ++row) {
    truth[row] = row % one_in == 0 ? 1 : 0;
    risks[row] = expit(risks[row] + (kSeparation * (truth[row] - 0.5)));
  }
  return binary(truth, risks);
}

Doubles cohort_sizes() { return {100, 200, 400, 800, 1600, 3200}; }

LessonResult resample_cohorts(const Choices& choices) {
  LessonResult result;
  result.numbers.add("truth", std::erfc(-kSeparation / 2) / 2);
  auto& intervals = result.curves.add("intervals");
  for (const double size : cohort_sizes()) {
    const auto scored = std::make_shared<const Scored>(sample_of("sample", whole(size), whole(choices.at("one_in"))));
    const Doubles& truth = scored->truth.front();
    Resampler resampler({.purpose = "lesson", .size = truth.size(), .class_of = Rows(truth.begin(), truth.end())});
    const Measured& asked = resampler.measure({.scored = scored, .metrics = {&risk_metric("auroc")}});
    finish(resampler);
    // The lesson is about the percentiles, so it keeps them where a report would not.
    const Statistic auroc = derive({&asked.at("auroc")}, [](auto own) { return own[0]; });
    const Estimate estimate = to_estimate(auroc, kLevel);
    intervals.push_back({size, estimate.estimate, estimate.lower, estimate.upper});
    if (size != choices.at("size")) continue;
    result.numbers.add("events", size / choices.at("one_in"));
    result.numbers.add("auroc", estimate.estimate);
    result.numbers.add("lower", estimate.lower);
    result.numbers.add("upper", estimate.upper);
    result.numbers.add("width", estimate.upper - estimate.lower);
    result.histograms.add("resamples", histogram(auroc.replicates, 0.3, 1, 70));
  }
  return result;
}

// Three clinics, in each of which one patient in three has the outcome.
Study clinics_of(size_t island_size) {
  Grouping clinics{"clinic", {"City", "Harbour", "Island"}};
  uint32_t clinic = 0;
  for (const size_t size : {size_t{600}, size_t{360}, island_size})
    clinics.group_of.resize(clinics.group_of.size() + size, clinic++);
  const auto scored = std::make_shared<const Scored>(sample_of("clinics", clinics.group_of.size(), 3));
  return {{}, {binary_cohort(scored->truth.front()), CohortRole::current, {scored}, {clinics}}};
}

// The grid has the patients and events of each clinic, then of all, then of all less the two large clinics.
LessonResult publish_clinics(const Choices& choices) {
  const Study study = clinics_of(whole(choices.at("size")));
  const Grouping& clinics = study.current.groupings.front();
  const Scored& scored = *study.current.scored.front();
  const auto counts_of = [&](const Rows& rows) -> Confusion {
    const Scored part = subset(scored, rows);
    return Tallier(part, 0).unweighted().labels.front();
  };
  LessonResult result;
  Columns& grid = result.grid;
  std::vector<Rows> parts = clinics.members();
  const Confusion island = counts_of(parts.back());
  parts.push_back(study.current.rows);
  for (const Rows& rows : parts) {
    const Confusion counts = counts_of(rows);
    grid.push_back({counts.total(), counts.events()});
  }
  grid.push_back({grid[3][0] - grid[0][0] - grid[1][0], grid[3][1] - grid[0][1] - grid[1][1]});
  result.numbers = {{{"tp", island.tp}, {"fn", island.fn}, {"fp", island.fp}, {"tn", island.tn}}};

  ReleasePolicy policy{.min_cell_size = whole(choices.at("min_cell_size")), .include_slice_inference = true};
  policy.slices.add(clinics.name, clinics.labels);
  Performance performance;
  for (const char* metric : {"auroc", "sensitivity"}) performance.metrics.add(metric);
  ModelReport model;
  model.parts.add(performance);
  const Approval approval = approve(Report{.kind = &binary_kind()}, model, take_census(study, {}, 0), policy, false);
  const char* released = "nothing";
  if (!approval.partitions.empty())
    released =
        approval.partitions.front().metrics.size() == performance.metrics.size() ? "everything" : "threshold_free";
  result.statuses.add("released", released);
  return result;
}

}  // namespace

Lesson case_mix_lesson() {
  return {"case-mix",
          {{"icu_share", hundredths(10, 70, 5), 0.2}, {"icu_error_factor", hundredths(100, 200, 10), 1.6}},
          shift_case_mix};
}

Lesson bootstrap_lesson() {
  return {"bootstrap", {{"size", cohort_sizes(), 200}, {"one_in", {20, 10, 5, 2}, 10}}, resample_cohorts};
}

Lesson small_cell_lesson() {
  return {"small-cells",
          {{"size", {3, 6, 9, 12, 15, 24, 33, 48, 72, 120, 180}, 3}, {"min_cell_size", {1, 5, 11}, 5}},
          publish_clinics};
}

}  // namespace wardcheck
