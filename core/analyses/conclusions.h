// What an analysis gives back: parts of the report, and findings.
#pragma once

#include <any>
#include <deque>

#include "base/write.h"
#include "metrics/metric.h"
#include "uncertainty/estimate.h"

namespace wardcheck {

// Structs of any types, one of each at most. In JSON their fields all lie in the object that holds the parts.
class Parts {
 public:
  template <typename Part>
  void add(Part part) {
    parts_.push_back({std::move(part), [](const std::any& held, JsonSlot object) {
                        if constexpr (HasFields<Part>) write(object, std::any_cast<const Part&>(held));
                      }});
  }

  // Null if the analysis that makes it did not run.
  template <typename Part>
  [[nodiscard]] const Part* find() const {
    for (const Entry& entry : parts_) {
      if (const auto* part = std::any_cast<Part>(&entry.part)) return part;
    }
    return nullptr;
  }

  // For a part that is always there.
  template <typename Part>
  [[nodiscard]] const Part& at() const {
    if (const Part* part = find<Part>()) return *part;
    throw std::logic_error("a part of the report is missing");
  }

  void spread_into(JsonSlot object) const {
    for (const Entry& entry : parts_) entry.write(entry.part, object);
  }

 private:
  struct Entry {
    std::any part;
    void (*write)(const std::any&, JsonSlot);
  };
  std::deque<Entry> parts_;
};

WARDCHECK_ENUM(Question, trust, working, good, update, alerts, equity, holds, compare, changed)
WARDCHECK_ENUM(Tone, good, bad, unsure, plain)

// A value of any analysis's enum of findings.
struct FindingCode : std::string {
  static constexpr Declaration kDeclaration{"FindingCode"};
  FindingCode() = default;
  template <NamedEnum Code>
  FindingCode(Code code) : std::string(name_of(code)) {}
};

// How a suspected fault has fared. Only one that is `shown` makes a warning.
WARDCHECK_ENUM(Standing,
               not_shown,      // its interval includes no fault at all
               may_be_chance,  // its interval does not, but so much was looked at that chance could explain it
               too_small,      // it is smaller than the size that matters
               shown)

// One metric in two places, such as a whole cohort and a subgroup of it.
struct Shift {
  std::string metric;
  double from = kMissing;
  double to = kMissing;
  Estimate change;          // to minus from; for a metric that is a ratio, to over from
  double least = kMissing;  // the smallest change that matters, in the same terms
  WARDCHECK_FIELDS(Shift, metric, from, to, change, least)
};

// The mean risk that some patients were given, and the share of them who had the outcome.
struct RiskAndRate {
  double given = 0;
  double observed = 0;
  WARDCHECK_FIELDS(RiskAndRate, given, observed)
};

// A sentence for the summary, in code: the views put it into words. It claims a direction only if its whole interval
// lies on that side.
struct Finding {
  Question question{};
  FindingCode code;
  Tone tone{};
  std::string subject;  // a metric, an input or a column
  std::string detail;   // a label, or the other model
  Estimate value;
  std::string model;  // if it is left empty, the model that is being concluded
  Omittable<Standing> standing;
  Omittable<Shift> shift;
  Omittable<std::vector<RiskAndRate>> risks;
  Omittable<Strings> judged;  // the metrics or the models that it speaks for
  Omittable<size_t> more;     // how many other groups, labels or inputs it also holds for
  WARDCHECK_FIELDS(Finding, question, code, tone, model, subject, detail, value, standing, shift, risks, judged, more)
};

struct Conclusions {
  // The model's or the study's parts of the report, including those of analyses earlier in the list.
  Parts& report;
  // What stays in the open study for questions about single patients, since the report holds no patient's row.
  Parts& kept;
  std::vector<Finding> findings;

  Finding& find(Finding finding) { return findings.emplace_back(std::move(finding)); }
};

WARDCHECK_ENUM(Verdict, better, worse, inconclusive)

// How much better `first` is than `second`, in the metric's own units.
Statistic improvement(const Metric& metric, const Statistic& first, const Statistic& second);
// Inconclusive unless the whole interval of an improvement lies beyond `margin`.
Verdict verdict_on(const Estimate& gain, double margin = 0);
Tone tone_of(Verdict verdict);

// Of an analysis's three codes for a verdict, the one that applies.
template <typename Code>
Code code_for(Verdict verdict, Code if_better, Code if_worse, Code if_inconclusive) {
  if (verdict == Verdict::inconclusive) return if_inconclusive;
  return verdict == Verdict::better ? if_better : if_worse;
}

}  // namespace wardcheck
