#include <bit>
#include <cstdlib>

#include "support.h"
#include "table/date.h"
#include "table/grid.h"
#include "table/number.h"

namespace wardcheck::test {
namespace {

// Tabs, since they hint at neither decimal mark.
Table column_x(const Strings& cells, ReadOptions options = {}) {
  std::string text = "id\tx\n";
  for (const auto& cell : cells) text += concat("p\t", cell, "\n");
  return csv(text, std::move(options));
}

Doubles read_cells(const Strings& cells, ReadOptions options = {}) {
  return numbers_of(column_x(cells, std::move(options)), "x");
}

std::vector<Date> dates(const Strings& cells, ReadOptions options = {}) {
  const Table table = column_x(cells, std::move(options));
  Notices notices;
  return read_dates(table, table.column("x", ""), all_rows(table.size()), "dates", notices);
}

}  // namespace

TEST_CASE("A column's name matches exactly, else ignoring case and space", "[table]") {
  const Table table = csv("Age,age,Ward,y,y\n1,2,3,4,5\n");
  CHECK(texts_of(table, "Age") == Strings{"1"});
  CHECK(texts_of(table, "age") == Strings{"2"});
  CHECK(texts_of(table, " WARD ") == Strings{"3"});
  CHECK(REFUSAL(table.find("AGE")) ==
        "[] cohort.csv has more than one column named \"AGE\". Rename or remove all but one.");
  CHECK(REFUSAL(table.find("y")) ==
        "[] cohort.csv has more than one column named \"y\". Rename or remove all but one.");
}

TEST_CASE("A missing column's refusal lists the nearest names", "[table]") {
  CHECK(REFUSAL(csv("identifier,lactose,lactate_max,latte\n1,2,3,4\n").column("lactate", "stress.feature")) ==
        "[stress.feature] cohort.csv has no column \"lactate\". The nearest names are \"lactate_max\", \"lactose\", "
        "\"latte\".");
}

TEST_CASE("Numbers are read as people write them", "[table]") {
  CHECK(read_cells({".77", "2e3", "1.5E-2", "12%", "7.5 %", "−3", "+4", "5.", "TRUE", "false"}) ==
        Doubles{0.77, 2000, 0.015, 0.12, 0.075, -3, 4, 5, 1, 0});
  CHECK(read_cells({"1,200", "1,234,567.5", "1 000", "2'500"}) == Doubles{1200, 1234567.5, 1000, 2500});
  CHECK(read_cells({"1,200", "1.234.567,5", "0,25", ",5", "1,5e2", "12,5%", "3.000"}) ==
        Doubles{1.2, 1234567.5, 0.25, 0.5, 150, 0.125, 3000});
}

TEST_CASE("A short decimal is read to the bit as strtod reads it, and spelt back as it was", "[table]") {
  Random random(1, "decimals");
  size_t short_ones = 0;
  for (int i = 0; i < 20'000; ++i) {
    std::string cell;
    for (uint32_t length = 1 + random.next_below(19); length > 0; --length) cell += concat(random.next_below(10));
    if (random.next_below(4) > 0) cell.insert(random.next_below(cell.size() + 1), ".");
    if (random.next_below(2) > 0) cell.insert(0, "-");
    CAPTURE(cell);
    const ShortDecimal decimal = read_short_decimal(cell);
    if (std::isnan(decimal.value)) continue;
    ++short_ones;
    REQUIRE(std::bit_cast<uint64_t>(decimal.value) == std::bit_cast<uint64_t>(std::strtod(cell.c_str(), nullptr)));
    REQUIRE(decimal_text(decimal) == cell);
  }
  CHECK(short_ones > 5000);
}

TEST_CASE("A column of decimals keeps each cell's text and value, whatever cell comes late in it", "[table]") {
  for (const std::string last : {"2.50", "-0.0", "NA", "", "007", ".5", "1e3", "0.12345678901234567"}) {
    CAPTURE(last);
    Strings cells{"NA", "-0.050"};
    Doubles expected{kMissing, -0.05};
    while (cells.size() < 9000) cells.push_back(concat(expected.emplace_back(share(cells.size(), 4))));
    cells.push_back(last);
    expected.push_back(means_missing(last) ? kMissing : std::strtod(last.c_str(), nullptr));
    const Table table = column_x(cells);
    CHECK_THAT(numbers_of(table, "x"), AllNear(expected, 0));
    CHECK(texts_of(table, "x") == cells);
  }
}

TEST_CASE("A code for missing is no evidence of the decimal mark", "[table]") {
  CHECK(REFUSAL(read_cells({"-9.9", "1.200"}, {.missing_values = {"-9.9"}})).starts_with("[input.decimal_mark]"));
  CHECK(read_cells({"-9.9", "1.200"}) == Doubles{-9.9, 1.2});
}

TEST_CASE("Text that only resembles a number is none under either decimal mark", "[table]") {
  for (const char* cell : {"<5", "1-2", "1.2.3", "12,34,56", "-", "%", "e5", "1e", "inf", "-inf", "1e999", "0x10",
                           "5 mg", "1 23", "--1"}) {
    CAPTURE(cell);
    CHECK(std::isnan(read_number(cell).with_point));
    CHECK(std::isnan(read_number(cell).with_comma));
  }
}

TEST_CASE("A number has one kind of thousands mark, so a second kind is its decimal mark", "[table]") {
  CHECK(read_cells({"1 234,567"}) == Doubles{1234.567});
  CHECK(read_cells({"1'234.567"}) == Doubles{1234.567});
}

TEST_CASE("A column that reads two ways follows the rest of the file or the setting, else is refused", "[table]") {
  CHECK(REFUSAL(read_cells({"7", "1,200"})) ==
        "[input.decimal_mark] cohort.csv, column \"x\" is ambiguous: in \"1,200\" at line 3 the mark may separate "
        "decimals or "
        "thousands, and nothing else in the file settles it. Set the decimal mark (--decimal-mark).");
  CHECK(read_cells({"1,200"}, {.decimal_mark = "comma"}) == Doubles{1.2});
  CHECK(read_cells({"1,200"}, {.decimal_mark = "point"}) == Doubles{1200});
  CHECK(numbers_of(csv("x;p\n1,200;0,5\n"), "x") == Doubles{1.2});
  CHECK(numbers_of(csv("x;p\n1,200;0.5\n"), "x") == Doubles{1200});
  CHECK(numbers_of(csv("x,y\n1.200,1\n"), "x") == Doubles{1.2});
  CHECK(REFUSAL(numbers_of(csv("x;p;q\n1,200;0.5;0,5\n"), "x")).starts_with("[input.decimal_mark]"));
}

TEST_CASE("The decimal mark is decided from all of a column's rows", "[table]") {
  Strings cells(3000, "1,200");
  cells.back() = "1,25";
  CHECK(read_cells(cells).front() == 1.2);
  CHECK(REFUSAL(read_cells({"0.5", "0.25", "0,75"})) ==
        "[input.missing_values] cohort.csv, column \"x\" must hold numbers with a decimal point but has \"0,75\" (1 "
        "time), "
        "first at line 4. Correct those cells, or list the words that mean missing (--missing-value).");
}

TEST_CASE("Missing is never 0", "[table]") {
  for (const char* word : {"", "NA", "n/a", "NaN", "null", "None", ".", "#N/A", "#NULL!"}) {
    CAPTURE(word);
    CHECK_THAT(read_cells({"0", word}), AllNear({0, kMissing}));
  }
  CHECK_THAT(read_cells({"unk", "-999.0", "-99"}, {.missing_values = {"UNK", "-999"}}),
             AllNear({kMissing, kMissing, -99}));
}

TEST_CASE("Other text among numbers is refused with its counts, but only in rows that are used", "[table]") {
  const Table table = column_x({"1", "UNK", "<5", "UNK", "2"});
  CHECK(REFUSAL(numbers_of(table, "x")) ==
        "[input.limit_as_value] cohort.csv, column \"x\" must hold numbers with a decimal point but has \"<5\" (1 "
        "time), first at line 4. Read each limit as its number (--limit-as-value), or list it as missing "
        "(--missing-value).\ncohort.csv, column \"x\" must hold numbers with a decimal point but has "
        "\"UNK\" (2 times), first at line 3. Correct those cells, or list the words that mean missing "
        "(--missing-value).");
  CHECK(table.checked_numbers(table.column("x", ""), Rows{0, 4})[4] == 2);
}

TEST_CASE("Labels stay text, and NA is missing among numbers but a category among words", "[table]") {
  const Table table = csv("code,region\n001017,NA\nNA,None\n1017,EU\n");
  const Column& code = table.column("code", "");
  const Column& region = table.column("region", "");
  CHECK(table.label(code, 0) == "001017");
  CHECK(table.label(code, 1).empty());
  CHECK(table.label(region, 0) == "NA");
  CHECK(table.label(region, 1) == "None");
}

TEST_CASE("A column that is set to be text is not read as numbers", "[table]") {
  CHECK(REFUSAL(read_cells({"1"}, {.text_columns = {"X"}})) ==
        "[input.text_columns] cohort.csv, column \"x\" is needed as numbers but is set to be text (--text-column). "
        "Unset that.");
}

TEST_CASE("Stored numbers have text, missing codes and no infinities", "[table]") {
  std::vector<Column> columns{{"x", 0}, {"z", 1}};
  columns[0].store_numbers({3, kMissing, -999, 0.1});
  columns[1].store_numbers({1, 2, HUGE_VAL, 4});
  const Table table("cohort.parquet", std::move(columns), {}, {.format = "parquet"}, {.missing_values = {"-999"}});
  CHECK(texts_of(table, "x") == Strings{"3", "", "-999", "0.1"});
  CHECK_THAT(numbers_of(table, "x"), AllNear({3, kMissing, kMissing, 0.1}));
  CHECK(REFUSAL(numbers_of(table, "z")).contains("has \"inf\" (1 time), first at row 3."));
}

TEST_CASE("A workbook's own numbers keep their value beside typed decimal commas", "[table]") {
  GridReader grid("cohort.xlsx", {.format = "xlsx"}, {});
  size_t line = 0;
  for (const Cell& cell : {Cell{"x"}, Cell{"1.234", true}, Cell{"0,5"}}) grid.add_row({&cell, 1}, ++line);
  CHECK(numbers_of(grid.finish(), "x") == Doubles{1.234, 0.5});
}

TEST_CASE("Dates are read in every form that has one meaning", "[table]") {
  for (const char* text : {"2024-03-05", "2024/3/5", "2024-03-05T23:59:00Z", "20240305", "5 Mar 2024",
                           "Tue, March 5th, 2024", "05MAR24"}) {
    CAPTURE(text);
    CHECK(read_unambiguous_date(text) == 20240305);
  }
  CHECK(read_unambiguous_date("2024-02-29") == 20240229);
  for (const char* text :
       {"2023-02-29", "1900-02-29", "2024-13-01", "03/04/2024", "45356", "soon", "2024-Q3", "2024-W05", "5 Okt 2024"}) {
    CAPTURE(text);
    CHECK(read_unambiguous_date(text) == 0);
  }
}

TEST_CASE("Two-digit years that seem to come first are refused, and those that come last are read", "[table]") {
  CHECK(REFUSAL(dates({"24-03-15", "24-04-02", "24-05-28"})).contains("may have two-digit years first"));
  CHECK(dates({"15/03/24", "02/04/24", "28/05/25"}) == std::vector{20240315, 20240402, 20250528});
  CHECK(dates({"24-03-15", "24-04-02"}, {.date_order = "day-first"}) == std::vector{20150324, 20020424});
}

TEST_CASE("Float32 values get their short decimals back, if they all have them", "[table]") {
  Doubles values{0.7F, kMissing, 12.25F};
  restore_decimals(values);
  CHECK_THAT(values, AllNear({0.7, kMissing, 12.25}, 0));
  values = {0.7F, 0.12345678F};
  restore_decimals(values);
  CHECK(values == Doubles{0.7F, 0.12345678F});
}

TEST_CASE("A stored infinity can be listed as missing", "[table]") {
  Column column("x", 0);
  column.store_numbers({1, HUGE_VAL});
  const Table table("t", {column}, {}, {"parquet"}, {.missing_values = {"inf"}});
  CHECK_THAT(numbers_of(table, "x"), AllNear({1, kMissing}));
}

TEST_CASE("Day or month first is decided from the whole column or the setting, else refused", "[table]") {
  CHECK(dates({"03/04/2024", "13/04/2024", "NA"}) == std::vector{20240403, 20240413, 0});
  CHECK(dates({"03/04/2024", "04/13/2024"}) == std::vector{20240304, 20240413});
  CHECK(dates({"03/04/2024"}, {.date_order = "month-first"}) == std::vector{20240304});
  CHECK(REFUSAL(dates({"01/01/2024", "03/04/2024"})) ==
        "[input.date_order] cohort.csv, column \"x\" is ambiguous: \"03/04/2024\" at line 3 may have the day or the "
        "month first. "
        "Set the date order (--date-order).");
  CHECK(REFUSAL(dates({"13/04/2024", "04/13/2024"})) ==
        "[dates] cohort.csv, column \"x\" must hold dates but has \"04/13/2024\" at line 3. Write every date one way, "
        "such as 2026-03-31.");
}

}  // namespace wardcheck::test
