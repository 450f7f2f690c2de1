// Times as people write them. Expected instants are from `date -u -d ... +%s`.
#include "table/time.h"

#include "support.h"

namespace wardcheck::test {
namespace {

using Catch::Matchers::ContainsSubstring;

constexpr double kLastOfJanuary = 1706659200 * kSecond;  // 2024-01-31
constexpr double kTwentyFivePastTwo = kLastOfJanuary + (14 * kHour) + (25 * kMinute);

Doubles times_in(const Strings& cells, TimeReader& reader, Notices& notices, ReadOptions options = {}) {
  std::string text = "id,t\n";
  for (const auto& cell : cells) text += concat("a,\"", cell, "\"\n");
  const Table table = csv(text, std::move(options));
  return reader.read(table, {table.find("t")}, all_rows(table.size()), "input.score_time", notices);
}

Doubles times_in(const Strings& cells, std::string_view zone = "", ReadOptions options = {}) {
  TimeReader reader(zone);
  Notices notices;
  return times_in(cells, reader, notices, std::move(options));
}

}  // namespace

TEST_CASE("Every spelling of one time gives that time", "[time]") {
  for (const char* text : {"2024-01-31 14:25",
                           "2024-01-31T14:25:00",
                           "2024/01/31 14:25:00.000",
                           "31/01/2024 14:25",
                           "1/31/2024 2:25 PM",
                           "1/31/24 2:25:00pm",
                           "31.01.2024 14.25",
                           "31JAN2024:14:25:00",
                           "31JAN24:14:25:00",
                           "31-JAN-24 02.25.00.000000 PM",
                           "Jan 31 2024  2:25:00:000PM",
                           "January 31st, 2024 at 2:25 p.m.",
                           "Wed, 31 Jan 2024 14:25:00 GMT",
                           "20240131142500",
                           "202401311425",
                           "20240131142500.0000",
                           "20240131T142500",
                           "20240131 14:25",
                           "2024-01-31-14.25.00.000000",
                           "2024-01-31 14h25",
                           "1/31/2024 2:25\u202fPM",
                           "2024-01-31T14:25:00Z",
                           "2024-01-31 14:25:00 UTC",
                           "2024-01-31 14:25:00+00",
                           "2024-01-31T09:25:00-05:00",
                           "20240131092500-0500",
                           "2024-01-31 19:55+0530",
                           "2024-02-01T03:25:00+13:00",
                           "2024-01-31T15:25:00+01:00[Europe/Paris]",
                           "Wed Jan 31 2024 15:25:00 GMT+0100 (CET)",
                           "2024-01-31 09:25:00 EST"}) {
    CAPTURE(text);
    CHECK(times_in({text}) == Doubles{kTwentyFivePastTwo});
  }
  CHECK(times_in({"45322.600694444445"}, "", {.date_order = "excel"}) == Doubles{kTwentyFivePastTwo});
}

TEST_CASE("Midnight, noon and fractions of a second are exact", "[time]") {
  const Doubles times = times_in({"2024-01-31", "1/31/2024 12:00 AM", "1/31/2024 12:30 PM", "2024-01-30 24:00",
                                  "2024-01-31 00:00:00.5", "2024-01-31 00:00:00,123456", "", "NULL"});
  CHECK_THAT(collect(times, [](double time) { return time - kLastOfJanuary; }),
             AllNear({0, 0, 12.5 * kHour, 0, 500, 123, kMissing, kMissing}));
}

TEST_CASE("A time that is written out reads back as itself", "[time]") {
  Random random(1, "times");
  Doubles times;
  for (int i = 0; i < 500; ++i) times.push_back(std::floor((next_uniform(random) - 0.2) * 8e9) * kSecond);
  CHECK(times_in(collect(times, time_text)) == times);
  CHECK(time_text(kTwentyFivePastTwo) == "2024-01-31 14:25:00");
}

TEST_CASE("What is not wholly a time is refused at its line", "[time]") {
  for (const char* text :
       {"14:25", "25:00.0", "2024-01", "2024-01-31 25:00", "2024-01-31 14:61", "2024-01-31 14:5",
        "2024-01-31 14:25 XYZ", "1/31/2024 14:25 PM", "2024-02-30 10:00", "2024-01-31 14:25+27",
        "2024-01-31 14:25 (est)", "2.02401E+13", "2024-01-31 10:00 to 11:00", "1706711100", "pending"}) {
    CAPTURE(text);
    CHECK_THAT(REFUSAL(times_in({"2024-01-31 10:00", text})),
               ContainsSubstring("[input.score_time]") && ContainsSubstring("line 3"));
  }
  CHECK_THAT(REFUSAL(times_in({"01/02/2024 10:00"})), ContainsSubstring("day or the month first"));
  for (const char* text : {"1900-01-01 00:00", "9999-12-31 23:59"}) {
    CHECK_THAT(REFUSAL(times_in({text})), ContainsSubstring("stand-in"));
    CHECK(std::isnan(times_in({text}, "", {.missing_values = {text}}).front()));
  }
}

TEST_CASE("Times with and without a zone are compared only as the user says", "[time]") {
  const Strings mixed{"2024-01-31 14:25", "2024-01-31 14:25+01:00"};
  CHECK_THAT(REFUSAL(times_in(mixed)), ContainsSubstring("[input.time_zone]") && ContainsSubstring("has a time zone"));
  CHECK(times_in(mixed, "as-written") == Doubles{kTwentyFivePastTwo, kTwentyFivePastTwo});
  CHECK(times_in(mixed, "UTC") == Doubles{kTwentyFivePastTwo, kTwentyFivePastTwo - kHour});
  CHECK(times_in(mixed, "-05:00") == Doubles{kTwentyFivePastTwo + (5 * kHour), kTwentyFivePastTwo - kHour});
  CHECK_THAT(REFUSAL(TimeReader("Europe/Paris")), ContainsSubstring("Give an offset"));
}

TEST_CASE("Dates alone are pointed out only beside times", "[time]") {
  const auto codes = [](const Strings& first, const Strings& second) {
    TimeReader reader("");
    Notices notices;
    times_in(first, reader, notices);
    times_in(second, reader, notices);
    reader.note_assumptions(notices);
    return codes_of(notices);
  };
  CHECK(codes({"2024-01-31"}, {"2024-02-01"}).empty());
  CHECK(codes({"2024-01-31 00:00", "2024-01-31 01:00"}, {"2024-02-01 10:00"}).empty());
  CHECK(codes({"2024-01-31 10:00"}, {"2024-02-01"}) == Strings{"dates_beside_times"});
  CHECK(codes({"2024-01-31 10:00"}, {"2024-02-01 00:00:00"}) == Strings{"dates_beside_times"});
}

TEST_CASE("A duration needs one number and a unit", "[time]") {
  const auto hours = [](std::string_view text) { return read_duration(text, "It", "input.window") / kHour; };
  CHECK_THAT(collect(Strings{"90min", "48h", "30d", "2w", "1.5 hours", "1 Day", "0", "3600s"}, hours),
             AllNear({1.5, 48, 720, 336, 1.5, 24, 0, 1}));
  CHECK_THAT(REFUSAL(hours("12")), ContainsSubstring("no unit") && ContainsSubstring("12h"));
  for (const char* text : {"6m", "1y", "-2h", "h", "1h30min", "1,5h", "3 months"})
    CHECK_THAT(REFUSAL(hours(text)), ContainsSubstring("one number with a unit"));
}

}  // namespace wardcheck::test
