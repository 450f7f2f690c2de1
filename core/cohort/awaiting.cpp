#include "cohort/awaiting.h"

namespace wardcheck {

void await_outcomes(Cohort& cohort, OutcomeCells& cells, const Rows& missing) {
  uint32_t known = 0;
  while (known < missing.size() && missing[known] == known) ++known;
  cohort.awaited.resize(cohort.size());
  for (const uint32_t i : missing) {
    cohort.awaited[i] = Awaited::not_recorded;
    cells.rows[i] = cells.rows[known];
  }
}

void await_recent_outcomes(Cohort& cohort, const PeriodOptions& options) {
  if (options.outcome_lag.empty()) return;
  const double lag = read_duration(options.outcome_lag, "The outcome lag (--outcome-lag)", "monitor.outcome_lag");
  const Day end = std::ranges::max(cohort.days);
  cohort.awaited.resize(cohort.size());
  for (size_t i = 0; i < cohort.size(); ++i) {
    if ((end - cohort.days[i]) * kDay < lag) cohort.awaited[i] = Awaited::within_lag;
  }
}

Rows keep_known_outcomes(Cohort& cohort) {
  Rows positions = all_rows(cohort.size());
  const auto leave_out = [&](Awaited why, const std::string& reason, std::optional<ExclusionCode> code) {
    if (!includes(cohort.awaited, why)) return;
    Rows kept = all_rows(cohort.size());
    std::erase_if(kept, [&](uint32_t i) { return cohort.awaited[i] == why; });
    cohort.keep(kept, reason, code);
    positions = gather(positions, kept);
  };

  leave_out(Awaited::window_incomplete, "the window passes the end of the events' extract",
            ExclusionCode::window_incomplete);
  leave_out(Awaited::within_lag, "within the outcome lag, so only inputs and scores are watched",
            ExclusionCode::outcome_awaited);
  leave_out(Awaited::not_recorded, "no outcome yet, so only inputs and scores are watched",
            ExclusionCode::outcome_awaited);
  cohort.awaited.clear();
  return positions;
}

}  // namespace wardcheck
