// A whole study, driven as the engine drives it, with plain functions in place of ONNX models.
#pragma once

#include <map>

#include "fixtures.h"
#include "support.h"
#include "table/sheet.h"

namespace wardcheck {
struct Session;
}

namespace wardcheck::test {

using Predict = std::function<Doubles(const Doubles& inputs)>;

// Requests and settings are the members of a JSON object, without its braces. Settings may have dotted keys.
class OpenStudy {
 public:
  explicit OpenStudy(std::string_view cohort, std::string path = "cohort.csv");
  ~OpenStudy();
  OpenStudy(const OpenStudy&) = delete;
  OpenStudy& operator=(const OpenStudy&) = delete;

  OpenStudy& table(const std::string& path, std::string_view text);
  OpenStudy& model(const std::string& name, const Strings& features, Predict predict,
                   std::string_view more_settings = "");

  void run(std::string_view settings);
  Fixture evaluate(std::string_view settings);
  Fixture ask(std::string_view question, std::string_view request = "");

  // Gives the work's sheets; its answer is that to the question "result".
  std::vector<Sheet> work(std::string_view name, std::string_view request = "");

  // `settings` as a request, with the cohort and the models.
  [[nodiscard]] std::string study(std::string_view settings) const;

  // The decision, and if it allows, the `receipt` and the new `ledger`.
  Fixture release(std::string_view policy, std::string_view settings = "");

 private:
  std::unique_ptr<Session> session_;
  std::string path_;
  Strings model_settings_;
  std::map<std::string, Predict> models_;
};

// CSV text. Each row is its cells, joined by commas.
std::string table_text(std::string_view header, size_t rows, const std::function<std::string(size_t)>& row);

const SheetColumn& column_of(const Sheet& sheet, std::string_view name);

bool has_notice(const Fixture& report, std::string_view code);

// Over every pair, ties counting half.
double pairwise_auroc(const Doubles& truth, const Doubles& scores);

}  // namespace wardcheck::test
