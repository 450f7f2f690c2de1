#include "analyses/operating_points/operating_points.h"

#include "base/limits.h"
#include "table/number.h"

namespace wardcheck {
namespace {

constexpr std::string_view kSetting = "evaluation.threshold_table";

Doubles read_thresholds(const Settings& settings) {
  const Strings given = settings.get<OperatingPointOptions>().thresholds;
  if (given.size() > limits::kTabledThresholds) {
    refuse({Cause::past_limit, kSetting}, "The table (--threshold-table) has ", given.size(),
           " thresholds, and the limit is ", limits::kTabledThresholds, ".");
  }
  return collect(given, [](const std::string& text) {
    const double threshold = plain_number(text);
    if (!std::isfinite(threshold))
      refuse({Cause::invalid_setting, kSetting}, "The table of thresholds (--threshold-table) has ", in_quotes(text),
             ". Give each as a number with a decimal point, such as 0.15.");
    return threshold;
  });
}

Cost check_table(const Draft& draft, const Settings& settings) {
  if (read_thresholds(settings).empty() || draft.kind().gives_one_risk()) return {};
  refuse({Cause::invalid_setting, kSetting, "", {{std::string(kSetting), ""}}},
         "A table of thresholds (--threshold-table) needs the risk of one event, and this study is ", draft.kind().name,
         ".");
}

class OperatingPoints final : public Analysis {
 public:
  OperatingPoints(const Study& study, Doubles thresholds) : study_(&study), thresholds_(std::move(thresholds)) {}

  void schedule(Steps& /*steps*/, Resampling& /*resampling*/) override {}

  void conclude(size_t model, Conclusions& conclusions) override {
    const Thresholds sorted(*study_->current.scored[model]);
    conclusions.report.add(OperatingPointsPart{collect(thresholds_, [&](double one) { return sorted.at(one); })});
  }

  void conclude(Conclusions& /*conclusions*/) override {}

 private:
  const Study* study_;
  Doubles thresholds_;
};

std::unique_ptr<Analysis> start_table(const Study& study, const Settings& settings, Notices& /*notices*/) {
  const Doubles thresholds = read_thresholds(settings);
  if (thresholds.empty()) return nullptr;
  const auto beyond = std::ranges::find_if(thresholds, [](double one) { return one < 0 || one > 1; });
  if (beyond != thresholds.end() && std::ranges::all_of(study.current.scored, &Scored::probabilities)) {
    refuse({Cause::invalid_setting, kSetting}, "The table of thresholds (--threshold-table) has ", *beyond,
           ", but these risks lie between 0 and 1. For 15%, give 0.15.");
  }
  return std::make_unique<OperatingPoints>(study, thresholds);
}

}  // namespace

SettingTable OperatingPointOptions::settings() {
  return {
      {kSetting, "--threshold-table <number...>", &OperatingPointOptions::thresholds, "Thresholds to tabulate",
       "What each model would flag, find and miss at each of them."},
  };
}

AnalysisKind operating_points_analysis() {
  return {.options = option_group<OperatingPointOptions>(),
          .check = check_table,
          .start = start_table,
          .model_part = part_type<Omittable<OperatingPointsPart>>};
}

}  // namespace wardcheck
