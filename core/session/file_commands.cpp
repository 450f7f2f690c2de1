// The commands by which the engine brings files into the core.
#include "models/onnx/facts.h"
#include "session/command.h"
#include "session/preview.h"
#include "session/settings.h"
#include "table/file_kind.h"

namespace wardcheck {
namespace {

struct FileRequest {
  std::string path;
  std::string text;
  std::string sha256;
  WARDCHECK_FIELDS(FileRequest, path, text, sha256)
};

struct Sighting {
  std::string name;
  std::vector<uint8_t> head;  // its first bytes
  double size = 0;
  std::string wanted;
  WARDCHECK_FIELDS(Sighting, name, head, size, wanted)
};

struct TableSize {
  std::string name;
  std::string format;
  double rows = 0;
  double columns = 0;
  double expanded_bytes = 0;
  WARDCHECK_FIELDS(TableSize, name, format, rows, columns, expanded_bytes)
};

// Which of a table's columns the engine is about to use: those that the study names, those too from which roles can be
// guessed, or all of them.
WARDCHECK_ENUM(ColumnUse, named, guessed, all)

struct TableStart {
  std::string name;
  std::string format;
  StudyDocument study;
  Need need;
  double size = 0;
  ColumnUse use{};
  WARDCHECK_FIELDS(TableStart, name, format, study, need, size, use)
};

struct SheetFacts {
  std::string name;
  size_t hidden_rows = 0;
  WARDCHECK_FIELDS(SheetFacts, name, hidden_rows)
};

struct ColumnPlan {
  Strings names;
  size_t rows = 0;
  WARDCHECK_FIELDS(ColumnPlan, names, rows)
};

struct UnreadableColumn {
  std::string name;
  std::string type;
  WARDCHECK_FIELDS(UnreadableColumn, name, type)
};

struct SheetRows {
  JsonPart rows;
  WARDCHECK_FIELDS(SheetRows, rows)
};

struct ModelFile {
  std::string path;
  JsonPart graph;
  double bytes = 0;
  std::vector<InputFile> side_files;
  WARDCHECK_FIELDS(ModelFile, path, graph, bytes, side_files)
};

struct BundleFiles {
  Strings files;
  WARDCHECK_FIELDS(BundleFiles, files)
};

struct Needs {
  StudyDocument study;  // with its defaults
  std::vector<Need> needs;
  WARDCHECK_FIELDS(Needs, study, needs)
};

FileKind recognise(Session& /*session*/, const Sighting& file) {
  return recognise_file(file.name, std::string(file.head.begin(), file.head.end()), file.size, file.wanted);
}

void check_size(Session& /*session*/, const TableSize& table) {
  check_table_size(table.name, table.rows, table.columns);
  check_expanded_size(table.name, table.format, table.expanded_bytes);
}

Needs list_needs(Session& session, const StudyRequest& request) {
  const Settings settings = study_format().read(request.study);
  return {study_format().write(settings), needed_files(settings, session.workspace.bundle_files)};
}

ReadOptions options_for(const Session& session, const TableStart& table) {
  // A smaller file is kept whole, so that choosing another column does not mean reading it again.
  constexpr double kLargeFile = 16e6;
  const Settings settings = study_format().read(table.study);
  ReadOptions options = read_options(settings, table.need.role);
  // Any column of an outcomes table may tell its kinds of event apart.
  if (table.size < kLargeFile || table.use == ColumnUse::all || table.need.role == "outcomes") return options;
  if (const auto mentions = column_mentions(settings, session.workspace))
    options.wanted.emplace(*mentions, table.use == ColumnUse::guessed);
  return options;
}

void begin_table(Session& session, const TableStart& table) {
  session.intake = std::make_unique<TableIntake>(table.name, table.format, options_for(session, table));
}

bool table_suffices(Session& session, const TableStart& table) {
  return session.workspace.table(table.need.key).suffices_for(options_for(session, table));
}

void end_table(Session& session, const FileRequest& file) {
  const auto table = std::make_shared<Table>(std::exchange(session.intake, nullptr)->finish());
  session.workspace.files[file.path] = {.table = table, .as_read = table};
}

void add_model(Session& session, const ModelFile& file) {
  const auto facts = std::make_shared<ModelFacts>(read_model_facts(file_name(file.path), *file.graph.json));
  session.workspace.files[file.path] = {.model = facts, .bytes = file.bytes, .side_files = file.side_files};
}

void preview_table(Session& session, const FileRequest& file, TableShape& shape) {
  schedule_table_preview(session.workspace.table(file.path), session.steps, shape);
}

}  // namespace

Commands file_commands() {
  return {
      command("recognise", recognise),
      command("check_size", check_size),
      command(
          "parse",
          +[](Session&, const FileRequest& file) { return Document{json_text(parse_json(file.text, file.path))}; }),
      command(
          "set_bundle_files",
          +[](Session& session, const BundleFiles& bundle) { session.workspace.bundle_files = bundle.files; }),
      command("needs", list_needs),
      command("begin_table", begin_table),
      command(
          "add_rows", +[](Session& session, const SheetRows& sheet) { session.intake->add_rows(*sheet.rows.json); }),
      command(
          "name_sheet", +[](Session& session,
                            const SheetFacts& sheet) { session.intake->name_sheet(sheet.name, sheet.hidden_rows); }),
      command(
          "plan_columns", +[](Session& session,
                              const ColumnPlan& plan) { return session.intake->plan_columns(plan.names, plan.rows); }),
      command(
          "add_unreadable_column",
          +[](Session& session, const UnreadableColumn& column) {
            session.intake->add_unreadable_column(column.name, column.type);
          }),
      command("end_table", end_table),
      command("table_suffices", table_suffices),
      command("add_model", add_model),
      command(
          "add_document",
          +[](Session& session, const FileRequest& file) { session.workspace.files[file.path] = {.text = file.text}; }),
      command(
          "set_digest", +[](Session& session,
                            const FileRequest& file) { session.workspace.files.at(file.path).sha256 = file.sha256; }),
      command(
          "forget", +[](Session& session, const FileRequest& file) { session.workspace.files.erase(file.path); }),
      long_command("table", preview_table),
  };
}

}  // namespace wardcheck
