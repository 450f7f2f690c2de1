#include "outcomes/classification.h"

#include <memory>

#include "outcomes/binary/binary.h"

namespace wardcheck {

EventCounts Classification::count_events(const Outcome& outcome, const Rows& rows) const {
  const auto known = static_cast<double>(rows.size() - outcome.follow_up.of(rows).count(Ending::censored_early));
  EventCounts counts{.fewest = known};
  for (const Doubles& column : outcome.truth) {
    const auto events = static_cast<double>(std::ranges::count(gather(column, rows), 1.0));
    counts.fewest = std::min({counts.fewest, events, known - events});
    if (!has_several_outputs) counts.events = events;
  }
  return counts;
}

Contrast Classification::contrast(const Outcome& outcome, size_t output, double /*cutoff*/) const {
  return split_at(outcome.truth[output], 1);
}

std::vector<CountTable> Classification::count_tables(const Scored& scored) const {
  const auto class_of = std::make_shared<const Rows>(classes(scored.truth, scored.follow_up));
  std::vector<CountTable> tables;
  for (size_t label = 0; label < scored.labels(); ++label) {
    // A patient's cell is their own class where they have one, which is finer than "this label or another".
    const auto outcome = [class_of, &truth = scored.truth[label]](uint32_t row) {
      return class_of->empty() ? truth[row] : (*class_of)[row];
    };
    const auto against = [outcome](const auto& values) {
      return [outcome, &values](uint32_t row) { return std::pair<double, double>{outcome(row), values[row]}; };
    };
    tables.push_back({Count::outcome_class, [outcome](uint32_t row) { return std::pair{outcome(row), 0.0}; }});
    tables.push_back({Count::confusion, against(scored.flagged[label])});
    tables.push_back({Count::score_by_outcome, against(scored.scores[label]), {&scored.scores[label]}});
  }
  return tables;
}

Strings Classification::checked_labels(const Strings& given, bool enough, std::string_view needed) const {
  if (!enough) {
    refuse({Cause::invalid_setting, kLabelsSetting}, "A ", name, " task needs ", needed,
           " classes (--class-labels), not ", given.size(),
           given.size() == 1 && given.front().contains(',') ? ". Separate them with spaces, not commas." : ".");
  }
  for (size_t i = 0; i < given.size(); ++i) {
    if (find_class(given, given[i]) != i)
      refuse({Cause::invalid_setting, kLabelsSetting}, "The classes (--class-labels) list ", in_quotes(given[i]),
             " twice.");
  }
  return given;
}

std::vector<Level> SeveralRisks::count_classes(const Outcome& outcome) const {
  std::vector<Level> levels;
  for (size_t label = 0; label < outcome.labels.size(); ++label)
    levels.push_back({outcome.labels[label], static_cast<size_t>(std::ranges::count(outcome.truth[label], 1.0))});
  return levels;
}

std::string SeveralRisks::describe(const Outcome& outcome, size_t row) const {
  return labels_held(outcome.labels, outcome.truth, row);
}

Figures SeveralRisks::figures(const Appraisal& appraisal, Notices& /*notices*/) const {
  Figures figures;
  for (size_t label = 0; label < appraisal.scored.labels(); ++label) {
    const Scored one = label_view(appraisal.scored, label);
    figures.risk_curves.push_back(risk_curves(one, Thresholds(one), appraisal.cluster_of, appraisal.level));
    figures.risk_curves.back().label = appraisal.output_names[label];
  }
  return figures;
}

OutputMap SeveralRisks::match_by_name(const DeclaredOutputs& declared, const Strings& names, const Strings& labels,
                                      LabelOrder order, bool confirmed, Notices& notices) {
  const bool by_position = order == LabelOrder::by_output && counts_from_zero(names);
  const Rows found = by_position ? Rows{} : positions_by_name(names, labels);
  if (found.size() == labels.size() && names.size() == labels.size()) return {found};
  const bool placeholders = counts_from_zero(names) || found.empty();
  if (!names.empty() && (names.size() != labels.size() || !placeholders || order == LabelOrder::not_at_all)) {
    refuse({Cause::mismatch, kLabelsSetting}, declared.model, " has the classes ", quoted_list(names),
           ", but the study has ", quoted_list(labels), ". They must be the same.");
  }
  if (declared.order_is_hidden && order != LabelOrder::by_output && !confirmed) {
    notify(notices, OutcomeNotice::class_order_assumed, declared.model, "'s outputs are taken to be ",
           quoted_list(labels), ", in that order. Nothing in the model or a contract confirms it.");
  }
  return {all_rows(labels.size())};
}

KindMetrics SeveralRisks::with_labels(Metrics all, Metrics key) {
  Metrics by_label = binary_kind().metrics().all;
  std::erase(by_label, &risk_metric("auroc_delong"));
  return {std::move(all), std::move(key), std::move(by_label), &risk_metric("auroc"), nullptr, {}};
}

}  // namespace wardcheck
