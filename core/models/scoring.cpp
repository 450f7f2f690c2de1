#include "models/scoring.h"

namespace wardcheck {
namespace {

bool is_asked(const Model& model, const Variant& variant) {
  if (!model.can_be_stressed()) return variant.name == Variant::kClean;
  // A model that lists no inputs may depend on any column.
  return variant.altered.empty() || model.feeds.empty() ||
         std::ranges::any_of(variant.altered, [&](const auto& name) { return model.feed_of(name) != nullptr; });
}

// How many passes over this many rows may have their scores held at once.
size_t passes_together(const std::vector<Model>& models, size_t rows) {
  constexpr size_t kMostPasses = 16;
  constexpr size_t kMostScores = 8'000'000;
  size_t outputs = 0;
  for (const Model& model : models) outputs += model.outputs.output_of.size();
  return std::clamp<size_t>(kMostScores / std::max<size_t>(1, outputs) / std::max<size_t>(1, rows), 1, kMostPasses);
}

// Adds the jobs of passes that have the same number of rows, and gives what hands out their scores afterwards.
std::function<void()> plan_together(const std::vector<Model>& models, std::vector<Pass> group, std::vector<Job>& jobs,
                                    std::vector<Job>& checks, Notices& notices) {
  const auto passes = std::make_shared<const std::vector<Pass>>(std::move(group));
  std::vector<std::vector<std::function<Columns()>>> takers(passes->size(),
                                                            std::vector<std::function<Columns()>>(models.size()));
  for (size_t model = 0; model < models.size(); ++model) {
    Rows asked = all_rows(passes->size());
    std::erase_if(asked, [&](uint32_t pass) { return !is_asked(models[model], (*passes)[pass].variant); });
    for (const uint32_t pass : std::exchange(asked, {})) {
      const Variant& variant = (*passes)[pass].variant;
      if (variant.name != Variant::kBlackout || models[model].scorer->unscorable(models[model], variant).empty()) {
        asked.push_back(pass);
      } else {
        takers[pass][model] = [outputs = models[model].outputs.output_of.size(), rows = variant.size()] {
          return Columns(outputs, Doubles(rows, kMissing));
        };
      }
    }
    if (asked.empty()) continue;
    const Scoring scoring = models[model].scorer->score(
        models[model], collect(asked, [&](uint32_t pass) { return &(*passes)[pass].variant; }), notices);
    append(jobs, scoring.jobs);
    append(checks, scoring.checks);
    for (size_t i = 0; i < asked.size(); ++i) {
      takers[asked[i]][model] = [take = scoring.take, &own = models[model], i] {
        Columns scores = take(i);
        if (!scores.empty()) own.turn_to_risks(scores.front());
        return scores;
      };
    }
  }
  return [passes, takers] {
    for (size_t pass = 0; pass < passes->size(); ++pass)
      (*passes)[pass].done(collect(takers[pass], [](const auto& take) { return take ? take() : Columns{}; }));
  };
}

}  // namespace

Stage score_passes(const std::vector<Model>& models, std::vector<Pass> passes, Notices& notices) {
  Stage stage;
  std::vector<Job> checks;
  for (size_t next = 0; next < passes.size();) {
    const size_t rows = passes[next].variant.size();
    std::vector<Pass> group;
    while (next < passes.size() && passes[next].variant.size() == rows && group.size() < passes_together(models, rows))
      group.push_back(std::move(passes[next++]));
    const auto hand_out = plan_together(models, std::move(group), stage.jobs, checks, notices);
    if (stage.jobs.empty()) {
      hand_out();
      continue;
    }
    // Answers are accepted in job order, so the group's scores are all in once the last job so far is.
    stage.jobs.back().accept = [accept = std::move(stage.jobs.back().accept),
                                hand_out](std::span<const double> answer) {
      accept(answer);
      hand_out();
    };
  }
  stage.jobs.insert(stage.jobs.begin(), checks.begin(), checks.end());
  stage.checks = checks.size();
  return stage;
}

}  // namespace wardcheck
