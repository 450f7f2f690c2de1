#include "cohort/ids.h"
#include "outcomes/outcome.h"
#include "support.h"

namespace wardcheck::test {
namespace {

Strings ids_of(const Cohort& cohort) {
  Strings ids;
  for (size_t i = 0; i < cohort.size(); ++i) ids.push_back(cohort.id(i));
  return ids;
}

struct Joined {
  Strings ids;
  Doubles truth;
  Strings exclusions;
  Strings notices;
};

Doubles truth_of(const Cohort& cohort) {
  Notices notices;
  return kind_of(Task::binary).read(cohort.outcome_columns(), {"0", "1"}, {}, notices).truth.front();
}

Joined joined(std::string_view events, const CohortOptions& settings = {}) {
  const Table table = csv("sample_id,age\n003,80\n001,9\n002,50\n");
  const Table outcomes = csv(concat("y,sample_id\n", events), {}, "events.csv");
  Notices notices;
  const Cohort cohort = selected({&table, &outcomes, {"y"}}, settings, notices);
  return {ids_of(cohort), truth_of(cohort), reasons_of(cohort.exclusions), codes_of(notices)};
}

}  // namespace

TEST_CASE("A cohort is ordered by ID, with each outcome beside its patient", "[cohort]") {
  const Table table = csv("sample_id,y\n001017,1\n10,0\n1017,0\n9,1\n");
  const Cohort cohort = cohort_of(table);
  CHECK(ids_of(cohort) == Strings{"9", "10", "1017", "001017"});
  CHECK(truth_of(cohort) == Doubles{1, 0, 0, 1});
  CHECK(cohort.place(0) == "cohort.csv, line 5 (ID \"9\")");
}

TEST_CASE("Without an ID column rows are numbered, unless the study needs IDs", "[cohort]") {
  const Table table = csv("age,y\n9,1\n50,0\n80,1\n");
  CHECK(ids_of(cohort_of(table, {.where = {"age>18"}})) == Strings{"2", "3"});
  CHECK(REFUSAL(cohort_of(table, {.require_id = true})) ==
        "[input.sample_id_column] cohort.csv needs an ID column for this study, and has none named \"sample_id\". "
        "Name the ID column (--sample-id-column).");
  CHECK(REFUSAL(cohort_of(table, {.where = {"age>90"}})) ==
        "[input.where] No row of cohort.csv passes the filter \"age>90\". Change or remove it.");
}

TEST_CASE("An empty or duplicate ID is refused with its lines", "[cohort]") {
  CHECK(REFUSAL(cohort_of(csv("sample_id,y\na,1\n,0\n"))) ==
        "[input.sample_id_column] cohort.csv, line 3 has an empty ID in column \"sample_id\". Give it one, or remove "
        "the row.");
  CHECK(REFUSAL(cohort_of(csv("sample_id,y\nb,1\na,0\nb,0\n"))) ==
        "[input.per_id] cohort.csv has the duplicate ID \"b\", at line 2 and line 4. If the table is a log of scores, "
        "choose the time of each score (--score-time). Otherwise keep one row per ID (--per-id), "
        "or, for "
        "repeat visits, use a visit's ID and name the patient column (--cluster-column). If visits have no ID, unset "
        "the ID column.");
}

TEST_CASE("Rows that share a rounded or missing ID are never merged into one patient", "[cohort]") {
  for (const PerId rule : {PerId::first, PerId::last, PerId::max}) {
    CHECK(REFUSAL(cohort_of(csv("sample_id,y\n1.2E+11,1\n1.2E+11,0\n"), {.per_id = rule})).contains("has rounded"));
    CHECK(REFUSAL(cohort_of(csv("sample_id,y\n1,1\nNA,0\nNA,1\n"), {.per_id = rule})).contains("only means missing"));
  }
}

TEST_CASE("A word that is listed as missing is a missing outcome", "[cohort]") {
  const Table table = csv("sample_id,y\na,yes\nb,Unknown\nc,no\n", {.missing_values = {"unknown"}});
  CHECK(ids_of(cohort_of(table, {.exclude_incomplete = true})) == Strings{"a", "c"});
}

TEST_CASE("An incomplete row is refused, or left out and counted", "[cohort]") {
  const Table table = csv("sample_id,y,p\nd,NA,0.1\nc,1,\nb,0,0.2\na,,0.3\n");
  CHECK(
      REFUSAL(cohort_of(table)) ==
      "[input.exclude_incomplete] cohort.csv, line 2 (ID \"d\") has a missing outcome in column \"y\" (2 rows in all). "
      "Fill it in, or leave out incomplete rows (--exclude-incomplete).");
  CHECK(REFUSAL(cohort_of(table, {.where = {"y!="}}, {"p"}))
            .contains("line 3 (ID \"c\") has a missing prediction in column \"p\""));
  const Cohort cohort = cohort_of(table, {.exclude_incomplete = true}, {"p"});
  CHECK(ids_of(cohort) == Strings{"b"});
  CHECK(reasons_of(cohort.exclusions) ==
        Strings{"2: missing outcome in column \"y\"", "1: missing prediction in column \"p\""});
  CHECK(REFUSAL(cohort_of(csv("sample_id,y\na,\n"), {.exclude_incomplete = true}))
            .starts_with("[] No row of cohort.csv is left."));
}

TEST_CASE("Among words None is an outcome, and NA is not", "[cohort]") {
  const Table table = csv("sample_id,y\na,None\nb,NA\nc,Severe\n");
  CHECK(ids_of(cohort_of(table, {.exclude_incomplete = true})) == Strings{"a", "c"});
}

TEST_CASE("One row of each ID is kept: the first, the last or the highest", "[cohort]") {
  const Table table = csv("sample_id,y,p\nb,0,0.1\na,1,0.5\nb,0,0.9\na,1,0.5\nb,0,0.2\n");
  CHECK(cohort_of(table, {.per_id = PerId::first}).rows == Rows{1, 0});
  const Cohort last = cohort_of(table, {.per_id = PerId::last});
  CHECK(last.rows == Rows{3, 4});
  CHECK(last.outcome_cells[0].rows == Rows{3, 4});
  CHECK(reasons_of(last.exclusions) == Strings{"3: another row of the same ID was kept"});
  Cohort highest = cohort_of(table, {.per_id = PerId::max});
  keep_one_per_id(highest, {.per_id = PerId::max}, gather(numbers_of(table, "p"), highest.rows));
  CHECK(highest.rows == Rows{1, 2});
}

TEST_CASE("Clusters are numbered without gaps, also after rows are left out", "[cohort]") {
  const Table table = csv("sample_id,patient,y\n1,x,0\n2,07,1\n3,x,0\n4,7,0\n");
  Cohort cohort = cohort_of(table, {.cluster_column = "patient"});
  CHECK(cohort.cluster_of == Rows{0, 1, 0, 2});
  cohort.keep({1, 3}, "a reason");
  CHECK(cohort.cluster_of == Rows{0, 1});
  CHECK(cohort.cluster_names == std::vector<std::string_view>{"07", "7"});
  CHECK(REFUSAL(cohort_of(csv("patient,y\nx,0\n,1\n"), {.cluster_column = "patient"})) ==
        "[uncertainty.cluster_column] cohort.csv, line 3 has no value in the cluster column \"patient\". Fill it in.");
}

TEST_CASE("Two cohorts overlap if they share one ID or one cluster", "[cohort]") {
  const CohortOptions settings{.cluster_column = "patient"};
  const Table first = csv("sample_id,patient,y\n10,x,0\n9,y,1\n");
  const Table same_id = csv("sample_id,patient,y\n1,v,0\n10,w,1\n");
  const Table same_patient = csv("sample_id,patient,y\n010,v,0\n8,y,1\n");
  CHECK(share_ids(cohort_of(first), cohort_of(same_id)));
  CHECK_FALSE(share_ids(cohort_of(first), cohort_of(same_patient)));
  CHECK(find_respelt_patient(cohort_of(first), cohort_of(same_patient)) == Respelling{"10", "010"});
  CHECK_FALSE(find_respelt_patient(cohort_of(first), cohort_of(same_id)).has_value());
  CHECK(share_clusters(cohort_of(first, settings), cohort_of(same_patient, settings)));
  CHECK_FALSE(share_clusters(cohort_of(first, settings), cohort_of(same_id, settings)));
}

TEST_CASE("Outcomes are joined by ID, not by position", "[join]") {
  const Joined result = joined("0,002\n1,001\n1,009\n0,003\nyes,001\n");
  CHECK(result.ids == Strings{"001", "002", "003"});
  CHECK(result.truth == Doubles{1, 0, 0});
  CHECK(result.notices == Strings{"outcomes_unmatched"});
  CHECK(joined("0,002\n1,001\n0,003\n", {.where = {"age>18"}}).notices.empty());
  CHECK(joined("0,002\n1,001\n1,009\n0,003\n", {.reference_path = "earlier.csv"}).notices.empty());
}

TEST_CASE("A patient who is not listed gets the absent outcome, is left out, or is refused", "[join]") {
  CHECK(joined("1,002\n", {.absent_outcome = "0"}).truth == Doubles{0, 1, 0});
  CHECK(joined("1,002\n", {.exclude_incomplete = true}).exclusions == Strings{"2: missing outcome in column \"y\""});
  CHECK(REFUSAL(joined("1,002\n")) ==
        "[input.absent_outcome] cohort.csv, line 3 (ID \"001\") is not in events.csv (2 rows in all). If that table "
        "lists only those "
        "with the event, say what the others get (--absent-outcome); else leave out incomplete rows "
        "(--exclude-incomplete).");
  CHECK(REFUSAL(joined(",002\n", {.absent_outcome = "0"})).contains("(ID \"002\") has a missing outcome"));
}

TEST_CASE("IDs that were respelt, or are of another kind, never pass for patients without the event", "[join]") {
  const CohortOptions settings{.absent_outcome = "0"};
  CHECK(REFUSAL(joined("1,001\n1,2.0\n", settings)) ==
        "[input.loose_ids] cohort.csv, line 4 (ID \"002\") is not in events.csv, which has \"2.0\". "
        "IDs are matched as text: write them the same way in both files, or match them loosely (--loose-ids).");
  CHECK(REFUSAL(joined("1,MRN7\n", settings)) ==
        "[input.outcomes_path] No ID of cohort.csv, such as \"001\", is in events.csv, which has IDs such as \"MRN7\". "
        "Check that both use the same kind of ID.");
  CHECK(REFUSAL(joined("1,001\n0,001\n", settings)) ==
        "[] events.csv has the duplicate ID \"001\" with different outcomes, at line 2 and line 3. Keep one.");
  CHECK(REFUSAL(joined("1,001\n1,\n", settings)) ==
        "[] events.csv, line 3 has an empty ID. Give it one, or remove the row.");
}

}  // namespace wardcheck::test
