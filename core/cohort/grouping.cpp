#include "cohort/grouping.h"

#include <cmath>
#include <unordered_map>

#include "base/limits.h"
#include "cohort/labels.h"
#include "table/date.h"
#include "table/number.h"

namespace wardcheck {
namespace {

constexpr std::string_view kSetting = "input.slice_columns";

// Groups rows by `key_of`, ordering the groups by `before` on their keys.
template <typename KeyOf, typename LabelOf, typename Before = std::less<>>
Grouping group_by(const Cohort& cohort, const std::string& name, size_t most, KeyOf key_of, LabelOf label_of,
                  Before before = {}) {
  using Key = decltype(key_of(0));
  std::unordered_map<Key, uint32_t> first_seen;
  std::vector<Key> keys;
  Grouping grouping{.name = name, .columns = {name}};
  for (size_t i = 0; i < cohort.size(); ++i) {
    const auto [found, added] = first_seen.try_emplace(key_of(i), keys.size());
    if (added) keys.push_back(found->first);
    if (keys.size() > most) {
      refuse({Cause::past_limit, kSetting, cohort.table->name()}, cohort.table->name(), ": ", in_quotes(name),
             " has more than ", most, " groups, which is the limit. ",
             "Bin a number, as in age:50,65,80, or a date, as in admitted:month.");
    }
    grouping.group_of.push_back(found->second);
  }
  Rows order = all_rows(keys.size());
  std::ranges::sort(order, before, [&](uint32_t i) { return keys[i]; });
  Rows rank(keys.size());
  for (const uint32_t i : order) {
    rank[i] = grouping.labels.size();
    grouping.labels.emplace_back(label_of(keys[i]));
  }
  grouping.group_of = gather(rank, grouping.group_of);
  return grouping;
}

// The value of a number, or of the first bound of a band such as "[10-20)", "<50" or "70+".
double place_of(std::string_view label) {
  if (const double number = plain_number(label); !std::isnan(number)) return number;
  const std::string_view bound = label.substr(std::min(label.size(), label.find_first_not_of("[(<>= ")));
  const double number = plain_number(bound.substr(0, bound.find_first_not_of("0123456789.")));
  return std::isnan(number) ? HUGE_VAL : number;
}

// Numbers and bands come first, by value. Then come words, and last the missing.
bool label_before(std::string_view a, std::string_view b) {
  const auto key = [](std::string_view label) {
    return std::tuple{label == kMissingLabel, place_of(label), !label.starts_with('<'), fold(label), label};
  };
  return key(a) < key(b);
}

// A label without what a reader overlooks: case, accents, spaces, apostrophes and a closing stop. Signs stay, since A+
// and A- differ.
std::string looks_of(std::string_view label) {
  // The letters from U+00C0 to U+00DF without their accents. The small letters that follow them are in the same order.
  constexpr std::string_view kBare = "aaaaaa?ceeeeiiii?nooooo?ouuuuy??";
  const std::string folded = fold(label.ends_with('.') ? label.substr(0, label.size() - 1) : label);
  std::string looks;
  for (std::string_view rest = folded; !rest.empty();) {
    size_t length = 1;
    while (length < rest.size() && (static_cast<unsigned char>(rest[length]) & 0xC0) == 0x80) ++length;
    const std::string_view letter = rest.substr(0, length);
    rest.remove_prefix(length);
    if (letter == " " || letter == "\u00a0" || letter == "'" || letter == "’" ||
        (letter >= "\u0300" && letter <= "\u036f"))
      continue;
    const char bare =
        letter.size() == 2 && letter[0] == '\xc3' ? kBare[static_cast<unsigned char>(letter[1]) % 32] : '?';
    looks += bare == '?' ? letter : std::string_view(&bare, 1);
  }
  return looks;
}

// What two spellings of one label have in common: a number's value, or the looks of any other label.
std::string sense_of(std::string_view label) {
  const double number = plain_number(label);
  return std::isnan(number) ? looks_of(label) : number_text(number);
}

void note_similar_labels(const Column& column, const Strings& labels, Notices& notices) {
  std::unordered_map<std::string, std::string_view> seen;
  for (const auto& label : labels) {
    const auto [earlier, added] = seen.try_emplace(looks_of(label), label);
    if (added) continue;
    const bool by_case = fold(earlier->second) == fold(label);
    notify(notices, by_case ? CohortNotice::labels_differ_by_case : CohortNotice::labels_look_alike, "Column ",
           in_quotes(column.name()), " has labels that differ only in ",
           by_case ? "letter case" : "accents, spaces or punctuation", ", such as ", in_quotes(earlier->second),
           " and ", in_quotes(label), ". They are separate subgroups unless you merge them.");
    return;
  }
}

Grouping group_by_merged_label(const Cohort& cohort, const Column& column, const Named<Strings>& merges, size_t most,
                               Notices& notices) {
  const Labels known(cohort, column);
  std::unordered_map<std::string_view, std::string_view> merged_into;
  for (const auto& [group, labels] : merges) {
    for (const auto& label : labels) {
      if (!known.has(label) && label != kMissingLabel) {
        notify(notices, CohortNotice::merge_matches_nothing, "No row has ", in_quotes(label), " in column ",
               in_quotes(column.name()), ", so it adds nothing to the merged subgroup ", in_quotes(group),
               ". Check its spelling.");
      }
      if (merged_into.emplace(known.shown(label), group).first->second != group)
        refuse({Cause::invalid_setting, "input.slice_groups"}, "The merged subgroups list ", in_quotes(label),
               " twice.");
    }
  }
  const auto label_of_row = [&](size_t i) {
    std::string_view label = known.of_row(cohort.rows[i]);
    if (label.empty()) label = kMissingLabel;
    const auto merged = merged_into.find(label);
    return merged == merged_into.end() ? label : merged->second;
  };
  return group_by(cohort, column.name(), most, label_of_row, std::identity{}, label_before);
}

Grouping group_by_period(const Cohort& cohort, const Column& column, std::string_view period, Notices& notices) {
  const auto dates = read_dates(*cohort.table, column, cohort.rows, kSetting, notices);
  const int months = period == "month" ? 1 : 3;
  const auto key_of = [&](size_t i) {
    if (dates[i] == 0) return INT32_MAX;
    return (dates[i] / 10000 * 100) + (period == "year" ? 0 : (((dates[i] / 100 % 100) - 1) / months) + 1);
  };
  const auto label_of = [&](int key) {
    if (key == INT32_MAX) return std::string(kMissingLabel);
    if (period == "year") return concat(key / 100);
    const std::string_view padding = key % 100 < 10 ? "-0" : "-";
    return concat(key / 100, period == "quarter" ? "-Q" : padding, key % 100);
  };
  Grouping grouping = group_by(cohort, column.name(), limits::kGroups, key_of, label_of);
  grouping.over_time = true;
  return grouping;
}

Grouping group_by_bins(const Cohort& cohort, const Column& column, std::string_view cut_list) {
  Doubles cuts;
  for (const auto& text : split(cut_list, ',')) {
    const double cut = plain_number(text);
    if (std::isnan(cut) || (!cuts.empty() && cut <= cuts.back())) {
      refuse({Cause::invalid_setting, kSetting}, "The bins ", in_quotes(cut_list), " of ", in_quotes(column.name()),
             " must be rising numbers, as in age:50,65,80, or one of month, quarter and year.");
    }
    cuts.push_back(cut);
  }
  const auto values = cohort.table->checked_numbers(column, cohort.rows);
  const auto key_of = [&](size_t i) -> size_t {
    const double value = values[cohort.rows[i]];
    return std::isnan(value) ? SIZE_MAX : std::ranges::upper_bound(cuts, value) - cuts.begin();
  };
  const auto label_of = [&](size_t bin) {
    if (bin == SIZE_MAX) return std::string(kMissingLabel);
    if (bin == cuts.size()) return concat(">=", cuts.back());
    return bin == 0 ? concat("<", cuts[0]) : concat(cuts[bin - 1], " to <", cuts[bin]);
  };
  return group_by(cohort, column.name(), limits::kGroups, key_of, label_of);
}

void refuse_lone_patients(const Cohort& cohort, const Grouping& grouping) {
  size_t alone = 0;
  for (const Rows& rows : grouping.members()) alone += cohort.count_patients(rows) == 1 ? rows.size() : 0;
  if (2 * alone <= cohort.size()) return;
  refuse({Cause::invalid_setting, kSetting, cohort.table->name()}, "As a subgroup (--slice), ",
         in_quotes(grouping.name), " leaves ", alone, " of the ", counted(cohort.size(), "row"), " of ",
         cohort.table->name(), " in groups of one patient, so the report would list patients. ",
         "Bin a number, as in age:50,65,80, or a date, as in admitted:month.");
}

// The column that a part of a slice names, and what follows its colon.
std::pair<std::string_view, std::string_view> column_and_bins(const Table& table, std::string_view part) {
  const size_t colon = part.rfind(':');
  if (colon == std::string_view::npos || table.find(part) != nullptr) return {part, ""};
  return {trim(part.substr(0, colon)), trim(part.substr(colon + 1))};
}

Grouping group_by_part(const Cohort& cohort, std::string_view part, const SliceGroups& merges, Notices& notices) {
  const auto [name, bins] = column_and_bins(*cohort.table, part);
  const Column& column = cohort.table->column(name, kSetting);
  if (!bins.empty()) {
    const std::string period = fold(bins);
    Grouping grouping = period == "month" || period == "quarter" || period == "year"
                            ? group_by_period(cohort, column, period, notices)
                            : group_by_bins(cohort, column, bins);
    grouping.name = concat(column.name(), ":", bins);
    return grouping;
  }
  Named<Strings> own_merges;
  for (const auto& [merged_column, groups] : merges) {
    if (&cohort.table->column(merged_column, "input.slice_groups") == &column) own_merges = groups;
  }
  if (&column == cohort.id_column && own_merges.empty())
    refuse({Cause::invalid_setting, kSetting}, in_quotes(column.name()),
           " is the ID column, so as a subgroup (--slice) it would list the patients. Choose another.");
  Grouping grouping = group_by_merged_label(cohort, column, own_merges, limits::kGroups, notices);
  note_similar_labels(column, grouping.labels, notices);
  return grouping;
}

Grouping cross(const Cohort& cohort, const Grouping& a, const Grouping& b) {
  const size_t width = b.labels.size();
  Grouping crossed = group_by(
      cohort, concat(a.name, "+", b.name), limits::kGroups,
      [&](size_t i) { return (a.group_of[i] * width) + b.group_of[i]; },
      [&](size_t key) { return concat(a.labels[key / width], " + ", b.labels[key % width]); });
  if (count_distinct(crossed.labels) < crossed.labels.size()) {
    refuse({Cause::invalid_setting, kSetting}, "Crossing ", in_quotes(crossed.name),
           " gives two groups one name. Rename the labels that hold \" + \".");
  }
  crossed.columns = a.columns;
  append(crossed.columns, b.columns);
  return crossed;
}

}  // namespace

std::optional<size_t> Grouping::find(std::string_view label) const {
  const auto found = std::ranges::find(labels, label);
  return found == labels.end() ? std::nullopt : std::optional<size_t>(found - labels.begin());
}

std::vector<Rows> Grouping::members() const {
  std::vector<Rows> rows(labels.size());
  for (uint32_t row = 0; row < group_of.size(); ++row) rows[group_of[row]].push_back(row);
  return rows;
}

Strings labels_of_both(const Grouping& first, const Grouping& second) {
  Strings labels = first.labels;
  for (const auto& label : second.labels) {
    if (!first.find(label)) labels.push_back(label);
  }
  if (first.over_time)
    std::ranges::sort(labels, {}, [](const std::string& label) { return std::pair{label == kMissingLabel, label}; });
  return labels;
}

void note_respelt_labels(std::string_view column, const Strings& reference, const Strings& current, Notices& notices) {
  using Views = std::vector<std::string_view>;
  const auto found =
      find_respelling(Views(reference.begin(), reference.end()), Views(current.begin(), current.end()), sense_of);
  if (!found) return;
  notify(notices, CohortNotice::labels_respelt, "Column ", in_quotes(column), " has ", in_quotes(found->first),
         " in the reference and ", in_quotes(found->second),
         " now. They count as different labels, which looks like drift: if they are one, spell them alike.");
}

Grouping group_by_label(const Cohort& cohort, const Column& column, size_t most) {
  Notices none;
  return group_by_merged_label(cohort, column, {}, most, none);
}

Grouping make_grouping(const Cohort& cohort, std::string_view slice, const SliceGroups& merges, Notices& notices) {
  const Table& table = *cohort.table;
  const auto names_a_column = [&](std::string_view part) {
    return table.find(column_and_bins(table, trim(part)).first) != nullptr;
  };
  // A column's name may itself hold a plus, as Na+ does.
  const size_t first_plus =
      names_a_column(slice) && !column_and_bins(table, slice).second.contains('+') ? slice.size() : slice.find('+');
  for (size_t plus = first_plus; plus < slice.size(); plus = slice.find('+', plus + 1)) {
    if (!names_a_column(slice.substr(0, plus))) continue;
    return cross(cohort, group_by_part(cohort, trim(slice.substr(0, plus)), merges, notices),
                 make_grouping(cohort, trim(slice.substr(plus + 1)), merges, notices));
  }
  return group_by_part(cohort, trim(slice), merges, notices);
}

Grouping make_subgroups(const Cohort& cohort, std::string_view slice, const SliceGroups& merges, Notices& notices) {
  Grouping grouping = make_grouping(cohort, slice, merges, notices);
  if (grouping.columns == Strings{grouping.name}) refuse_lone_patients(cohort, grouping);
  return grouping;
}

}  // namespace wardcheck
