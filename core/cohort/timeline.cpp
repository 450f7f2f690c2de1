#include "cohort/timeline.h"

namespace wardcheck {

Fate fate_of(Time scored, std::span<const Time> events, const Window& window) {
  const Time opens = scored + window.lead;
  const Time closes = opens + window.length;
  if (!window.events_repeat && !events.empty() && opens > events.front()) return Fate::after_event;
  if (closes > window.data_end) return Fate::window_incomplete;
  const auto next = std::ranges::lower_bound(events, opens);
  return next != events.end() && *next <= closes ? Fate::event : Fate::no_event;
}

IdMeaning id_meaning(std::string_view column) {
  const auto mentions = [name = fold(column)](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](auto word) { return name.contains(word); });
  };
  const bool is_patient =
      mentions({"mrn", "patient", "pat_id", "person", "subject"}) && !mentions({"stay", "visit", "enc", "csn", "adm"});
  return is_patient ? IdMeaning::patient : IdMeaning::stay;
}

std::vector<Stay> Timeline::stays() const {
  std::vector<Stay> found;
  for (uint32_t row = 0; row < stay_of.size(); ++row) {
    if (found.empty() || found.back().number != stay_of[row]) found.push_back({stay_of[row], row});
    found.back().end = row + 1;
  }
  return found;
}

std::vector<ForeseenEvent> Timeline::foreseen_events() const {
  const Window& window = events->window;
  const Time last_complete = std::isinf(window.data_end) ? HUGE_VAL : window.data_end - window.lead - window.length;
  std::vector<ForeseenEvent> foreseen;
  for (const Stay& stay : stays()) {
    const std::span<const Time> own(times.data() + stay.begin, times.data() + stay.end);
    for (const Time event : events->of_stay[stay.number]) {
      const auto begin = std::ranges::lower_bound(own, event - window.lead - window.length) - own.begin();
      const auto end = std::ranges::upper_bound(own, std::min(event - window.lead, last_complete)) - own.begin();
      if (begin < end)
        foreseen.push_back({event, stay.begin + static_cast<uint32_t>(begin), stay.begin + static_cast<uint32_t>(end)});
      if (!window.events_repeat) break;
    }
  }
  return foreseen;
}

std::optional<TimelineSummary> summarise(const Timeline& timeline) {
  if (timeline.empty()) return std::nullopt;
  const size_t stays = timeline.stays().size();
  TimelineSummary summary{stays == timeline.times.size() ? RowUnit::stay : RowUnit::score, stays, timeline.id_names};
  if (!timeline.events) return summary;
  const Window& window = timeline.events->window;
  summary.window = {window.lead / kHour, std::isinf(window.length) ? kMissing : window.length / kHour,
                    window.events_repeat, timeline.events->census, timeline.events->scores};
  return summary;
}

}  // namespace wardcheck
