#include "cohort/filter.h"

#include "support.h"

namespace wardcheck::test {
namespace {

constexpr std::string_view kPatients =
    "age,ward,admitted,bp>140\n"
    "9,ICU,2024-06-30 23:10,1\n"
    "18,icu,2024-07-01 08:00,0\n"
    "100,ED,2024-07-15,1\n"
    "NA,,,0\n";

Rows kept_by(std::string_view test, Exclusions& exclusions) {
  Rows rows = all_rows(4);
  Notices notices;
  apply_filters(csv(kPatients), {std::string(test)}, "input.where", rows, exclusions, notices);
  return rows;
}

Rows kept_by(std::string_view test) {
  Exclusions exclusions;
  return kept_by(test, exclusions);
}

}  // namespace

TEST_CASE("A filter compares numbers by value", "[filter]") {
  CHECK(kept_by("age>=18") == Rows{1, 2});
  CHECK(kept_by("age > 18") == Rows{2});
  CHECK(kept_by("age<=18") == Rows{0, 1});
  CHECK(kept_by("age<18") == Rows{0});
  CHECK(kept_by("age=18.0") == Rows{1});
  CHECK(kept_by("age==18") == Rows{1});
  CHECK(kept_by("age!=18") == Rows{0, 2});
  CHECK(kept_by("bp>140=1") == Rows{0, 2});
}

TEST_CASE("A filter compares words in any case, and dates by the day", "[filter]") {
  CHECK(kept_by("Ward='Icu'") == Rows{0, 1});
  CHECK(kept_by("ward!=ICU") == Rows{2});
  CHECK(kept_by("admitted<2024-07-01") == Rows{0});
  CHECK(kept_by("admitted<=1 July 2024") == Rows{0, 1});
}

TEST_CASE("A missing value passes no comparison and is counted apart", "[filter]") {
  Exclusions exclusions;
  kept_by("age>=18", exclusions);
  CHECK(reasons_of(exclusions) == Strings{"1: age is missing, so age>=18 cannot be tested", "1: not age>=18"});
  CHECK(kept_by("age=") == Rows{3});
  CHECK(kept_by("ward!=") == Rows{0, 1, 2});
}

TEST_CASE("A filter that is not one comparison is refused", "[filter]") {
  CHECK(REFUSAL(kept_by("adults")) ==
        "[input.where] The filter \"adults\" needs a column, one of = != < <= > >=, and a value, as in age>=18.");
  CHECK(REFUSAL(kept_by("age>=18 and age<65")) ==
        "[input.where] The filter \"age>=18 and age<65\" needs one number, or one date written as 2024-07-31, on its "
        "right. "
        "Give each comparison as a filter of its own.");
  CHECK(REFUSAL(kept_by("agee>1")).starts_with("[input.where] cohort.csv has no column \"agee\"."));
  for (const char* test : {"age=>18", "age>", "ward>ED", "admitted<03/04/2024"}) {
    CAPTURE(test);
    CHECK(REFUSAL(kept_by(test)).contains("needs one number, or one date"));
  }
}

TEST_CASE("A second comparison, a second date or a time of day is refused, not ignored", "[filter]") {
  for (const char* test : {"admitted>=2024-06-01 and admitted<2024-07-01", "admitted>=2024-06-01 AND ward=ICU",
                           "ward!=ED && age>18", "admitted!=2024-06-30,2024-07-01", "admitted<2024-07-01 12:00"}) {
    CAPTURE(test);
    CHECK(REFUSAL(kept_by(test)).ends_with("Give each comparison as a filter of its own."));
  }
  CHECK(kept_by("ward!=Accident and emergency") == Rows{0, 1, 2});
}

TEST_CASE("A number is compared by value beside stray words, and a code is not taken for a date", "[filter]") {
  const Table table = csv("crp,lot\n0.0,T-2021-01A\n<5,T-2021-01B\nNA,T-2021-01A\n7,T-2021-01B\n");
  const auto kept = [&](std::string_view test) {
    Rows rows = all_rows(4);
    Exclusions exclusions;
    Notices notices;
    apply_filters(table, {std::string(test)}, "input.where", rows, exclusions, notices);
    return rows;
  };
  CHECK(kept("crp!=0") == Rows{1, 3});
  CHECK(kept("crp=0") == Rows{0});
  CHECK(kept("lot=T-2021-01A") == Rows{0, 2});
  CHECK(REFUSAL(kept_by("age<1,500")).contains("Write a number with no comma."));
}

TEST_CASE("A month in a filter is all of its days", "[filter]") {
  CHECK(kept_by("admitted<=2024-07") == Rows{0, 1, 2});
  CHECK(kept_by("admitted=July 2024") == Rows{1, 2});
  CHECK(kept_by("admitted>2024-06") == Rows{1, 2});
  CHECK(kept_by("admitted<2024-07") == Rows{0});
}

}  // namespace wardcheck::test
