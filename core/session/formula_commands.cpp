// The commands for derived columns, the formula editor and updated models.
#include "analyses/update/update.h"
#include "formula/coefficients.h"
#include "formula/derive.h"
#include "formula/review.h"
#include "pasteur/adapter.h"
#include "session/command.h"
#include "session/settings.h"

namespace wardcheck {
namespace {

struct FormulaFile {
  std::string name;
  std::string text;  // JSON, with text for every scalar
  WARDCHECK_FIELDS(FormulaFile, name, text)
};

struct FormulaRequest {
  FormulaText formula;
  std::string cohort;  // the path of a table, which need not have been read
  WARDCHECK_FIELDS(FormulaRequest, formula, cohort)
};

struct CoefficientsRequest {
  std::string text;
  std::string cohort;
  WARDCHECK_FIELDS(CoefficientsRequest, text, cohort)
};

const Table* table_if_read(const Session& session, const std::string& path) {
  const File* const file = session.workspace.find(path);
  return file == nullptr ? nullptr : file->table.get();
}

// A column goes to each cohort, or to the outcomes table if only that has what it is made from. Those before a refused
// one stay, so that the form can still list them.
void derive_columns(Session& session, const StudyRequest& request) {
  const Settings settings = study_format().read(request.study);
  std::vector<File*> cohorts;
  std::vector<File*> outcomes;
  for (const Need& need : needed_files(settings, session.workspace.bundle_files)) {
    if (table_if_read(session, need.key) == nullptr) continue;
    File& file = session.workspace.files.at(need.key);
    file.table = file.as_read;
    file.notices.clear();
    if (includes(Strings{"cohort", "second_table", "reference"}, need.role) && !includes(cohorts, &file))
      cohorts.push_back(&file);
    if (need.role == "outcomes") outcomes.push_back(&file);
  }
  const Strings items = settings.get<DeriveOptions>().derive;
  if (!items.empty() && !settings.get<BundleOptions>().root.empty()) {
    refuse({Cause::invalid_setting, kDeriveSetting, "", {{std::string(kDeriveSetting), ""}}},
           "A bundle's rows are already made. Derive a column (--derive) when you make the bundle.");
  }
  for (const std::string& item : cohorts.empty() ? Strings{} : items) {
    const bool is_of_outcomes =
        !outcomes.empty() && !can_derive(*cohorts.front()->table, item) && can_derive(*outcomes.front()->table, item);
    for (File* file : is_of_outcomes ? outcomes : cohorts)
      file->table = std::make_shared<Table>(with_derived(*file->table, item, file->notices));
  }
}

FormulaText read_formula(Session& /*session*/, const FormulaFile& file) {
  return read_formula_text(file.name, file.text);
}

void check_formula(Session& /*session*/, const FormulaFile& file) {
  Formula(read_formula_text(file.name, file.text)).require_sound({file.name});
}

FormulaReview review(Session& session, const FormulaRequest& request) {
  return review_formula(request.formula, table_if_read(session, request.cohort));
}

PastedFormula from_coefficients(Session& session, const CoefficientsRequest& request) {
  return formula_from_coefficients(request.text, table_if_read(session, request.cohort));
}

std::vector<UpdatedFile> updated_models(Session& session, const Nothing& /*request*/) {
  const auto* const kept = session.results().run->kept.find<std::vector<UpdatedFile>>();
  return kept == nullptr ? std::vector<UpdatedFile>{} : *kept;
}

}  // namespace

Commands formula_commands() {
  return {command("derive", derive_columns),
          command("read_formula", read_formula),
          command("check_formula", check_formula),
          command("review_formula", review),
          command("formula_from_coefficients", from_coefficients),
          command("updated_models", updated_models)};
}

}  // namespace wardcheck
