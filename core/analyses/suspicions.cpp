#include "analyses/suspicions.h"

#include "metrics/describe.h"

namespace wardcheck {
namespace {

// The primary metric is the study's own question, so it gets this many shares of a family's error rate.
constexpr double kPrimaryWeight = 3;

bool is_ratio(const Metric& metric) { return metric.notable.unit == Notable::Unit::ratio; }

double least_that_matters(const Study& study, const Metric& metric, double from) {
  const auto [size, unit] = metric.notable;
  if (unit == Notable::Unit::share_of_value) return size * std::abs(from);
  return unit == Notable::Unit::outcome_sd ? size * moments(study.current.outcome.truth.front()).sd() : size;
}

// How far `to` lies from `from`, with its sign. A ratio is taken on the log scale, where halving is as far as doubling.
double distance(const Metric& metric, double from, double to) {
  return is_ratio(metric) ? std::log(to / from) : to - from;
}

bool is_large(const Metric& metric, double from, double to, double least) {
  return std::abs(distance(metric, from, to)) >= (is_ratio(metric) ? std::log(least) : least);
}

Course course_of(const Metric& metric, const Shift& shift) {
  if (metric.better == Better::neither) return Course::moved;
  const double target = metric.target();
  if (std::isnan(target))
    return metric.goodness(shift.to) < metric.goodness(shift.from) ? Course::worse : Course::better;
  if (!is_large(metric, target, shift.to, shift.least))
    return is_large(metric, target, shift.from, shift.least) ? Course::better : Course::moved;
  const double before = distance(metric, target, shift.from);
  const double after = distance(metric, target, shift.to);
  if (std::abs(after) > std::abs(before)) return Course::worse;
  return before * after < 0 ? Course::crossed : Course::better;
}

Suspicion describe(const Study& study, const Metric& metric, double from, double to, Estimate change) {
  const Shift shift{std::string(metric.name), from, to, std::move(change), least_that_matters(study, metric, from)};
  const double none = is_ratio(metric) ? 1 : 0;
  const Course course = course_of(metric, shift);
  const double size = std::abs(distance(metric, std::isnan(metric.target()) ? from : metric.target(), to));
  const bool has_direction = std::isnan(metric.target()) && course == Course::better;
  return {.metric = &metric,
          .shift = shift,
          .weight = &metric == study.primary ? kPrimaryWeight : 1,
          .stands_out = shift.change.lower > none || shift.change.upper < none,
          .matters = is_large(metric, from, to, shift.least),
          .course = course,
          .harm = has_direction ? -size : size};
}

// The events behind one side of a comparison. O/E and the flag rate can be judged where the events or flags that were
// due are many, though none came.
double events_behind(const Metric& metric, const Statistic& own, double other) {
  const Support& support = own.support;
  const double units = support.fewest + support.others;
  const auto rarer = [](double rate) { return std::min(rate, 1 - rate); };
  if (is_ratio(metric)) return std::max(support.fewest, std::min(other * support.denominator, units / 2));
  if (metric.better == Better::neither) return units * std::max(rarer(own.point), rarer(other));
  return support.fewest;
}

// Resamples of a group in which nothing varies show no error at all. This is the error that the counts alone imply, if
// the smaller set of patients is a part of the larger. It is 0 for two sets of scores of the same patients.
double least_error(const Metric& metric, const Statistic& from, const Statistic& to) {
  const double per_trial = std::abs((1 / to.support.denominator) - (1 / from.support.denominator));
  const double rate = (from.support.denominator > to.support.denominator ? from : to).point;
  if (metric.is_share) return std::sqrt(rate * (1 - rate) * per_trial);
  const bool few = std::min(from.support.fewest, to.support.fewest) < kFewEvents;
  return is_ratio(metric) && few ? std::sqrt(per_trial) / 2 : 0;
}

}  // namespace

Suspicion Suspicion::at(std::string where, std::string which) && {
  subject = std::move(where);
  detail = std::move(which);
  return std::move(*this);
}

Finding Suspicion::finding(Question question, FindingCode code, Tone tone, Estimate value) const {
  return {question, std::move(code), tone, subject, detail, std::move(value), "", standing, shift};
}

Suspicion suspect_shift(const Study& study, const Metric& metric, const Statistic& from, const Statistic& to) {
  const bool as_ratio = is_ratio(metric);
  const Statistic change =
      derive({&from, &to}, [=](auto both) { return as_ratio ? both[1] / both[0] : both[1] - both[0]; });
  Suspicion suspicion = describe(study, metric, from.point, to.point, study.estimate(change));
  // The square root of a count is nearly normal, and exists when the count is 0.
  const Statistic tested =
      as_ratio ? derive({&from, &to}, [](auto both) { return std::sqrt(both[1]) - std::sqrt(both[0]); }) : change;
  const double events = std::min(events_behind(metric, from, to.point), events_behind(metric, to, from.point));
  const double error = standard_error(tested);
  if (std::isnan(error) || std::isnan(tested.point) || events < kFewEvents) return suspicion;
  const size_t degrees = std::min(degrees_of_freedom(events), tested.valid_replicates() - 1);
  suspicion.p = tested.point == 0
                    ? 1
                    : student_two_sided_p(tested.point / std::max(error, least_error(metric, from, to)), degrees);
  // With no events at all, the ratio is 0 in every resample and has no interval.
  if (suspicion.shift.change.interval_status == kNoVariation)
    suspicion.stands_out = suspicion.p < 1 - study.intervals.level;
  return suspicion;
}

double p_against(const Study& study, const Estimate& estimate, double null, size_t degrees_of_freedom) {
  if (!estimate.has_interval() || degrees_of_freedom == 0) return kMissing;
  const double error = (estimate.upper - estimate.lower) / (2 * normal_critical(study.intervals.level));
  return student_two_sided_p((estimate.estimate - null) / error, degrees_of_freedom);
}

Suspicion suspect_off_target(const Study& study, const Metric& metric, const Statistic& measured) {
  const Estimate own = study.estimate(measured);
  const double target = metric.target();
  Estimate change = own;
  Estimate tested = own;
  for (const auto member : {&Estimate::estimate, &Estimate::lower, &Estimate::upper}) {
    tested.*member = distance(metric, target, own.*member);
    if (!is_ratio(metric)) change.*member = tested.*member;
  }
  Suspicion suspicion = describe(study, metric, target, own.estimate, change);
  if (is_ratio(metric) && own.estimate == 0 && own.has_interval()) {
    // This is twice Poisson's chance of no events.
    suspicion.p = std::min(1.0, 2 * std::exp(-measured.support.denominator));
  } else {
    suspicion.p = p_against(study, tested, 0, degrees_of_freedom(events_behind(metric, measured, target)));
  }
  return suspicion;
}

void judge_together(const Study& study, Family& family) {
  std::vector<Suspicion*> tested;
  double weight_left = 0;
  for (Suspicion& member : family) {
    if (member.stands_out) member.standing = member.matters ? Standing::may_be_chance : Standing::too_small;
    if (std::isnan(member.p)) continue;
    tested.push_back(&member);
    weight_left += member.weight;
  }
  std::ranges::stable_sort(tested, {}, [](const Suspicion* member) { return member->p / member->weight; });
  const double error_rate = kFamilyErrorRate / static_cast<double>(study.models.size());
  for (Suspicion* member : tested) {
    if (member->p * weight_left > error_rate * member->weight) return;
    weight_left -= member->weight;
    if (member->standing == Standing::may_be_chance) member->standing = Standing::shown;
  }
}

Worst worst_of(const Family& family, const Metric& metric, const std::function<bool(const Suspicion&)>& counts) {
  Worst worst;
  for (const Suspicion& member : family) {
    if (member.metric != &metric || !counts(member)) continue;
    if (worst.member != nullptr) ++worst.more;
    if (worst.member == nullptr || member.harm > worst.member->harm) worst.member = &member;
  }
  return worst;
}

}  // namespace wardcheck
