#include "analyses/stress/stress.h"

namespace wardcheck {

std::vector<Metric> stress_scores() {
  const auto score = [](std::string_view name, std::string_view label, Better better, std::string_view meaning,
                        std::string_view caveat, bool is_share = false) {
    return Metric{
        .name = name, .label = label, .better = better, .is_share = is_share, .meaning = meaning, .caveat = caveat};
  };
  constexpr std::string_view kDeclaredNoise = "It holds for the noise that you declared, on this cohort.";
  return {
      score("resiliency", "Resiliency", Better::higher,
            "A ratio: AUROC (R² for regression) with the input missing, divided by the same with it present. 1 means "
            "that nothing was lost.",
            "It is no share of skill: chance has an AUROC of 0.5, so 0.77 can be below chance. At a 10% blackout even "
            "a total loss reads about 0.98, and a shift in every risk does not show at all."),
      score("skill_kept", "Skill kept", Better::higher,
            "The share of the AUROC above chance that is left with the input missing: (AUROC − 0.5) / (clean AUROC − "
            "0.5). At 0, it ranks no better than chance.",
            "It is unsteady when the clean AUROC is near 0.5.", true),
      score("worst_label_resiliency", "Worst label's resiliency", Better::higher, "The lowest resiliency of any label.",
            "Labels with an AUROC of 0.5 or less are skipped."),
      score("blackout_r2", "R² under blackout", Better::higher,
            "R² with the input missing, against the clean outcome's variance.",
            "Below 0, the model does worse than the cohort's mean."),
      score("blackout_rmse", "RMSE under blackout", Better::lower,
            "RMSE with the input missing, in the outcome's units.",
            "A ratio of errors would flatter a model with little accuracy to lose."),
      score("jitter_stability", "Jitter stability", Better::higher,
            "1 / (1 + 100 v), where v is the variance of a patient's score across draws of noise. 1 means no movement; "
            "0.5, a typical move of 0.1 in risk.",
            "A model that ignores the input scores 1. For regression, v is divided by the outcome's variance, so "
            "compare on one cohort only."),
      score("decision_flip_rate", "Decisions that flip", Better::lower,
            "The share of patients whose decision is not the same in every draw of noise.",
            "It rises with the number of draws, and depends on the threshold.", true),
      score("jitter_prediction_sd", "Typical move under noise", Better::lower,
            "The standard deviation of a patient's score across draws of noise, averaged over patients.",
            kDeclaredNoise),
      score("flipper_stability", "Flipper position", Better::neither,
            "How far along the straight line from one patient to another, with a different outcome, the decision first "
            "changes (0 to 1), averaged over pairs.",
            "It describes, and does not score. A pair that never flips counts as 1, and points on the line need not be "
            "possible patients."),
      score("flipper_never_flipped", "Pairs that never flip", Better::neither,
            "The share of paths along which the decision never changes.",
            "These raise the flipper position for that reason alone.", true),
      score("flipper_detour_rate", "Paths through a third class", Better::neither,
            "The share of paths on which the decision is at some step neither end's class.",
            "With ordered classes, passing through the middle one is expected.", true),
  };
}

}  // namespace wardcheck
