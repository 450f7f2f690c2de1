#include "table/file_kind.h"

#include <array>
#include <cmath>

#include "base/limits.h"
#include "base/refusal.h"

namespace wardcheck {
namespace {

using namespace std::string_view_literals;

struct Foreign {
  std::string_view magic;
  std::string_view extension;
  std::string_view what;
  std::string_view way_out;
};

constexpr std::string_view kConvertModel =
    "Ask its author for an ONNX export (skl2onnx, onnxmltools or torch.onnx), or for a column of its scores.";
constexpr std::string_view kExportTable = "Open it in its own program and export it as CSV, .xlsx or Parquet.";
constexpr std::string_view kUnpack = "Unpack it and use the file inside.";
constexpr std::string_view kPickle = "a Python pickle or joblib file, which only Python can run";
constexpr std::string_view kRData = "an R data file (.rds or .RData)";

// A row matches by its first bytes if it gives any, and by its extension if it gives one.
constexpr auto kForeign = std::to_array<Foreign>({
    {"version https://git-lfs", "", "a Git LFS pointer, not the file itself", "Run \"git lfs pull\" to fetch it."},
    {"\x80\x02", "", kPickle, kConvertModel},
    {"\x80\x03", "", kPickle, kConvertModel},
    {"\x80\x04", "", kPickle, kConvertModel},
    {"\x80\x05", "", kPickle, kConvertModel},
    {"\x78\x9c", "", kPickle, kConvertModel},
    {"", ".joblib", kPickle, kConvertModel},
    {"", ".pkl", kPickle, kConvertModel},
    {"PK", ".pt", "a PyTorch checkpoint", kConvertModel},
    {"PK", ".pth", "a PyTorch checkpoint", kConvertModel},
    {"\x89HDF", "", "an HDF5 file, such as a Keras model", kConvertModel},
    {"", ".rds", kRData, kExportTable},
    {"", ".rdata", kRData, kExportTable},
    {"RDX", ".rda", kRData, kExportTable},
    {"X\n\0\0\0"sv, "", kRData, kExportTable},
    {"$FL2", "", "an SPSS file (.sav)", kExportTable},
    {"$FL3", "", "an SPSS file (.sav)", kExportTable},
    {"<stata_dta>", "", "a Stata file (.dta)", kExportTable},
    {"", ".sas7bdat", "a SAS data set", kExportTable},
    {"ARROW1", "", "an Arrow or Feather file", kExportTable},
    {"SQLite format", "", "an SQLite database", kExportTable},
    {"\xd0\xcf\x11\xe0", "", "an old Excel workbook (.xls) or one with a password",
     "Save it from Excel as .xlsx or CSV, with no password."},
    {"PK", ".ods", "an OpenDocument spreadsheet", kExportTable},
    {"PK", ".numbers", "a Numbers spreadsheet", kExportTable},
    {"PK", ".xlsb", "a binary Excel workbook (.xlsb)", kExportTable},
    {"PK", ".zip", "a zip archive", kUnpack},
    {"\x1f\x8b", ".tar.gz", "a packed folder", kUnpack},
    {"\x1f\x8b", ".tgz", "a packed folder", kUnpack},
    {"\x1f\x8b", ".rda", kRData, kExportTable},
    {"%PDF", "", "a PDF document", "Export the table itself as CSV, .xlsx or Parquet."},
    {"\x89PNG", "", "a picture", "Export the table itself as CSV, .xlsx or Parquet."},
    {"\xff\xd8\xff", "", "a picture", "Export the table itself as CSV, .xlsx or Parquet."},
    {"<!DOCTYPE", "", "a web page", "Download the file itself, or export the table as CSV, .xlsx or Parquet."},
    {"<!doctype", "", "a web page", "Download the file itself, or export the table as CSV, .xlsx or Parquet."},
    {"<html", "", "a web page", "Download the file itself, or export the table as CSV, .xlsx or Parquet."},
    {"<?xml", "", "an XML file", kExportTable},
});

FileKind kind_of(const std::string& folded_name, std::string_view head) {
  if (head.starts_with("\x1f\x8b")) return FileKind::gzip;
  if (head.starts_with("PAR1")) return FileKind::parquet;
  if (head.starts_with("PK\x03\x04")) return FileKind::xlsx;
  // ONNX has no signature, but every exporter writes the IR version first, and that field starts with this byte.
  if (head.starts_with('\x08')) return FileKind::onnx;
  return is_named_as_document(folded_name) ? FileKind::document : FileKind::text;
}

void check_size(std::string_view name, std::string_view verb, double size, double limit, std::string_view way_out) {
  constexpr double kMegabyte = 1024 * 1024;
  if (size <= limit) return;
  refuse({Cause::past_limit, "", name}, name, verb, std::ceil(size / kMegabyte), " MB, and the limit is ",
         limit / kMegabyte, " MB. ", way_out);
}

}  // namespace

bool is_named_as_document(std::string_view name) {
  return std::ranges::any_of(std::array{".json", ".yaml", ".yml"},
                             [&](auto ending) { return fold(name).ends_with(ending); });
}

FileKind recognise_file(std::string_view name, std::string_view head, double size, std::string_view wanted) {
  if (size == 0) refuse({Cause::unreadable_file, "", name}, name, " is empty (0 bytes). Copy or export it again.");
  if (wanted == "weights" || wanted == "document" || wanted == "formula") {
    check_size(name, " has ", size, wanted == "weights" ? limits::kModelBytes : limits::kDocumentBytes, "");
    return FileKind::document;
  }
  const std::string folded = fold(name);
  for (const Foreign& foreign : kForeign) {
    if (head.starts_with(foreign.magic) && folded.ends_with(foreign.extension)) {
      refuse({Cause::wrong_kind_of_file, "", name}, name, " is ", foreign.what, ". ", foreign.way_out);
    }
  }
  const FileKind kind = kind_of(folded, head);
  if (wanted == "model" || (wanted == "any" && (kind == FileKind::onnx || folded.ends_with(".onnx")))) {
    if (kind != FileKind::onnx)
      refuse({Cause::wrong_kind_of_file, "", name}, name, " is not an ONNX model, nor a formula in a .yaml file. ",
             kConvertModel);
    check_size(name, " has ", size, limits::kModelBytes, "Use a column of its scores instead.");
    return kind;
  }
  if (wanted == "unpacked" && kind != FileKind::text)
    refuse({Cause::wrong_kind_of_file, "", name}, name, " is packed, and what it holds is not a CSV table. ", kUnpack);
  if (wanted == "table" && kind == FileKind::onnx)
    refuse({Cause::wrong_kind_of_file, "", name}, name,
           " is an ONNX model, not a table. Give it as a model (--model).");
  if (wanted == "table" && kind == FileKind::document)
    refuse({Cause::wrong_kind_of_file, "", name}, name, " is JSON or YAML, not a table. ", kExportTable);
  if (kind == FileKind::text && folded.ends_with(".parquet")) {
    refuse({Cause::unreadable_file, "", name}, name,
           " does not start as a Parquet file does. It may be damaged or misnamed: export it again.");
  }
  check_size(name, " has ", size, kind == FileKind::document ? limits::kDocumentBytes : limits::kTableBytes,
             "Keep only the columns and rows in use.");
  return kind;
}

void check_expanded_size(std::string_view name, std::string_view kind, double bytes) {
  check_size(name, " unpacks to ", bytes, kind == "xlsx" ? limits::kWorkbookExpandedBytes : limits::kTableBytes,
             concat("Keep only the columns and rows in use", kind == "gzip" ? "." : ", or save it as CSV."));
}

}  // namespace wardcheck
