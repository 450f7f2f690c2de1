#include "pasteur/groups.h"

#include <charconv>
#include <unordered_set>

#include "pasteur/bundle.h"

namespace wardcheck {
namespace {

constexpr std::string_view kGroupIds = "bundle.positive_group_ids";

using Members = std::unordered_set<int64_t>;

std::optional<int64_t> integer(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

Members members_of(const Table& groups, const std::string& group_id) {
  const Column& ids = groups.column("group_id", "bundle.labels");
  const Column& lists = groups.column("member_ids", "bundle.labels");
  std::optional<Members> members;
  Strings known;
  for (size_t row = 0; row < groups.size(); ++row) {
    known.emplace_back(ids.text(row));
    if (ids.text(row) != trim(group_id)) continue;
    if (!members) members.emplace();
    for (const auto& word : split(lists.text(row), ' ')) {
      if (word.empty()) continue;
      const auto member = integer(word);
      if (!member)
        refuse({Cause::bad_cell, "bundle.labels", groups.name()}, groups.name(), ", ", groups.place(row),
               " has the member ", in_quotes(word), ". member_ids must be a list of integers.");
      members->insert(*member);
    }
  }
  if (!members)
    refuse({Cause::mismatch, kGroupIds, groups.name()}, groups.name(), " has no group ", in_quotes(group_id),
           " (--positive-group-id). Its groups are ", quoted_list(known), ".");
  return *members;
}

}  // namespace

GroupOutcomes outcomes_from_groups(const Table& cohort, const Column& ids, const Table& groups,
                                   const Strings& group_ids, const OutcomeKind& kind, const Strings& labels,
                                   Notices& notices) {
  if (!kind.predicts_risks || kind.has_several_outputs != (group_ids.size() > 1)) {
    refuse({Cause::invalid_setting, kGroupIds}, "A ", kind.name, " task cannot take ",
           counted(group_ids.size(), "group"),
           " (--positive-group-id). Binary takes one, multiclass and multilabel one for each output, and regression a "
           "targets table (--targets).");
  }
  std::vector<Members> members;
  for (const auto& id : group_ids) members.push_back(members_of(groups, id));
  const bool exclusive = kind.has_several_outputs && kind.has_strata;
  const Strings targets = kind.has_column_per_label ? labels : Strings{"label"};
  std::vector<Column> columns{Column(ids.name(), 0)};
  for (const auto& target : targets) columns.emplace_back(target, columns.size());

  size_t not_integers = 0;
  for (size_t row = 0; row < cohort.size(); ++row) {
    const auto id = integer(ids.text(row));
    not_integers += id ? 0 : 1;
    columns.front().append({ids.text(row)});
    Strings classes;
    for (size_t group = 0; group < members.size(); ++group) {
      const bool is_member = id && members[group].contains(*id);
      if (is_member) classes.push_back(labels[group]);
      if (!exclusive) columns[group + 1].append({is_member ? "1" : "0"});
    }
    if (!exclusive) continue;
    if (classes.size() != 1) {
      refuse({Cause::mismatch, kGroupIds, groups.name()}, cohort.name(), ", ", cohort.place(row), " (ID ",
             in_quotes(ids.text(row)), ") is in ", classes.size(),
             " of the groups. For multiclass, each row must be in exactly one group",
             id ? "." : ", and its ID must be an integer.");
    }
    columns.back().append({classes.front()});
  }
  if (not_integers > 0) {
    notify(notices, PasteurNotice::ids_not_integers, cohort.name(), " has ", counted(not_integers, "ID"),
           " that no group can list, since groups list integers. ",
           "Those patients count as negative. If that is wrong, give the outcomes in a table (--outcomes).");
  }
  return {Table(groups.name(), std::move(columns), {}, groups.reading(), {}), targets};
}

}  // namespace wardcheck
