#include "metrics/censored/concordance.h"

#include <array>
#include <ranges>

#include "metrics/describe.h"

namespace wardcheck {
namespace {

struct Pairs {
  double won = 0;
  double all = 0;

  void add(double weight, const Pairs& more) {
    won += weight * more.won;
    all += weight * more.all;
  }
};

// The patients that an event is compared with, by score, under one weighting or several. Each level sums the one below
// in sixteens, which touches far less memory than a binary tree would.
template <size_t Weightings>
class Rivals {
 public:
  using Weights = std::array<double, Weightings>;

  explicit Rivals(size_t slots) {
    for (; slots > 0; slots /= kWidth) levels_.emplace_back(slots + 1);
  }

  void add(uint32_t slot, const Weights& weights) {
    add_to(total_, weights);
    for (std::vector<Weights>& level : levels_) {
      add_to(level[slot], weights);
      slot /= kWidth;
    }
  }

  [[nodiscard]] std::array<Pairs, Weightings> against(uint32_t slot, bool has_ties) const {
    const Weights own = levels_.front()[slot];
    Weights below{};
    for (const std::vector<Weights>& level : levels_) {
      for (uint32_t lower = slot - (slot % kWidth); lower < slot; ++lower) add_to(below, level[lower]);
      slot /= kWidth;
    }
    std::array<Pairs, Weightings> pairs;
    for (size_t i = 0; i < Weightings; ++i) pairs[i] = {below[i] + (own[i] * (has_ties ? 0.5 : 1)), total_[i]};
    return pairs;
  }

 private:
  static void add_to(Weights& sums, const Weights& more) {
    for (size_t i = 0; i < Weightings; ++i) sums[i] += more[i];
  }

  static constexpr uint32_t kWidth = 16;
  std::vector<std::vector<Weights>> levels_;
  Weights total_{};
};

}  // namespace

Concordance::Concordance(const RiskSets& sets, const Doubles& scores)
    : sets_(&sets), slot_of_(scores.size()), has_ties_(scores.size()) {
  const Rows order = ascending_order(scores);
  uint32_t gap = 0;
  for (size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    while (end < order.size() && scores[order[end]] == scores[order[begin]]) ++end;
    const auto tied = std::span(order).subspan(begin, end - begin);
    const bool has_event = std::ranges::any_of(tied, [&](uint32_t i) { return sets.endings()[i] == Ending::event; });
    // An event that ties with no one shares the slot of those just below it, which halves the memory that is searched.
    const bool needs_own_slot = has_event && tied.size() > 1;
    if (needs_own_slot) ++gap;
    for (const uint32_t i : tied) {
      slot_of_[i] = gap;
      has_ties_[i] = needs_own_slot ? 1 : 0;
    }
    if (has_event) ++gap;
  }
  slots_ = gap + 1;
  for (uint32_t i = 0; i < sets.size(); ++i) {
    if (sets.endings()[i] == Ending::competing) competing_.push_back(i);
  }
}

CIndices Concordance::measure(const Doubles& weights, const Doubles& reweighted) const {
  Pairs harrell;
  Pairs uno;
  Rivals<1> later(slots_);
  size_t added_from = weights.size();
  for (const auto& [begin, end] : sets_->event_times() | std::views::reverse) {
    for (; added_from > end; --added_from) later.add(slot_of_[added_from - 1], {weights[added_from - 1]});
    for (uint32_t i = begin; i < end; ++i) {
      if (weights[i] == 0) continue;
      const auto [own] = later.against(slot_of_[i], has_ties_[i] == 1);
      harrell.add(weights[i], own);
      uno.add(reweighted[i] * reweighted[i] / weights[i], own);
    }
  }
  if (!competing_.empty()) {
    Rivals<2> earlier(slots_);
    auto next = competing_.begin();
    for (const auto& [begin, end] : sets_->event_times()) {
      for (; next != competing_.end() && *next < begin; ++next)
        earlier.add(slot_of_[*next], {weights[*next], reweighted[*next]});
      for (uint32_t i = begin; i < end; ++i) {
        if (weights[i] == 0) continue;
        const auto [plain, for_censoring] = earlier.against(slot_of_[i], has_ties_[i] == 1);
        harrell.add(weights[i], plain);
        uno.add(reweighted[i], for_censoring);
      }
    }
  }
  return {ratio(harrell.won, harrell.all), ratio(uno.won, uno.all)};
}

}  // namespace wardcheck
