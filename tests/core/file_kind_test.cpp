#include "table/file_kind.h"

#include "fixtures.h"
#include "support.h"

namespace wardcheck::test {
namespace {

std::string kind_of_fixture(std::string_view name) {
  const std::string bytes = fixture_bytes(concat("tables/", name));
  return name_of(recognise_file(name, bytes.substr(0, 64), static_cast<double>(bytes.size()), "table"));
}

}  // namespace

TEST_CASE("A file is known by its first bytes, whatever its name", "[file_kind]") {
  CHECK(kind_of_fixture("clean.csv") == "text");
  CHECK(kind_of_fixture("plain.parquet") == "parquet");
  CHECK(kind_of_fixture("plain.xlsx") == "xlsx");
  CHECK(recognise_file("cohort.csv", "PK\x03\x04", 100, "table") == FileKind::xlsx);
  CHECK(recognise_file("model.bin", "\x08\x09", 100, "any") == FileKind::onnx);
  CHECK(recognise_file("study.YAML", "input:", 100, "any") == FileKind::document);
}

TEST_CASE("A wrong file is named for what it is, with the way out", "[file_kind]") {
  CHECK(REFUSAL(kind_of_fixture("table.pkl")) ==
        "[] table.pkl is a Python pickle or joblib file, which only Python can run. "
        "Ask its author for an ONNX export (skl2onnx, onnxmltools or torch.onnx), or for a column of its scores.");
  CHECK(REFUSAL(kind_of_fixture("lfs_pointer.csv")) ==
        "[] lfs_pointer.csv is a Git LFS pointer, not the file itself. Run \"git lfs pull\" to fetch it.");
  CHECK(REFUSAL(recognise_file("a.rds", "\x1f\x8b", 9, "table")) ==
        "[] a.rds is an R data file (.rds or .RData). Open it in its own program and export it as CSV, .xlsx or "
        "Parquet.");
  CHECK(REFUSAL(recognise_file("a.csv", "$FL2", 9, "table")) ==
        "[] a.csv is an SPSS file (.sav). Open it in its own program and export it as CSV, .xlsx or Parquet.");
  CHECK(REFUSAL(recognise_file("a.xls", "\xd0\xcf\x11\xe0", 9, "table")) ==
        "[] a.xls is an old Excel workbook (.xls) or one with a password. Save it from Excel as .xlsx or CSV, with no "
        "password.");
  CHECK(REFUSAL(recognise_file("a.csv", "", 0, "table")) == "[] a.csv is empty (0 bytes). Copy or export it again.");
  CHECK(REFUSAL(recognise_file("a.onnx", "\x08", 9, "table")) ==
        "[] a.onnx is an ONNX model, not a table. Give it as a model (--model).");
  CHECK(REFUSAL(recognise_file("a.onnx", "id,y", 9, "model"))
            .starts_with("[] a.onnx is not an ONNX model, nor a formula"));
}

TEST_CASE("A file is refused just past its size limit", "[file_kind]") {
  CHECK(recognise_file("a.csv", "id", 0x1p30, "table") == FileKind::text);
  CHECK(REFUSAL(recognise_file("a.csv", "id", 0x1p30 + 1, "table")) ==
        "[] a.csv has 1025 MB, and the limit is 1024 MB. Keep only the columns and rows in use.");
  CHECK(REFUSAL(recognise_file("a.onnx", "\x08", 501 * 0x1p20, "model")) ==
        "[] a.onnx has 501 MB, and the limit is 500 MB. Use a column of its scores instead.");
  CHECK(REFUSAL(check_expanded_size("a.xlsx", "xlsx", 401 * 0x1p20)) ==
        "[] a.xlsx unpacks to 401 MB, and the limit is 400 MB. Keep only the columns and rows in use, or save it as "
        "CSV.");
}

}  // namespace wardcheck::test
