#include "analyses/monitor/watchlist.h"

#include "base/limits.h"
#include "metrics/describe.h"

namespace wardcheck {
namespace {

using SetLeast = std::function<void(const Track&, const Stretches&, ChartRules&)>;
using MakeTrack = std::function<std::optional<Track>(const Stretches&)>;

SetLeast by_amount(double least) {
  return [least](const Track& /*track*/, const Stretches& /*place*/, ChartRules& rules) {
    rules.least_fall = rules.least_rise = least;
  };
}

SetLeast by_share_of_it(double share) {
  return [share](const Track& track, const Stretches& /*place*/, ChartRules& rules) {
    const double power = rules.is_squared ? 2 : 1;
    rules.least_fall = std::abs(track.level) * (1 - std::pow(1 - share, power));
    rules.least_rise = std::abs(track.level) * (std::pow(1 + share, power) - 1);
  };
}

// `values` outlives the result.
SetLeast by_deviations(double count, const Doubles& values) {
  return [count, &values](const Track& /*track*/, const Stretches& place, ChartRules& rules) {
    rules.least_fall = rules.least_rise = count * moments(gather(values, place.baseline())).sd();
  };
}

constexpr ChartRules kOfAShare{.lowest = 0, .highest = 1};

class Lister {
 public:
  Lister(const Study& study, const Frame& frame, const MonitorOptions& options)
      : study_(&study), frame_(&frame), options_(&options) {}

  void add_model(size_t model) {
    const OutcomeKind& kind = study_->kind();
    const Scored& scored = *frame_->cohorts.back()->scored[model];
    const Strings labels = kind.output_names(study_->current.outcome.labels);
    const Metric& primary = watched_metric(*study_, model);
    add_metric(model, primary, std::nullopt, {std::string(primary.name)});
    const Metric* const calibration = kind.predicts_risks ? &risk_metric("oe_ratio") : kind.metrics().calibration;
    for (size_t output = 0; output < labels.size(); ++output) {
      const auto named = [&](std::string_view measure) {
        return Watched{
            std::string(measure), {}, kind.has_several_outputs ? std::optional(labels[output]) : std::nullopt};
      };
      if (calibration != &primary && scored.probabilities)
        add_metric(model, *calibration, output, named(calibration->name));
      const auto own = [frame = frame_, model, output](auto member) {
        return frame->joined([&](const ScoredCohort& cohort) {
          const auto& values = ((*cohort.scored[model]).*member)[output];
          return Doubles(values.begin(), values.end());
        });
      };
      if (kind.makes_decisions(scored) && !study_->models[model].threshold_is_default)
        add_share(model, named("flag_rate"), [own] { return own(&Scored::flagged); });
      add_mean(model, named("mean_score"), [own] { return own(&Scored::scores); });
    }
  }

  void add_unscored() {
    const Watched what{"unscored_share"};
    add({}, what, [what](const Lister& self, double limit) {
      ChartRules rules = kOfAShare;
      rules.limit = limit;
      rules.needs_scores = false;
      const auto make = [&](const Stretches& place) {
        return place.place.column ? std::nullopt : track_unscored(*self.frame_);
      };
      return self.chart_places(what, rules, make, by_amount(self.options_->least_share_change));
    });
  }

  void add_column(const std::string& name, bool is_numeric) {
    const Frame* const frame = frame_;
    if (is_numeric) {
      const auto numbers = [frame, name] {
        return frame->joined([&](const Cohort& cohort) {
          return gather(cohort.table->numbers(cohort.table->column(name, "")).values, cohort.rows);
        });
      };
      add_share({}, {"missing_share", name},
                [numbers] { return collect(numbers(), [](double value) { return std::isnan(value) ? 1.0 : 0.0; }); });
      add_mean({}, {"mean", name}, numbers);
      return;
    }
    const auto coded = std::make_shared<const Coded>(code_categories(name));
    const auto is = [coded](uint32_t code) {
      return collect(coded->codes, [&](uint32_t own) {
        return own == Coded::kAbsent && code != own ? kMissing : static_cast<double>(own == code);
      });
    };
    add_share({}, {"missing_share", name}, [is] { return is(Coded::kAbsent); });
    for (uint32_t code = 0; code < coded->labels.size(); ++code) {
      // The second of two categories only mirrors the first.
      if (code != 1 || coded->labels.size() != 3)
        add_share({}, {"categories", name, coded->labels[code]}, [is, code] { return is(code); });
    }
  }

  std::vector<Watch> take() { return std::move(watches_); }

 private:
  // The baseline's commonest categories, and then all others as one.
  struct Coded {
    static constexpr uint32_t kAbsent = UINT32_MAX;
    Strings labels;
    Rows codes;
  };

  [[nodiscard]] Coded code_categories(const std::string& name) const {
    constexpr size_t kMostCategories = 8;
    // A rarer label may be someone's name.
    constexpr int kFewestRows = 10;
    std::map<std::string, uint32_t> numbers;
    const Rows number_of = frame_->joined([&](const Cohort& cohort) {
      const Grouping grouping = group_by_label(cohort, cohort.table->column(name, ""), limits::kRows);
      const auto number = [&](const std::string& label) {
        return numbers.try_emplace(label, numbers.size()).first->second;
      };
      return gather(collect(grouping.labels, number), grouping.group_of);
    });
    std::vector<int> counts(numbers.size());
    for (const uint32_t row : frame_->places.front().baseline()) ++counts[number_of[row]];
    std::vector<std::pair<int, std::string>> commonest;
    for (const auto& [label, number] : numbers) {
      if (label != kMissingLabel && counts[number] >= kFewestRows) commonest.emplace_back(-counts[number], label);
    }
    std::ranges::sort(commonest);
    commonest.resize(std::min(commonest.size(), kMostCategories));
    Coded coded{collect(commonest, &std::pair<int, std::string>::second)};
    Rows code_of(numbers.size(), coded.labels.size());
    for (uint32_t code = 0; code < coded.labels.size(); ++code) code_of[numbers.at(coded.labels[code])] = code;
    if (const auto missing = numbers.find(std::string(kMissingLabel)); missing != numbers.end())
      code_of[missing->second] = Coded::kAbsent;
    coded.labels.emplace_back("(other)");
    coded.codes = gather(code_of, number_of);
    return coded;
  }

  [[nodiscard]] std::vector<WatchedSeries> chart_places(const Watched& what, ChartRules rules, const MakeTrack& make,
                                                        const SetLeast& set_least) const {
    rules.fewest_shown = study_->subgroups.min_slice_size;
    std::vector<WatchedSeries> all;
    for (const Stretches& place : frame_->places) {
      const auto track =
          place.is_watched() && !(what.input && what.input == place.place.column) ? make(place) : std::nullopt;
      if (!track) continue;
      set_least(*track, place, rules);
      WatchedSeries& series = all.emplace_back(chart_track(*track, frame_->schedule, rules));
      static_cast<Watched&>(series) = what;
      static_cast<Place&>(series) = place.place;
    }
    return all;
  }

  void add(std::optional<size_t> model, const Watched& what,
           std::function<std::vector<WatchedSeries>(const Lister&, double)> chart) {
    watches_.push_back(
        {what, model, [lister = Lister(*study_, *frame_, *options_), chart = std::move(chart)](double limit) {
           return chart(lister, limit);
         }});
  }

  void add_share(std::optional<size_t> model, const Watched& what, std::function<Doubles()> values) {
    add(model, what, [what, values = std::move(values)](const Lister& self, double limit) {
      const Terms terms = terms_of(values());
      ChartRules rules = kOfAShare;
      rules.limit = limit;
      return self.chart_places(
          what, rules, [&](const Stretches& place) { return track_mean(*self.frame_, place, terms); },
          by_amount(self.options_->least_share_change));
    });
  }

  void add_mean(std::optional<size_t> model, const Watched& what, std::function<Doubles()> values) {
    add(model, what, [what, values = std::move(values)](const Lister& self, double limit) {
      const Doubles own = values();
      const Terms terms = terms_of(own);
      return self.chart_places(
          what, {limit}, [&](const Stretches& place) { return track_mean(*self.frame_, place, terms); },
          by_deviations(self.options_->least_mean_change, own));
    });
  }

  [[nodiscard]] SetLeast least_of(const Metric& metric, const Doubles& known_truth) const {
    using Unit = Notable::Unit;
    const auto [size, unit] = metric.notable;
    if (unit == Unit::ratio) return by_share_of_it(options_->least_oe_change);
    if (const auto least = options_->least_primary_change; least && &metric == study_->primary) {
      return [least = *least](const Track& track, const Stretches& place, ChartRules& rules) {
        (rules.is_squared ? by_share_of_it(std::min(least / std::sqrt(track.level), 1.0)) : by_amount(least))(
            track, place, rules);
      };
    }
    if (metric.is_share) return by_amount(options_->least_share_change);
    if (unit == Unit::outcome_sd) return by_deviations(size, known_truth);
    return unit == Unit::share_of_value ? by_share_of_it(size) : by_amount(size);
  }

  [[nodiscard]] std::vector<WatchedSeries> chart_metric(const Watched& what, const Metric& metric, const Scored& scored,
                                                        double limit) const {
    const Frame& frame = *frame_;
    const bool is_skill = metric.better == Better::higher && (metric.needs & needs::kSquaredError) != 0;
    const bool is_signed = is_skill || metric.better == Better::near_zero || metric.better == Better::near_one ||
                           metric.range == Range::any;
    const ChartRules rules{.limit = limit,
                           .needs_outcome = true,
                           .is_squared = metric.averages == Averages::squares,
                           .lowest = is_signed ? -HUGE_VAL : 0,
                           .highest = metric.better == Better::higher && metric.range != Range::any ? 1 : HUGE_VAL};
    Doubles truth = scored.truth.front();
    const SetLeast least = least_of(metric, truth);
    Terms room;
    if (metric.needs == needs::kRanks)
      return chart_places(
          what, rules, [&](const Stretches& place) { return track_auroc(frame, place, scored, room); }, least);
    if (metric.averages == Averages::nothing)
      return chart_places(
          what, rules, [&](const Stretches& place) { return track_remeasured(frame, place, metric, scored, room); },
          least);
    const bool needs_losses = (metric.needs & (needs::kLogLoss | needs::kAbsoluteError)) != 0;
    Terms terms = terms_of(metric, scored, needs_losses ? study_->kind().losses(scored) : Doubles{});
    for (size_t row = 0; row < truth.size(); ++row) {
      if (frame.counts_outcome[row] == 0)
        std::tie(terms.amounts[row], terms.weights[row], truth[row]) = std::tuple{0, 0, kMissing};
    }
    const auto make = [&](const Stretches& place) {
      const auto is_enough = [&](const Doubles& own) { return has_enough_events(frame, place, own); };
      return !study_->kind().predicts_risks || std::ranges::any_of(scored.truth, is_enough)
                 ? track_mean(frame, place, terms)
                 : std::nullopt;
    };
    return chart_places(what, rules, make, least);
  }

  void add_metric(size_t model, const Metric& metric, std::optional<size_t> output, const Watched& what) {
    add(model, what, [=, &metric](const Lister& self, double limit) {
      const Scored scored = self.frame_->scored(model);
      return self.chart_metric(what, metric, output && scored.labels() > 1 ? label_view(scored, *output) : scored,
                               limit);
    });
  }

  const Study* study_;
  const Frame* frame_;
  const MonitorOptions* options_;
  std::vector<Watch> watches_;
};

}  // namespace

const Metric& watched_metric(const Study& study, size_t model) {
  const Metric& primary = *study.primary;

  const bool applies = (study.current.scored[model]->probabilities || !primary.needs_probability) &&
                       !(primary.uses_threshold && study.models[model].threshold_is_default);
  return applies ? primary : *study.kind().metrics().all.front();
}

std::vector<Watch> list_watches(const Study& study, const Frame& frame, const MonitorOptions& options,
                                const DriftOptions& columns) {
  Lister lister(study, frame, options);
  for (size_t model = 0; model < study.models.size(); ++model) lister.add_model(model);
  lister.add_unscored();
  const Table& table = *study.current.table;
  Strings listed;
  const auto add = [&](const std::string& name, std::optional<bool> is_numeric) {
    const Column& column = table.column(name, "");
    if (includes(listed, column.name())) return;
    listed.push_back(column.name());
    lister.add_column(column.name(), is_numeric.value_or(table.is_mostly_numeric(column)));
  };
  for (const auto& name : columns.numeric_metadata) add(name, true);
  for (const auto& name : columns.categorical_metadata) add(name, false);
  for (const Model& model : study.models) {
    for (const auto& name : model.input_columns()) add(name, !model.feed_of(name)->is_text());
  }
  for (const auto& name : study.subgroups.metadata_columns) add(name, std::nullopt);
  return lister.take();
}

}  // namespace wardcheck
