#include "open_study.h"

#include <cstring>

#include "session/session.h"

namespace wardcheck::test {
namespace {

Doubles score(const Batch& batch, const Predict& predict) {
  const Tensor& tensor = batch.tensors.front();
  Doubles inputs(tensor.width);
  const size_t row_bytes = inputs.size() * sizeof(double);
  Doubles answer;
  for (size_t row = 0; row < batch.rows; ++row) {
    std::memcpy(inputs.data(), &tensor.bytes.at(row * row_bytes), row_bytes);
    append(answer, predict(inputs));
  }
  return answer;
}

}  // namespace

OpenStudy::OpenStudy(std::string_view cohort, std::string path)
    : session_(std::make_unique<Session>()), path_(std::move(path)) {
  if (!path_.empty()) table(path_, cohort);
}

OpenStudy::~OpenStudy() = default;

OpenStudy& OpenStudy::table(const std::string& path, std::string_view text) {
  ask("begin_table", concat(R"("format": "text", "study": {}, "name": )", json_string(file_name(path))));
  session_->intake->add_text(text);
  ask("end_table", R"("path": )" + json_string(path));
  return *this;
}

OpenStudy& OpenStudy::model(const std::string& name, const Strings& features, Predict predict,
                            std::string_view more_settings) {
  const std::string path = concat(R"("path": ")", name, R"(.onnx")");
  ask("add_model", concat(path, R"(, "bytes": 1, "side_files": [], "graph": {"nodes": [],
      "outputs": [{"name": "p", "type": "float64"}],
      "inputs": [{"name": "X", "type": "float64", "shape": [null, )",
                          features.size(), "]}]}"));
  model_settings_.push_back(concat("{", path, R"(, "features": [)", quoted_list(features), "]", more_settings, "}"));
  models_[name] = std::move(predict);
  return *this;
}

std::string OpenStudy::study(std::string_view settings) const {
  return concat(R"("study": {"input.path": )", json_string(path_), R"(, "models": [)", join(model_settings_, ","), "]",
                settings.empty() ? "" : ",", settings, "}");
}

Fixture OpenStudy::ask(std::string_view question, std::string_view request) {
  return Fixture::parse(session_->ask(question, concat("{", request, "}")));
}

std::vector<Sheet> OpenStudy::work(std::string_view name, std::string_view request) {
  session_->start(name, concat("{", request, "}"));
  run_here(session_->steps, [&](const Batch& batch) { return score(batch, models_.at(file_stem(batch.model))); });
  return {session_->outbox.begin(), session_->outbox.end()};
}

void OpenStudy::run(std::string_view settings) { work("run", study(settings)); }

Fixture OpenStudy::evaluate(std::string_view settings) {
  run(settings);
  return ask("report");
}

Fixture OpenStudy::release(std::string_view policy, std::string_view settings) {
  ask("propose_release", concat(R"("uniforms": [)", join(Strings(64, "0.25"), ","), R"(], "study": {"release": )",
                                policy, settings.empty() ? "" : ",", settings, "}"));
  return ask("record_release", concat(R"("id": "1", "now": "2026-01-05", "digest": ")", std::string(64, 'a'), "\""));
}

std::string table_text(std::string_view header, size_t rows, const std::function<std::string(size_t)>& row) {
  std::string text = concat(header, "\n");
  for (size_t i = 0; i < rows; ++i) text += row(i) + "\n";
  return text;
}

const SheetColumn& column_of(const Sheet& sheet, std::string_view name) {
  return sheet.columns.at(std::ranges::find(sheet.columns, name, &SheetColumn::name) - sheet.columns.begin());
}

bool has_notice(const Fixture& report, std::string_view code) {
  return std::ranges::count(report["notices"].each("code"), code) > 0;
}

double pairwise_auroc(const Doubles& truth, const Doubles& scores) {
  double wins = 0;
  double pairs = 0;
  for (size_t event = 0; event < truth.size(); ++event) {
    for (size_t other = 0; truth[event] == 1 && other < truth.size(); ++other) {
      if (truth[other] == 1) continue;
      ++pairs;
      wins += (scores[event] > scores[other] ? 0.5 : 0) + (scores[event] >= scores[other] ? 0.5 : 0);
    }
  }
  return ratio(wins, pairs);
}

}  // namespace wardcheck::test
