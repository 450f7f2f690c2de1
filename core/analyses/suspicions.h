// Keeps chance from raising warnings.
//
// A family is all that could raise one sort of warning about one model, such as every judged metric in every subgroup.
// Its members are tested together, by Holm's method with weights (Scand J Stat 1979;6:65), and a member becomes a
// warning only if it is also large enough to matter.
#pragma once

#include "analyses/conclusions.h"
#include "study/study.h"

namespace wardcheck {

// With fewer events or non-events than this, a group is not judged on a metric that needs them.
constexpr double kFewEvents = 20;

// The chance that a family speaks when nothing is wrong, shared among the models. A report may hold a false warning at
// most one time in ten. Five families take a full share. Equity, which must also clear its band, takes next to none.
constexpr double kFamilyErrorRate = 0.02;

enum class Course : uint8_t {
  worse,
  better,
  crossed,  // to the other side of its target, and still well off it
  moved,    // neither for the better nor for the worse
};

struct Suspicion {
  const Metric* metric = nullptr;
  std::string subject;  // where it lies, as in a Finding
  std::string detail;
  Shift shift;
  double p = kMissing;  // missing if it cannot be tested, and it then takes no part
  double weight = 1;
  bool stands_out = false;  // its own interval leaves out no change
  bool matters = false;
  Course course = Course::moved;
  double harm = 0;  // orders those of one metric, the worst being the largest
  Standing standing = Standing::not_shown;

  [[nodiscard]] bool is_shown() const { return standing == Standing::shown; }
  [[nodiscard]] bool is_harmful() const { return course == Course::worse || course == Course::crossed; }
  [[nodiscard]] bool is_concern() const { return is_shown() && is_harmful(); }
  [[nodiscard]] Suspicion at(std::string where, std::string which) &&;
  [[nodiscard]] Finding finding(Question question, FindingCode code, Tone tone, Estimate value) const;
};

using Family = std::vector<Suspicion>;

// That a metric differs between two sets of patients or scores, whose resamples are shared or else independent.
Suspicion suspect_shift(const Study& study, const Metric& metric, const Statistic& from, const Statistic& to);

// That a metric is off its target.
Suspicion suspect_off_target(const Study& study, const Metric& metric, const Statistic& measured);

// The p-value that an interval implies, against `null`.
double p_against(const Study& study, const Estimate& estimate, double null, size_t degrees_of_freedom);

// Settles each member's standing.
void judge_together(const Study& study, Family& family);

// The most harmful of the members that are about `metric` and satisfy `counts`, and how many more of them there are.
struct Worst {
  const Suspicion* member = nullptr;
  size_t more = 0;
};
Worst worst_of(const Family& family, const Metric& metric, const std::function<bool(const Suspicion&)>& counts);

}  // namespace wardcheck
