#include "analyses/equity/equity.h"

#include "uncertainty/ratio.h"

namespace wardcheck {
namespace {

constexpr std::string_view kSetting = "evaluation.reference_groups";

constexpr std::array<std::string_view, 5> kMeasured{"flag_rate", "sensitivity", "specificity", "ppv", "oe_ratio"};

// 1 - specificity, with the support of the share that it is.
Statistic complement(const Statistic& share) {
  Statistic other = share;
  other.point = 1 - share.point;
  for (double& value : other.replicates) value = 1 - value;
  other.formula = {1 - share.formula.upper, 1 - share.formula.lower};
  return other;
}

// A group that is too small has none.
Measured measures_of(const Measured* group) {
  Measured measures;
  if (group == nullptr) return measures;
  for (const std::string_view name : kMeasured) {
    const bool is_turned = name == "specificity";
    measures.add(is_turned ? "false_positive_rate" : name, is_turned ? complement(group->at(name)) : group->at(name));
  }
  return measures;
}

Likeness likeness_of(const Estimate& ratio, const Band& band) {
  if (ratio.upper < band.lower || ratio.lower > band.upper) return Likeness::differs;
  return ratio.lower >= band.lower && ratio.upper <= band.upper ? Likeness::similar : Likeness::inconclusive;
}

// A column's name or a label may itself hold an equals sign.
bool is_about(const std::string& choice, const Grouping& grouping) {
  return fold(choice).starts_with(fold(grouping.name) + "=");
}

size_t reference_of(const Grouping& grouping, const Strings& choices) {
  Strings own = choices;
  std::erase_if(own, [&](const std::string& choice) { return !is_about(choice, grouping); });
  if (own.size() > 1)
    refuse({Cause::invalid_setting, kSetting}, in_quotes(grouping.name),
           " has two reference groups (--reference-group).");
  if (own.empty()) {
    const std::vector<Rows> members = grouping.members();
    return std::ranges::max_element(members, {}, &Rows::size) - members.begin();
  }
  const auto skipped = std::ranges::count(grouping.name, '=');
  const Strings parts = split(own.front(), '=');
  const std::string label = join(std::span(parts).subspan(skipped + 1), "=");
  if (const auto found = grouping.find(label)) return *found;
  refuse({Cause::invalid_setting, kSetting}, "The reference group (--reference-group) ", in_quotes(label),
         " is not in ", in_quotes(grouping.name), ". Its groups are ", quoted_list(grouping.labels), ".");
}

void check_choices(const std::vector<Grouping>& groupings, const Strings& choices) {
  for (const std::string& choice : choices) {
    const auto column = std::ranges::find_if(groupings, [&](const Grouping& one) { return is_about(choice, one); });
    if (column == groupings.end() || column->over_time) {
      refuse({Cause::invalid_setting, kSetting}, "The reference group (--reference-group) ", in_quotes(choice),
             " must be written COLUMN=LABEL, where the column is among the subgroups (--slice) and is no period.");
    }
    reference_of(*column, choices);
  }
}

class EquityAnalysis final : public Analysis {
 public:
  EquityAnalysis(const Study& study, EquityOptions options)
      : study_(&study), options_(std::move(options)), measured_(study.models.size()) {}

  void schedule(Steps& /*steps*/, Resampling& resampling) override {
    const ScoredCohort& cohort = study_->current;
    for (const Grouping& grouping : cohort.groupings) {
      if (grouping.over_time || grouping.labels.size() < 2) continue;
      // A verdict needs an interval, so the groups are resampled even if the study asks for no intervals of their own.
      Design design = study_->design(cohort, concat(name_of(cohort.role), " by ", grouping.name));
      design.group_of = grouping.group_of;
      measure(grouping, resampling.others.emplace_back(std::move(design)));
    }
  }

  void conclude(size_t model, Conclusions& conclusions) override {
    Named<Equity> columns;
    for (const auto& [grouping, groups] : measured_[model]) columns.add(grouping->name, compare(*grouping, groups));
    if (columns.empty()) return;
    find_in_equity(*study_, columns, conclusions);
    conclusions.report.add(EquityPart{std::move(columns)});
  }

  void conclude(Conclusions& /*conclusions*/) override {}

 private:
  using Groups = std::vector<const Measured*>;

  void measure(const Grouping& grouping, Resampler& resampler) {
    const KindMetrics& own = study_->kind().metrics();
    Metrics metrics = collect(kMeasured, [&](std::string_view name) { return find_metric(own.all, name); });
    metrics.push_back(own.observed);
    const std::vector<Rows> members = grouping.members();
    for (size_t model = 0; model < measured_.size(); ++model) {
      if (study_->models[model].threshold_is_default) continue;
      Groups& groups = measured_[model].emplace_back(&grouping, Groups(members.size())).second;
      for (size_t group = 0; group < members.size(); ++group) {
        if (study_->current.count_patients(members[group]) < study_->subgroups.min_slice_size) continue;
        groups[group] = &resampler.measure(
            {.scored = study_->current.scored[model], .metrics = metrics, .group = group, .paired = true});
      }
    }
  }

  [[nodiscard]] Equity compare(const Grouping& grouping, const Groups& groups) const {
    const size_t reference = reference_of(grouping, options_.reference_groups);
    Equity equity{grouping.labels[reference], {1 / (1 + options_.band), 1 + options_.band}};
    const Measured against = measures_of(groups[reference]);
    for (const auto& [name, measure] : against) equity.reference_values.add(name, measure.point);
    for (size_t group = 0; group < groups.size(); ++group) {
      const std::string& label = grouping.labels[group];
      equity.event_rates.add(label, groups[group] == nullptr
                                        ? kMissing
                                        : groups[group]->at(study_->kind().metrics().observed->name).point);
      if (group == reference) continue;
      equity.groups.add(label, ratios_of(measures_of(groups[group]), against, equity.band));
      equity.worst_first.push_back(label);
    }
    std::ranges::stable_sort(equity.worst_first, {}, [&](const std::string& label) {
      std::pair worst{Likeness::similar, HUGE_VAL};
      for (const auto& [name, ratio] : equity.groups.at(label)) worst = std::min(worst, order_of(ratio));
      return worst;
    });
    return equity;
  }

  [[nodiscard]] Named<GroupRatio> ratios_of(const Measured& own, const Measured& against, const Band& band) const {
    Named<GroupRatio> ratios;
    for (const auto& [name, measure] : against.empty() ? own : against) {
      if (own.empty() || against.empty()) {
        ratios.add(name, GroupRatio{no_estimate("skipped_min_slice_size")});
        continue;
      }
      const Estimate ratio = ratio_between(own.at(name), measure, study_->intervals.level);
      ratios.add(name, GroupRatio{ratio, likeness_of(ratio, band), own.at(name).point});
    }
    return ratios;
  }

  const Study* study_;
  EquityOptions options_;
  std::vector<std::vector<std::pair<const Grouping*, Groups>>> measured_;  // by model
};

Cost check_references(const Draft& draft, const Settings& settings) {
  const Strings choices = settings.get<EquityOptions>().reference_groups;
  if (choices.empty()) return {};
  Notices given_later;
  check_choices(collect(draft.subgroups.slices,
                        [&](const std::string& slice) {
                          return make_subgroups(draft.current, slice, draft.subgroups.slice_groups, given_later);
                        }),
                choices);
  return {};
}

std::unique_ptr<Analysis> start_equity(const Study& study, const Settings& settings, Notices& notices) {
  const auto options = settings.get<EquityOptions>();
  if (study.kind().gives_one_risk() && !std::ranges::all_of(study.models, &Model::threshold_is_default))
    return std::make_unique<EquityAnalysis>(study, options);
  if (!options.reference_groups.empty()) {
    notify(notices, EquityNotice::reference_group_unused,
           "The reference group (--reference-group) was not used. Ratios to it need the risk of one event, and a "
           "decision threshold (--threshold).");
  }
  return nullptr;
}

// The glossary explains this, as the study's own metrics do not include it.
Metric false_positive_rate() {
  return {.name = "false_positive_rate",
          .label = "False positive rate",
          .better = Better::lower,
          .uses_threshold = true,
          .is_share = true,
          .meaning = "Of the patients without the outcome, the share who are flagged: 1 minus specificity.",
          .caveat = "A well calibrated model has a higher one in a group that is at higher risk."};
}

}  // namespace

SettingTable EquityOptions::settings() {
  return {
      {kSetting, "--reference-group <choice>", &EquityOptions::reference_groups, "Reference groups",
       "What the other subgroups are compared with, as in sex=male. Default: each column's largest."},
      {"evaluation.equity_band",
       "--equity-band <number>",
       &EquityOptions::band,
       "Equity band",
       "How far a ratio may be from 1 and count as similar. 0.25 means from 0.8 to 1.25.",
       {0.001, 10}},
  };
}

AnalysisKind equity_analysis() {
  return {.options = option_group<EquityOptions>(),
          .check = check_references,
          .start = start_equity,
          .model_part = part_type<Omittable<EquityPart>>,
          .findings = declaration_of(EquityFinding{}),
          .notices = declaration_of(EquityNotice{}),
          .terms = {false_positive_rate()}};
}

}  // namespace wardcheck
