#include "release/ledger.h"

#include "base/json.h"

namespace wardcheck {
namespace {

constexpr std::string_view kSchema = "release-ledger/v1";

bool is_entry(const Json& entry) {
  const std::string digest = text_at(entry, "evaluation_sha256");
  const Json& review = at_path(entry, "review_reference");
  return !text_at(entry, "policy_id").empty() && digest.size() == 64 &&
         digest.find_first_not_of("0123456789abcdef") == std::string::npos && !text_at(entry, "released_at").empty() &&
         (review.is_null() || review.is_string());
}

}  // namespace

std::string empty_ledger() { return json_text({{"schema_version", kSchema}, {"entries", Json::array()}}); }

bool is_earlier_copy(std::string_view ledger, std::string_view later) {
  if (later.empty()) return false;
  const Json own = at_path(parse_json(ledger, "The ledger"), "entries");
  const Json all = at_path(parse_json(later, "The ledger"), "entries");
  return own.is_array() && own.size() < all.size() && std::equal(own.begin(), own.end(), all.begin());
}

std::expected<std::string, std::string> record_release(std::string_view ledger, const ReleasePolicy& policy,
                                                       const std::string& digest, const std::string& now) {
  Json json = parse_json(ledger, "The ledger");
  const Json& entries = at_path(json, "entries");
  if (text_at(json, "schema_version") != kSchema || !entries.is_array() || !std::ranges::all_of(entries, is_entry)) {
    refuse({Cause::invalid_document}, "The ledger is corrupt, or is not a release-ledger/v1.");
  }
  bool released_before = false;
  bool same_content = false;
  bool review_used = false;
  for (const Json& entry : entries) {
    const bool same_policy = entry["policy_id"] == policy.id;
    released_before = released_before || same_policy;
    same_content = same_content || (same_policy && entry["evaluation_sha256"] == digest);
    review_used = review_used || at_path(entry, "review_reference") == policy.review_reference;
  }
  if (released_before && !same_content && (!policy.reviewed_repeat || policy.review_reference.empty() || review_used)) {
    return std::unexpected(concat("The ledger has a different release under the policy ", in_quotes(policy.id),
                                  ", and two releases can be subtracted. After a review, set reviewed_repeat and a "
                                  "review_reference that has not been used before."));
  }
  json["entries"].push_back(
      {{"policy_id", policy.id},
       {"evaluation_sha256", digest},
       {"released_at", now},
       {"review_reference", policy.review_reference.empty() ? Json() : Json(policy.review_reference)}});
  return json_text(json, 2) + "\n";
}

}  // namespace wardcheck
