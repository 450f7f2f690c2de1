#include "cohort/ids.h"

#include "table/number.h"

namespace wardcheck {
namespace {

constexpr std::string_view kRepeatedRows = "another row of the same ID was kept";

bool same_id(const Cohort& cohort, size_t i, size_t j) {
  return cohort.id_column->text(cohort.rows[i]) == cohort.id_column->text(cohort.rows[j]);
}

// The table may be a log, if two rows of one ID differ in a date.
std::vector<Mend> mends_for_twins(const Table& table, uint32_t first, uint32_t second) {
  std::vector<Mend> mends{{"input.per_id", "first"}, {"input.per_id", "last"}, {"input.per_id", "max"}};
  for (const Column& column : table.columns()) {
    if (column.size() == table.size() && column.values().empty() && column.text(first) != column.text(second) &&
        looks_like_date(column.text(first)))
      mends.push_back({"input.score_time", column.name()});
  }
  return mends;
}

}  // namespace

void require_ids(const Cohort& cohort) {
  const Table& table = *cohort.table;
  const Column& ids = *cohort.id_column;
  for (const uint32_t row : cohort.rows) {
    if (ids.text(row).empty()) {
      refuse({Cause::bad_cell, "input.sample_id_column", table.name()}, table.name(), ", ", table.place(row),
             " has an empty ID in column ", in_quotes(ids.name()), ". Give it one, or remove the row.");
    }
  }
}

void order_by_id(Cohort& cohort) {
  require_ids(cohort);
  const Column& ids = *cohort.id_column;
  const auto before = [&](uint32_t a, uint32_t b) { return id_before(ids.text(a), ids.text(b)); };
  if (!std::ranges::is_sorted(cohort.rows, before)) std::ranges::stable_sort(cohort.rows, before);
}

void refuse_false_twin(const Cohort& cohort, size_t i) {
  const std::string_view id = cohort.id_column->text(cohort.rows[i]);
  if ((id.contains("E+") || id.contains("e+")) && id.find_first_of(".,") == 1) {
    refuse({Cause::repeated_id, "", cohort.table->name()}, cohort.place(i),
           " has a duplicate ID that a spreadsheet has rounded, so different patients now share it. Export the ID "
           "column again as text.");
  }
  if (means_missing(id) || cohort.table->is_listed_missing(id)) {
    refuse({Cause::repeated_id, "input.sample_id_column", cohort.table->name()}, cohort.place(i),
           " has a duplicate ID that only means missing. Give each such row its own, or remove them.");
  }
}

void settle_repeated_ids(Cohort& cohort, std::optional<PerId> per_id) {
  Rows kept;
  for (uint32_t i = 0; i < cohort.size(); ++i) {
    const bool repeats = i > 0 && same_id(cohort, i - 1, i);
    if (repeats) refuse_false_twin(cohort, i);
    if (!repeats || per_id == PerId::max) {
      kept.push_back(i);
    } else if (per_id == PerId::last) {
      kept.back() = i;
    } else if (!per_id) {
      const Table& table = *cohort.table;
      refuse({Cause::repeated_id, "input.per_id", table.name(),
              mends_for_twins(table, cohort.rows[i - 1], cohort.rows[i])},
             table.name(), " has the duplicate ID ", in_quotes(cohort.id(i)), ", at ", table.place(cohort.rows[i - 1]),
             " and ", table.place(cohort.rows[i]),
             ". If the table is a log of scores, choose the time of each score (--score-time). Otherwise keep one row "
             "per ID (--per-id), or, for repeat visits, use a visit's ID and name the patient column "
             "(--cluster-column). If visits have no ID, unset the ID column.");
    }
  }
  cohort.keep(kept, std::string(kRepeatedRows));
}

Rows keep_one_per_id(Cohort& cohort, const CohortOptions& options, std::span<const double> scores) {
  const bool is_timed = !cohort.timeline.empty();
  // A score that was high long before the event did not foresee it.
  const auto rank = [&](uint32_t i) {
    return std::pair{is_timed && cohort.has_outcome(i) ? cohort.outcome.truth.front()[i] : 0, scores[i]};
  };
  Rows kept;
  for (uint32_t i = 0; i < cohort.size(); ++i) {
    if (i == 0 || !same_id(cohort, i - 1, i)) {
      kept.push_back(i);
    } else if (options.per_id == PerId::last || (options.per_id == PerId::max && rank(i) > rank(kept.back()))) {
      kept.back() = i;
    }
  }
  cohort.keep(kept, std::string(kRepeatedRows));
  if (options.cluster_column.empty()) {
    cohort.cluster_of.clear();
    cohort.cluster_names.clear();
  }
  return kept;
}

}  // namespace wardcheck
