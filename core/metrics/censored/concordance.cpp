#include "metrics/censored/concordance.h"

#include <numeric>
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

// The patients that an event is compared with, by score. Each level sums the one below in sixteens, which touches far
// less memory than a binary tree would.
class Rivals {
 public:
  explicit Rivals(size_t slots) {
    for (; slots > 0; slots /= kWidth) levels_.emplace_back(slots + 1);
  }

  void add(uint32_t slot, double weight) {
    total_ += weight;
    for (Doubles& level : levels_) {
      level[slot] += weight;
      slot /= kWidth;
    }
  }

  [[nodiscard]] Pairs against(uint32_t slot) const {
    double won = levels_.front()[slot] / 2;
    for (const Doubles& level : levels_) {
      won = std::accumulate(&level[slot - (slot % kWidth)], &level[slot], won);
      slot /= kWidth;
    }
    return {won, total_};
  }

 private:
  static constexpr uint32_t kWidth = 16;
  Columns levels_;
  double total_ = 0;
};

}  // namespace

Concordance::Concordance(const RiskSets& sets, const Doubles& scores) : sets_(&sets), slot_of_(scores.size()) {
  const Rows order = ascending_order(scores);
  uint32_t gap = 0;
  for (size_t begin = 0, end = 0; begin < order.size(); begin = end) {
    while (end < order.size() && scores[order[end]] == scores[order[begin]]) ++end;
    const auto tied = std::span(order).subspan(begin, end - begin);
    const bool has_event = std::ranges::any_of(tied, [&](uint32_t i) { return sets.endings()[i] == Ending::event; });
    for (const uint32_t i : tied) slot_of_[i] = has_event ? gap + 1 : gap;
    if (has_event) gap += 2;
  }
  slots_ = gap + 1;
  for (uint32_t i = 0; i < sets.size(); ++i) {
    if (sets.endings()[i] == Ending::competing) competing_.push_back(i);
  }
}

CIndices Concordance::measure(const Doubles& weights, const Doubles& reweighted) const {
  Pairs harrell;
  Pairs uno;
  Rivals later(slots_);
  size_t added_from = weights.size();
  for (const auto& [begin, end] : sets_->event_times() | std::views::reverse) {
    for (; added_from > end; --added_from) later.add(slot_of_[added_from - 1], weights[added_from - 1]);
    for (uint32_t i = begin; i < end; ++i) {
      if (weights[i] == 0) continue;
      const Pairs own = later.against(slot_of_[i]);
      harrell.add(weights[i], own);
      uno.add(reweighted[i] * reweighted[i] / weights[i], own);
    }
  }
  if (!competing_.empty()) {
    Rivals earlier(slots_);
    Rivals earlier_reweighted(slots_);
    auto next = competing_.begin();
    for (const auto& [begin, end] : sets_->event_times()) {
      for (; next != competing_.end() && *next < begin; ++next) {
        earlier.add(slot_of_[*next], weights[*next]);
        earlier_reweighted.add(slot_of_[*next], reweighted[*next]);
      }
      for (uint32_t i = begin; i < end; ++i) {
        if (weights[i] == 0) continue;
        harrell.add(weights[i], earlier.against(slot_of_[i]));
        uno.add(reweighted[i], earlier_reweighted.against(slot_of_[i]));
      }
    }
  }
  return {ratio(harrell.won, harrell.all), ratio(uno.won, uno.all)};
}

}  // namespace wardcheck
