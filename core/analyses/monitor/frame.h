// All the rows that are monitored, in one list: the reference's first, if it is the baseline.
#pragma once

#include "analyses/monitor/schedule.h"
#include "study/study.h"

namespace wardcheck {

// With fewer patients in the baseline, a place is not watched.
constexpr size_t kFewestInBaseline = 30;

// The rows of one place, in order of time.
struct Stretches {
  Place place;
  Rows rows;
  Rows begins;  // of each period, and then the end. The rows before the first are the baseline's other rows.
  size_t first_watched = 0;
  size_t in_baseline = 0;  // patients

  [[nodiscard]] std::span<const uint32_t> baseline() const { return std::span(rows).first(begins[first_watched]); }
  // Both ends included.
  [[nodiscard]] std::span<const uint32_t> over(size_t first, size_t last) const {
    return std::span(rows).subspan(begins[first], begins[last + 1] - begins[first]);
  }
  [[nodiscard]] bool is_watched() const { return in_baseline >= kFewestInBaseline; }
};

struct Frame {
  Frame(const Study& study, const Calendar& calendar, std::optional<Day> baseline_end);

  std::vector<const ScoredCohort*> cohorts;
  Schedule schedule;
  Flags counts_outcome;  // the row has its outcome, and lies in the baseline or a period whose outcomes are judged
  Rows cluster_of;       // empty without clusters
  std::vector<Stretches> places;  // the whole cohort first

  // What `part` gives for each cohort, joined.
  template <typename Part>
  auto joined(Part part) const {
    auto all = part(*cohorts.front());
    if (cohorts.size() > 1) append(all, part(*cohorts.back()));
    return all;
  }
  [[nodiscard]] Scored scored(size_t model) const;
  [[nodiscard]] Rows with_outcomes(std::span<const uint32_t> rows) const;
};

}  // namespace wardcheck
