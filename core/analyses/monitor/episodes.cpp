#include "analyses/monitor/episodes.h"

namespace wardcheck {
namespace {

using AllSeries = std::vector<WatchedSeries>;

const Watched& what_of(const WatchedSeries& series) { return series; }
const Place& place_of(const WatchedSeries& series) { return series; }

bool overlap(const Spell& a, const Spell& b) { return a.since <= b.last && b.since <= a.last; }

// Sums of the periods' shifts from the baseline, and of their weights.
struct Moved {
  double amount = 0;
  double weight = 0;

  void add(const WatchedSeries& series, const Spell& spell) {
    for (size_t period = spell.since; period <= spell.last; ++period) {
      if (series.weights[period] == 0) continue;
      amount += series.weights[period] * (series.values[period] - series.baseline);
      weight += series.weights[period];
    }
  }
  [[nodiscard]] double mean() const { return ratio(amount, weight); }
};

class Placer {
 public:
  explicit Placer(const AllSeries& all) : all_(&all) {
    for (const WatchedSeries& series : all) {
      if (!series.spells.empty()) alarmed_.push_back(&series);
      if (series.column && !includes(columns_, *series.column)) columns_.push_back(*series.column);
    }
  }

  [[nodiscard]] Place home_of(const WatchedSeries& own, const Spell& spell) const {
    std::pair<double, const Place*> best{0, nullptr};
    for (const auto& column : columns_) {
      if (const auto found = explain(own, spell, column); found.first > best.first) best = found;
    }
    if (best.second != nullptr) return best.second->column == own.column ? place_of(own) : *best.second;
    return is_alarmed(spell, [](const WatchedSeries& other) { return !other.column; }) ? Place{} : place_of(own);
  }

 private:
  [[nodiscard]] bool is_alarmed(const Spell& during, const std::function<bool(const WatchedSeries&)>& fits) const {
    return std::ranges::any_of(alarmed_, [&](const WatchedSeries* series) {
      return fits(*series) &&
             std::ranges::any_of(series->spells, [&](const Spell& spell) { return overlap(spell, during); });
    });
  }

  // A column explains a change if it lies in the groups that have its alarm, and hardly at all in the others. If none
  // has, any alarm makes a group a suspect. This gives the group that moved most, and how far.
  [[nodiscard]] std::pair<double, const Place*> explain(const WatchedSeries& own, const Spell& spell,
                                                        const std::string& column) const {
    constexpr double kMostElsewhere = 1.0 / 3;
    const double direction = spell.value > own.baseline ? 1 : -1;
    std::pair<double, const Place*> furthest{0, nullptr};
    Moved elsewhere;
    const bool some_have_it = is_alarmed(
        spell, [&](const WatchedSeries& other) { return other.column == column && what_of(other) == what_of(own); });
    for (const WatchedSeries& series : *all_) {
      if (series.column != column || what_of(series) != what_of(own)) continue;
      Moved here;
      here.add(series, spell);
      const bool is_suspect = is_alarmed(spell, [&](const WatchedSeries& other) {
        return some_have_it ? &other == &series : place_of(other) == place_of(series);
      });
      if (is_suspect && direction * here.mean() > furthest.first) furthest = {direction * here.mean(), &series};
      if (!is_suspect) elsewhere.add(series, spell);
    }
    return direction * elsewhere.mean() < kMostElsewhere * furthest.first ? furthest
                                                                          : std::pair<double, const Place*>{0, nullptr};
  }

  const AllSeries* all_;
  std::vector<const WatchedSeries*> alarmed_;
  Strings columns_;
};

// What moved is told once: by the episode's own place if that has the alarm.
void add_change(const AllSeries& all, Episode& episode, SpellOf change) {
  const WatchedSeries& own = all[change.series];
  const auto told =
      std::ranges::find_if(episode.changes, [&](SpellOf other) { return what_of(all[other.series]) == what_of(own); });
  const auto is_at_home = [&](SpellOf one) { return place_of(all[one.series]) == static_cast<const Place&>(episode); };
  if (told == episode.changes.end()) {
    episode.changes.push_back(change);
  } else if (is_at_home(change) && !is_at_home(*told)) {
    *told = change;
  }
}

}  // namespace

std::vector<Episode> find_episodes(const AllSeries& series) {
  // Outcomes show a change later than inputs do, and date it less well.
  constexpr size_t kPeriodsApart = 3;
  const auto spell_of = [&](SpellOf one) -> const Spell& { return series[one.series].spells[one.spell]; };
  std::vector<SpellOf> spells;
  for (size_t i = 0; i < series.size(); ++i) {
    for (size_t spell = 0; spell < series[i].spells.size(); ++spell) spells.push_back({i, spell});
  }
  std::ranges::stable_sort(spells, {}, [&](SpellOf one) { return spell_of(one).raised; });
  const Placer placer(series);
  std::vector<Episode> episodes;
  for (const SpellOf one : spells) {
    const Spell& spell = spell_of(one);
    const WatchedSeries& own = series[one.series];
    const Place home = placer.home_of(own, spell);
    auto episode = std::ranges::find_if(episodes, [&](const Episode& other) {
      const auto tells_it = [&](SpellOf change) { return what_of(series[change.series]) == what_of(own); };
      const bool follows =
          !own.input || spell.since <= other.since + kPeriodsApart || std::ranges::any_of(other.changes, tells_it);
      return static_cast<const Place&>(other) == home && follows && spell.since <= other.last + 1 &&
             other.since <= spell.last;
    });
    if (episode == episodes.end()) episode = episodes.insert(episode, {home, spell.since});
    episode->last = std::max(episode->last, spell.last);
    episode->stands = episode->stands || spell.stands;
    ++episode->alarms;
    add_change(series, *episode, one);
  }
  for (Episode& episode : episodes) {
    std::ranges::stable_sort(episode.changes, std::greater{}, [&](SpellOf one) {
      return std::tuple{spell_of(one).stands, series[one.series].needs_outcome, !series[one.series].input,
                        spell_of(one).strength};
    });
  }
  std::ranges::stable_sort(episodes, std::greater{},
                           [](const Episode& episode) { return std::pair{episode.stands, episode.since}; });
  return episodes;
}

}  // namespace wardcheck
