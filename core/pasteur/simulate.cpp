#include "pasteur/simulate.h"

namespace wardcheck {
namespace {

Strings bundle_features(const Draft& study, const ModelOptions& defaults, const std::string& feature) {
  const Table& table = *study.current.table;
  Strings names = study.input_columns();
  if (names.empty()) names = defaults.features;
  if (names.empty()) names = find_contract(study.files, defaults).feature_order;
  for (auto& name : names) name = table.column(name, "model_defaults.features").name();
  const bool listed = !names.empty();
  const Strings& roles = study.role_columns;
  for (const Column& column : table.columns()) {
    const bool is_key = std::ranges::count(roles, column.name()) > 0 || column.name() == bundle::kId ||
                        column.name() == bundle::kOrdinal;
    if (!listed && !is_key && !column.unnamed()) names.push_back(column.name());
  }
  if (!feature.empty() && std::ranges::count(names, table.column(feature, "stress.feature").name()) == 0) {
    refuse({Cause::invalid_setting, "stress.feature"}, in_quotes(feature),
           " (--feature) is not among the bundle's features, which are ", quoted_list(names), ".");
  }
  return names;
}

BundleRecord record_of(const Draft& study, const std::string& feature, const Strings& group_ids) {
  const Outcome& outcome = study.current.outcome;
  BundleRecord record{feature, study.seed()};
  if (outcome.truth.empty()) return record;
  record.task = std::string(study.kind().name);
  record.targets = collect(study.current.outcome_cells, [](const OutcomeCells& cells) { return cells.column->name(); });
  record.class_labels = study.kind().has_strata ? outcome.labels : Strings{};
  record.positive_group_ids = group_ids;
  record.cutoff = study.kind().predicts_risks ? kMissing : study.threshold.value_or(kMissing);
  return record;
}

}  // namespace

Simulation schedule_simulation(const Workspace& files, const Settings& settings, Steps& steps, const Outbox& outbox) {
  const auto bundle = settings.get<BundleOptions>();
  const auto stress = settings.get<StressOptions>();
  if (!bundle.root.empty() || settings.get<CohortOptions>().per_id == PerId::max ||
      settings.get<TimeOptions>().is_timed() || settings.get<PeriodOptions>().is_monitored())
    refuse({Cause::invalid_setting},
           "A bundle is made from a cohort table with one row for each ID, and is not monitored.");
  Notices notices;
  Recipe recipe(files, settings, false);
  adapt_recipe(recipe, notices);
  CohortOptions& cohort = recipe.cohort;
  const bool has_outcome = !cohort.outcomes_path.empty() || files.table(cohort.path).find(kUsualTarget) != nullptr;
  if (cohort.targets.empty() && has_outcome) cohort.targets.emplace_back(kUsualTarget);

  const auto draft = std::make_shared<const Draft>(make_draft(std::move(recipe), notices));
  if (const auto objection = draft->kind().objection_to(Use::bundle); !objection.empty())
    refuse({Cause::invalid_setting}, objection);
  const Strings features = bundle_features(*draft, settings.model_defaults.get<ModelOptions>(), stress.feature);
  const auto plan = std::make_shared<const StressPlan>(plan_stress({*draft, draft->current, stress, notices}));
  if (stress.feature.empty())
    notify(notices, PasteurNotice::no_feature,
           "The bundle has no blackout or jitter, since no input was chosen (--feature).");
  schedule_bundle(*draft, *plan, features, steps, outbox);
  // This step only keeps the draft and the plan alive until the others are done.
  steps.then("", 0, [draft, plan] {});
  return {record_of(*draft, stress.feature, bundle.group_ids), notices};
}

}  // namespace wardcheck
