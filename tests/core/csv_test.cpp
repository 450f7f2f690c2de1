#include "table/csv.h"

#include <array>

#include "support.h"

namespace wardcheck::test {
namespace {

// A blank line as long as the sample that settles the dialect: what follows it is read piece by piece.
std::string past_the_sample() { return std::string(size_t{1} << 20, ' ') + "\n"; }

Table in_pieces(const Strings& pieces) {
  CsvReader reader("cohort.csv", {});
  for (const auto& piece : pieces) reader.feed(piece);
  return reader.finish();
}

struct Dialect {
  char separator;
  std::string_view line_end;
  bool quotes_all;
  bool pads;
};

std::string random_cell(Random& random) {
  static constexpr std::array<std::string_view, 14> kParts{"a", "Z",  "7",  "0.5",  ",",  ";", "\t",
                                                           "|", "\"", "\n", "\r\n", "\r", " ", "é"};
  if (random.next_below(6) == 0) return "";
  std::string cell = "x";
  for (size_t parts = random.next_below(4); parts > 0; --parts) cell += kParts.at(random.next_below(kParts.size()));
  return cell + "y";
}

std::string written_row(const Strings& cells, const Dialect& dialect) {
  Strings written;
  for (const auto& cell : cells) {
    std::string text;
    for (const char c : cell) text.append(c == '"' ? 2 : 1, c);
    const bool quoted =
        dialect.quotes_all || cell.contains(dialect.separator) || cell.find_first_of("\"\r\n") != std::string::npos;
    if (quoted) text = concat("\"", text, "\"");
    written.push_back(dialect.pads ? concat(" ", text, "\u00a0") : text);
  }
  return concat(join(written, {&dialect.separator, 1}), dialect.line_end);
}

}  // namespace

TEST_CASE("Each separator and line end gives the same table", "[csv]") {
  for (const auto& [mark, name] : {std::pair{",", "comma"}, {";", "semicolon"}, {"\t", "tab"}, {"|", "pipe"}}) {
    for (const char* end : {"\n", "\r\n", "\r"}) {
      const Table table = csv(concat("id", mark, "age", end, "a", mark, "71", end, "b", mark, "58"));
      CHECK(table.reading().separator == name);
      CHECK(names_of(table) == Strings{"id", "age"});
      CHECK(texts_of(table, "age") == Strings{"71", "58"});
      CHECK(table.place(1) == "line 3");
    }
  }
}

TEST_CASE("Decimal commas do not pass for separators", "[csv]") {
  CHECK(numbers_of(csv("id;risk, %\na;0,5\nb;0,25\n"), "risk, %") == Doubles{0.5, 0.25});
}

TEST_CASE("Quoted cells keep separators, quotes and line breaks, and lines are still counted", "[csv]") {
  const Table table = csv("id,note\na,\"x, \"\"y\"\"\"\nb,\"one\r\ntwo\nthree\"\nc,5'11\"\nd,\"A\" ward\n");
  CHECK(texts_of(table, "note") == Strings{"x, \"y\"", "one\r\ntwo\nthree", "5'11\"", "\"A\" ward"});
  CHECK(table.place(2) == "line 6");
}

TEST_CASE("Excel's sep= line and the separator setting decide the separator", "[csv]") {
  const Table table = csv("sep=,\r\na;b,c\r\n1;2,3\r\n");
  CHECK(names_of(table) == Strings{"a;b", "c"});
  CHECK(table.place(0) == "line 3");
  CHECK(names_of(csv("\"sep=,\"\na;b,c\n1;2,3\n")) == Strings{"a;b", "c"});
  CHECK(names_of(csv("a;b,c\n1;2,3\n", {.separator = "comma"})) == Strings{"a;b", "c"});
  CHECK(names_of(csv("sep=;;;\na;b;c\n1;2;3\n")) == Strings{"a", "b", "c"});
}

TEST_CASE("A header that merely starts like a sep= line is kept", "[csv]") {
  const Table table = csv("sep=1,age\n0,71\n1,58\n");
  CHECK(names_of(table) == Strings{"sep=1", "age"});
  CHECK(table.size() == 2);
}

TEST_CASE("Title rows, empty rows and empty columns are passed over", "[csv]") {
  const Table table =
      csv("Sepsis extract,,,,\nRun on,2024-01-01,,,\n\n,id,,age,y\n,a,,71,1\n,,,,\n,b,,58,0\n,c,,64,0\n,d,,80,1\n\n");
  CHECK(names_of(table) == Strings{"id", "age", "y"});
  CHECK(texts_of(table, "id") == Strings{"a", "b", "c", "d"});
  CHECK(table.reading().header_row == 4);
  CHECK(table.reading().title_rows == 2);
  CHECK(table.place(1) == "line 7");
}

TEST_CASE("The header row setting overrides the search", "[csv]") {
  const Table table = csv("ID,Age,Died\nid,age,y\na,71,1\n", {.header_row = 2});
  CHECK(names_of(table) == Strings{"id", "age", "y"});
  CHECK(table.size() == 1);
}

TEST_CASE("R's and pandas' row names become an unnamed column", "[csv]") {
  for (const char* header : {R"("","age","y")", R"("age","y")", "Unnamed: 0,age,y"}) {
    CAPTURE(header);
    const Table table = csv(concat(header, "\n\"1\",71,1\n\"2\",58,0\n"));
    CHECK(table.columns().front().unnamed());
    CHECK(numbers_of(table, "age") == Doubles{71, 58});
    CHECK(numbers_of(table, "y") == Doubles{1, 0});
  }
}

TEST_CASE("Space, a byte order mark and Excel's text formula are dropped from cells", "[csv]") {
  const Table table = csv("\ufeff id ,\u00a0ward\n=\"007\", \"ICU\" \n\"=\"\"008\"\"\",ED\u200b\n");
  CHECK(names_of(table) == Strings{"id", "ward"});
  CHECK(texts_of(table, "id") == Strings{"007", "008"});
  CHECK(texts_of(table, "ward") == Strings{"ICU", "ED"});
}

TEST_CASE("UTF-8 text that was decoded as windows-1252 is refused", "[csv]") {
  CHECK(REFUSAL(csv("ï»¿id,y\na,1\n")) ==
        "[input.encoding] cohort.csv is UTF-8 text. Set the encoding (--encoding) to utf-8.");
}

TEST_CASE("A row with too few or too many cells is refused with its line", "[csv]") {
  CHECK(REFUSAL(csv("id,age,y\na,71,1\nb,58,0\nc,6")) ==
        "[input.skip_lines] cohort.csv, line 4 (starting \"c\") has 2 cells but the header at line 1 has 3. "
        "Complete that row; if it is the last, the file may be cut off. If it is not a patient, skip it (--skip-line "
        "4).");
  CHECK(REFUSAL(csv("id,age,y\na,71,5,1\nb,58,0\nc,60,0\n")) ==
        "[input.skip_lines] cohort.csv, line 2 (starting \"a\") has 4 cells but the header at line 1 has 3. "
        "Put quotes around any cell that holds the separator, or remove the extra cells. If it is not a patient, skip "
        "it (--skip-line 2).");
}

TEST_CASE("An unclosed quote is refused, and never swallows the rows after it", "[csv]") {
  const std::string refusal =
      "[] cohort.csv, line 3 opens a quote that is never properly closed. "
      "Close the quote, and double any quote inside a cell; if it is the last line, the file may be cut off.";
  CHECK(REFUSAL(csv("id,note\na,x\nb,\"open\nc,y\n")) == refusal);
  CHECK(REFUSAL(csv("id,note\na,x\nb,\"open\nc,y\nd,\"other\"\n")) == refusal);
}

TEST_CASE("A file with no patients, a totals row or zero bytes is refused", "[csv]") {
  CHECK(REFUSAL(csv(" \n\n")) == "[] cohort.csv is empty. Export it again with the data in it.");
  CHECK(REFUSAL(csv("id,y\n")) == "[] cohort.csv has no rows of data. Export it again with the patients in it.");
  CHECK(REFUSAL(csv("id,y\na,1\n", {.header_row = 9})) ==
        "[input.header_row] cohort.csv is empty from the header row (--header-row) on.");
  CHECK(REFUSAL(csv("id,y\na,1\nb,0\nTotal,1\n")) ==
        "[input.skip_lines] cohort.csv, line 4 starts with \"Total\" and looks like a summary row. If it is not a "
        "patient, skip it (--skip-line 4).");
  CHECK(texts_of(csv("resection,y\ntotal,1\npartial,0\ntotal,1\n"), "y").size() == 3);
  CHECK(REFUSAL(csv({"i\0d\0", 4})) ==
        "[input.encoding] cohort.csv holds zero bytes, so it is not plain text. If it was saved as UTF-16 or "
        "\"Unicode text\", set the encoding (--encoding) to utf-16le; else export it as CSV, .xlsx or Parquet.");
}

TEST_CASE("A table is refused just past each size limit", "[csv]") {
  CHECK(REFUSAL(check_table_size("t", 2e6, 25)) == "not refused");
  CHECK(REFUSAL(check_table_size("t", 2e6 + 1, 1)) ==
        "[] t has more than 2000000 rows, which is the limit. Use a sample or a shorter period.");
  CHECK(REFUSAL(check_table_size("t", 2e6, 26)) ==
        "[] t has more than 50000000 cells, which is the limit. Keep only the columns in use.");
  const std::string widest = join(Strings(5000, "a"), ",");
  CHECK(csv(concat(widest, "\n", join(Strings(5000, "1"), ","))).columns().size() == 5000);
  CHECK(REFUSAL(csv(concat(widest, ",a\n", widest, ",a"))) ==
        "[] cohort.csv has more than 5000 columns, which is the limit. Keep only those in use.");
}

TEST_CASE("Rows keep their text across the blocks that store a column", "[csv]") {
  Strings ids;
  for (int i = 0; i < 17'000; ++i) ids.push_back(concat(i));
  CHECK(texts_of(csv("id\n" + join(ids, "\n")), "id") == ids);
}

TEST_CASE("A cut inside the no-break space after a quoted line break is no stray quote", "[csv]") {
  const Table table = in_pieces({"id,note\na,x\n" + past_the_sample(), "b,\"one\ntwo\"\xc2", "\xa0\n"});
  CHECK(texts_of(table, "note") == Strings{"x", "one\ntwo"});
}

TEST_CASE("Random tables read back the same in any dialect and however they are cut", "[csv]") {
  for (uint64_t seed = 0; seed < 120; ++seed) {
    CAPTURE(seed);
    Random random(seed, "csv");
    const Dialect dialect{std::string_view(",;\t|").at(random.next_below(4)),
                          std::array<std::string_view, 3>{"\n", "\r\n", "\r"}.at(random.next_below(3)),
                          random.next_below(2) == 0, random.next_below(3) == 0};
    Strings names{"id"};
    for (size_t more = 1 + random.next_below(4); more > 0; --more) names.push_back(concat("c", more));
    std::string head = written_row(names, dialect);
    std::string tail;
    std::vector<Strings> columns(names.size());
    for (size_t row = 0; row < 16; ++row) {
      Strings cells{concat(row)};
      while (cells.size() < names.size()) cells.push_back(random_cell(random));
      for (size_t i = 0; i < cells.size(); ++i) columns[i].push_back(cells[i]);
      (row < 4 ? head : tail) += written_row(cells, dialect);
    }
    if (random.next_below(2) == 0) tail.resize(tail.size() - dialect.line_end.size());

    Strings pieces{seed % 4 == 0 ? head + past_the_sample() : head};
    for (size_t at = 0; at < tail.size(); at += pieces.back().size())
      pieces.push_back(tail.substr(at, 1 + random.next_below(5)));
    const Table table = in_pieces(pieces);
    REQUIRE(names_of(table) == names);
    for (size_t i = 0; i < names.size(); ++i) CHECK(texts_of(table, names[i]) == columns[i]);
    if (seed % 4 == 0) CHECK(table.place(15) == csv(join(pieces, "")).place(15));
  }
}

}  // namespace wardcheck::test
