#include "outcomes/survival/survival.h"

#include "outcomes/one_risk.h"
#include "outcomes/survival/reading.h"
#include "outcomes/survival/recognition.h"

namespace wardcheck {
namespace {

// The last is shown only if a label stands for it.
constexpr std::array kShownEndings{Ending::event, Ending::event_free, Ending::censored_early, Ending::competing};

std::string words_for(Ending ending) {
  return std::array{"event", "competing event", "censored early", "event-free"}.at(static_cast<size_t>(ending));
}

constexpr Traits kTraits{.name = "survival",
                         .has_column_per_label = false,
                         .has_strata = false,
                         .predicts_risks = true,
                         .has_several_outputs = false,
                         .decides_by_threshold = true,
                         .takes_any_output = true,
                         .notices = declaration_of(FollowUpNotice{})};

class Survival final : public OneRisk {
 public:
  Survival() : OneRisk(kTraits) {}

  [[nodiscard]] OptionGroup options() const override { return option_group<FollowUpOptions>(); }

  [[nodiscard]] std::vector<Companion> companions(const Settings& settings) const override {
    return settings.get<FollowUpOptions>().columns();
  }

  [[nodiscard]] bool recognises(const Table& table, const Column& outcome) const override {
    return names_a_status(outcome) && !likely_follow_up(table, outcome).empty();
  }

  [[nodiscard]] Named<std::string> propose(const Table& table, const Column& outcome,
                                           const Settings& settings) const override {
    const auto own = settings.get<FollowUpOptions>();
    return (own.time + own.start + own.end).empty() ? settings_for(likely_follow_up(table, outcome))
                                                    : Named<std::string>{};
  }

  void note_overlooked(const OutcomeKind& chosen, const OutcomeCells& outcome, Notices& notices) const override {
    if (&chosen != this && chosen.gives_one_risk()) note_unused_follow_up(outcome, notices);
  }

  [[nodiscard]] std::string_view objection_to(Use use) const override {
    return use == Use::bundle
               ? "A bundle has no place for follow-up (--time). Stress the cohort itself instead."
               : "Monitoring (--monitor) needs each period's outcomes to be known, and with follow-up the latest are "
                 "not. Make subgroups by year of entry (--slice), or compare with an earlier cohort (--reference).";
  }

  // A model that was fitted to an event by some time can be checked with follow-up.
  [[nodiscard]] bool takes_model_for(const OutcomeKind& declared, const Strings& /*labels*/) const override {
    return declared.gives_one_risk();
  }

  [[nodiscard]] Advice advice() const override {
    return {" by the horizon, or left before it",
            ", and whether the scores are risks or chances of survival (--score-is)"};
  }

  [[nodiscard]] Strings choose_labels(const OutcomeColumns& outcome, const ClassHints& hints,
                                      Notices& /*notices*/) const override {
    if (outcome.companions.empty()) {
      refuse(
          {Cause::invalid_setting, "input.time_column"},
          "A survival task needs each patient's follow-up (--time), or its two dates (--start-column, --end-column).");
    }
    return hints.given.empty()
               ? guess_statuses(outcome.columns.front(), hints.settings->get<FollowUpOptions>().also_censored)
               : checked_labels(hints.given, hints.given.size() >= 2, "two or more");
  }

  [[nodiscard]] Outcome read(const OutcomeColumns& outcome, const Strings& labels, const Settings& settings,
                             Notices& notices) const override {
    FollowUp follow_up = read_follow_up(outcome, labels, settings.get<FollowUpOptions>(), notices);
    Doubles truth = collect(follow_up.endings, [](Ending ending) { return ending == Ending::event ? 1.0 : 0.0; });
    return {this, labels, lone_column(std::move(truth)), std::move(follow_up)};
  }

  [[nodiscard]] Rows classes(const Columns& /*truth*/, const FollowUp& follow_up) const override {
    return collect(follow_up.endings, [](Ending ending) -> uint32_t {
      return std::ranges::find(kShownEndings, ending) - kShownEndings.begin();
    });
  }

  [[nodiscard]] std::vector<Level> count_classes(const Outcome& outcome) const override {
    return collect(std::span(kShownEndings).first(kShownEndings.size() - (outcome.labels.size() > 2 ? 0 : 1)),
                   [&](Ending ending) { return Level{words_for(ending), outcome.follow_up.count(ending)}; });
  }

  [[nodiscard]] std::string describe(const Outcome& outcome, size_t row) const override {
    const Ending ending = outcome.follow_up.endings[row];
    return concat(words_for(ending),
                  ending == Ending::event_free ? "" : ", at " + rounded(outcome.follow_up.times[row]));
  }

  [[nodiscard]] const KindMetrics& metrics() const override {
    constexpr Measures kOwn = Measures::follow_up;
    static const KindMetrics kMetrics{
        .all = metrics_of(
            kOwn, {"auroc", "c_index", "c_uno", "oe_ratio", "calibration_slope", "ici", "e50", "e90", "emax", "brier",
                   "scaled_brier", "sensitivity", "specificity", "ppv", "npv", "flag_rate", "net_benefit"}),
        .key =
            metrics_of(kOwn, {"auroc", "c_uno", "oe_ratio", "calibration_slope", "sensitivity", "ppv", "net_benefit"}),
        .skill = &metric_of(kOwn, "auroc"),
        .calibration = &metric_of(kOwn, "oe_ratio"),
        .at_threshold = metrics_of(kOwn, {"sensitivity", "flag_rate"}),
        .observed = &metric_of(kOwn, "observed_risk")};
    return kMetrics;
  }

  [[nodiscard]] Contrast contrast(const Outcome& outcome, size_t output, double cutoff) const override {
    Contrast sides = OneRisk::contrast(outcome, output, cutoff);
    std::erase_if(sides.without, [&](uint32_t row) { return outcome.follow_up.endings[row] != Ending::event_free; });
    return sides;
  }
};

}  // namespace

const OutcomeKind& survival_kind() {
  static const Survival kKind;
  return kKind;
}

}  // namespace wardcheck
