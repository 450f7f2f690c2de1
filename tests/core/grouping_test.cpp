#include "cohort/grouping.h"

#include "support.h"

namespace wardcheck::test {
namespace {

constexpr std::string_view kAdmissions =
    "y,site,sex,age,admitted,Na+\n"
    "0,10,m,49.9,2024-10-01,low\n"
    "1,9,f,50,2023-12-31,high\n"
    "0,,f,80,2024-03-31,low\n"
    "1,09,m,NA,,low\n";

// Each patient's label.
Strings labels_by(std::string_view slice, const SliceGroups& merges = {}) {
  const Table table = csv(kAdmissions);
  Notices notices;
  const Grouping grouping = make_grouping(cohort_of(table), slice, merges, notices);
  return gather(grouping.labels, grouping.group_of);
}

}  // namespace

TEST_CASE("Labels stay text, and are ordered by value with the missing last", "[grouping]") {
  const Table table = csv(kAdmissions);
  Notices notices;
  const Grouping grouping = make_grouping(cohort_of(table), "site", {}, notices);
  CHECK(grouping.labels == Strings{"09", "9", "10", "(missing)"});
  CHECK(grouping.members() == std::vector<Rows>{{3}, {1}, {0}, {2}});
}

TEST_CASE("Labels that are bands of numbers are ordered by those numbers", "[grouping]") {
  const auto ordered = [](std::string_view rows) {
    const Table table = csv(concat("y,age\n", rows));
    Notices notices;
    return make_grouping(cohort_of(table), "age", {}, notices).labels;
  };
  CHECK(ordered("0,70+\n1,[10-20)\n0,[0-10)\n") == Strings{"[0-10)", "[10-20)", "70+"});
  CHECK(ordered("0,100+\n1,50-99\n0,<50\n") == Strings{"<50", "50-99", "100+"});
}

TEST_CASE("A number's bin includes its lower edge", "[grouping]") {
  CHECK(labels_by("age:50,65,80") == Strings{"<50", "50 to <65", ">=80", "(missing)"});
  CHECK(REFUSAL(labels_by("age:65,50")) ==
        "[input.slice_columns] The bins \"65,50\" of \"age\" must be rising numbers, as in age:50,65,80, or one of "
        "month, quarter and year.");
}

TEST_CASE("A date is binned by month, quarter or year", "[grouping]") {
  CHECK(labels_by("admitted:month") == Strings{"2024-10", "2023-12", "2024-03", "(missing)"});
  CHECK(labels_by("admitted:Quarter") == Strings{"2024-Q4", "2023-Q4", "2024-Q1", "(missing)"});
  CHECK(labels_by("admitted:year") == Strings{"2024", "2023", "2024", "(missing)"});
}

TEST_CASE("Columns cross, even if one is binned or has a plus in its name", "[grouping]") {
  CHECK(labels_by("sex + age:50") == Strings{"m + <50", "f + >=50", "f + >=50", "m + (missing)"});
  CHECK(labels_by("age:50+sex") == Strings{"<50 + m", ">=50 + f", ">=50 + f", "(missing) + m"});
  CHECK(labels_by("Na+") == Strings{"low", "high", "low", "low"});
  CHECK(labels_by("Na++sex") == Strings{"low + m", "high + f", "low + f", "low + m"});
}

TEST_CASE("Labels merge into named groups", "[grouping]") {
  SliceGroups merges;
  auto& groups = merges.add("Site");
  groups.add("north", {"9", "09", "(missing)"});
  CHECK(labels_by("site", merges) == Strings{"10", "north", "north", "north"});
  groups.add("south", {"9"});
  CHECK(REFUSAL(labels_by("site", merges)) == "[input.slice_groups] The merged subgroups list \"9\" twice.");
}

TEST_CASE("Labels that differ only in case stay apart, with a notice", "[grouping]") {
  const Table table = csv("y,ward\n0,icu\n1,ed\n0,ICU\n");
  Notices notices;
  CHECK(make_grouping(cohort_of(table), "ward", {}, notices).labels == Strings{"ed", "ICU", "icu"});
  CHECK(codes_of(notices) == Strings{"labels_differ_by_case"});
}

TEST_CASE("A column is refused just past 1,000 groups", "[grouping]") {
  std::string text = "y,code\n";
  for (int i = 0; i <= 1000; ++i) text += concat("0,", i, "\n");
  const Table table = csv(text);
  Notices notices;
  CHECK(make_grouping(cohort_of(table, {.where = {"code>0"}}), "code", {}, notices).labels.size() == 1000);
  CHECK(REFUSAL(make_grouping(cohort_of(table), "code", {}, notices)) ==
        "[input.slice_columns] cohort.csv: \"code\" has more than 1000 groups, which is the limit. "
        "Bin a number, as in age:50,65,80, or a date, as in admitted:month.");
}

}  // namespace wardcheck::test
