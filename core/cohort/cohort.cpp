#include "cohort/cohort.h"

#include <unordered_set>

namespace wardcheck {
namespace {

// Numbers the clusters of some of the rows afresh.
void renumber_clusters(Cohort& cohort, const Rows& positions) {
  Rows numbers(cohort.cluster_names.size(), UINT32_MAX);
  Rows kept;
  cohort.cluster_of = gather(cohort.cluster_of, positions);
  for (uint32_t& cluster : cohort.cluster_of) {
    if (numbers[cluster] == UINT32_MAX) {
      numbers[cluster] = kept.size();
      kept.push_back(cluster);
    }
    cluster = numbers[cluster];
  }
  cohort.cluster_names = gather(cohort.cluster_names, kept);
}

}  // namespace

OutcomeColumns Cohort::outcome_columns() const {
  return {outcome_cells, [this](size_t i) { return place(i); }, companion_cells};
}

std::string Cohort::id(size_t i) const {
  return id_column == nullptr ? concat(rows[i] + 1) : std::string(id_column->text(rows[i]));
}

std::string Cohort::place(size_t i) const {
  return concat(table->name(), ", ", table->place(rows[i]),
                id_column == nullptr ? "" : concat(" (ID ", in_quotes(id(i)), ")"));
}

size_t Cohort::count_patients(const Rows& positions) const {
  return timeline.empty() || cluster_of.empty() ? positions.size() : count_numbers(gather(cluster_of, positions));
}

void Cohort::keep(const Rows& positions, const std::string& reason, std::optional<ExclusionCode> code) {
  if (positions.size() == size()) return;
  exclusions.push_back({reason, size() - positions.size(), code});
  if (positions.empty())
    refuse({Cause::no_rows, "", table->name()}, "No row of ", table->name(), " is left. The last ", size(),
           " went because: ", reason, ".");
  rows = gather(rows, positions);
  for (OutcomeCells& cells : outcome_cells) cells.rows = gather(cells.rows, positions);
  for (OutcomeCells& cells : companion_cells) cells.rows = gather(cells.rows, positions);
  outcome.truth = outcome.truth.of(positions);
  outcome.follow_up = outcome.follow_up.of(positions);
  if (!cluster_of.empty()) renumber_clusters(*this, positions);
  if (!days.empty()) days = gather(days, positions);
  if (!awaited.empty()) awaited = gather(awaited, positions);
  if (!timeline.empty()) timeline.times = gather(timeline.times, positions);
  if (!timeline.stay_of.empty()) timeline.stay_of = gather(timeline.stay_of, positions);
}

bool share_ids(const Cohort& a, const Cohort& b) {
  if (a.id_column == nullptr) return false;
  for (size_t i = 0, j = 0; i < a.size() && j < b.size();) {
    const auto left = a.id_column->text(a.rows[i]);
    const auto right = b.id_column->text(b.rows[j]);
    if (left == right) return true;
    ++(id_before(left, right) ? i : j);
  }
  return false;
}

std::optional<Respelling> find_respelt_patient(const Cohort& a, const Cohort& b) {
  const auto ids_of = [](const Cohort& cohort) {
    std::vector<std::string_view> ids;
    for (const uint32_t row : cohort.id_column == nullptr ? Rows{} : cohort.rows)
      ids.push_back(cohort.id_column->text(row));
    return ids;
  };
  return find_respelling(ids_of(a), ids_of(b), loosely).or_else([&] {
    return find_respelling(a.cluster_names, b.cluster_names, loosely);
  });
}

bool share_clusters(const Cohort& a, const Cohort& b) {
  const std::unordered_set<std::string_view> names(a.cluster_names.begin(), a.cluster_names.end());
  return std::ranges::any_of(b.cluster_names, [&](auto name) { return names.contains(name); });
}

}  // namespace wardcheck
