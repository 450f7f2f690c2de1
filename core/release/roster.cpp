#include "release/roster.h"

#include "base/json.h"
#include "release/canonical.h"
#include "table/date.h"

namespace wardcheck {
namespace {

Json read_public_receipt(const SiteReceipt& receipt) {
  if (!receipt.verification.valid)
    refuse({Cause::invalid_receipt, "", receipt.path}, receipt.path, " does not verify. ",
           receipt.verification.explanation, " Ask the site to send it again.");
  Json json = parse_json(receipt.text, receipt.path);
  if (text_at(json, "scope") != "shareable" || json.contains("local")) {
    refuse({Cause::invalid_receipt, "", receipt.path}, receipt.path,
           " is a local receipt, which should not have left its site. Ask for evaluation_receipt.shareable.json.");
  }
  const double n = number_at(json, "shareable.evaluation.sample_counts.n_samples");
  if (!(n >= 1 && n <= kMostPatients) || !at_path(json, "shareable.evaluation.metrics").is_object())
    refuse({Cause::invalid_receipt, "", receipt.path}, receipt.path, " has no count of patients or no metrics.");
  return json;
}

// A horizon with no unit can only be compared as a number.
bool have_same_horizon(const Json& a, const Json& b) {
  const Duration first = horizon_of(a["shareable"]["evaluation"]).value_or(Duration{});
  const Duration second = horizon_of(b["shareable"]["evaluation"]).value_or(Duration{});
  return std::abs(first.in(second.unit) - second.length) <= 1e-9 * second.length;
}

void check_pair(const std::string& both, const Json& a, const Json& b, bool as_trend) {
  const auto part = [](const Json& receipt, std::string_view path) {
    return canonical_json(json_text(at_path(receipt, path)));
  };
  const auto same = [&](std::string_view path) { return part(a, path) == part(b, path); };
  if (same("receipt_id") || (!as_trend && same("shareable.evaluation")))
    refuse({Cause::invalid_receipt}, both, " are duplicates: they hold the same result. Remove one.");
  const std::string digest = "shareable.provenance.model_sha256";
  const std::string threshold = "shareable.evaluation.threshold";
  std::string differs;
  if (!same(digest) && !at_path(a, digest).is_null() && !at_path(b, digest).is_null()) differs = "model digest";
  if (!same("shareable.benchmark")) differs = "benchmark";
  if (at_path(a, threshold) != at_path(b, threshold)) differs = "threshold";
  if (!same("shareable.evaluation.capacity")) differs = "capacity";
  if (!have_same_horizon(a, b)) differs = "horizon";
  if (!same("shareable.evaluation.sample_counts.unit"))
    differs = "rows, which are scores in one and patients in the other";
  if (!same("shareable.evaluation.task_type")) differs = "task";
  if (!differs.empty())
    refuse({Cause::invalid_receipt}, both, " differ in their ", differs,
           ", so they cannot be put together. Have every site run the same study file.");
}

// Whether the counts of patients differ by at most `size_share`, and each metric that both publish by at most
// `width_share` of its interval's width.
bool are_alike(const Json& a, const Json& b, double size_share, double width_share) {
  const double size = number_at(a, "sample_counts.n_samples");
  if (std::abs(size - number_at(b, "sample_counts.n_samples")) > size_share * size) return false;
  size_t compared = 0;
  for (const auto& [name, value] : a["metrics"].items()) {
    const double gap = std::abs(number_at(a["metrics"], name) - number_at(b["metrics"], name));
    const Json& interval = at_path(a, "uncertainty.metrics." + name);
    const double reach =
        width_share == 0 ? 0 : width_share * (number_at(interval, "upper") - number_at(interval, "lower"));
    if (std::isnan(gap) || std::isnan(reach)) continue;
    // The same rows in another order are summed in another order.
    if (gap > reach + 1e-9) return false;
    ++compared;
  }
  return compared > 0;
}

void check_two_sites(const std::string& both, const Json& a, const Json& b, Notices& notices) {
  // Independent sites seldom agree so closely: on each metric, about one time in four.
  constexpr double kNearInSize = 0.05;
  constexpr double kNearInWidth = 0.125;
  constexpr std::string_view kWayOut = " A site counts once, so keep only its latest release.";
  const std::string signer = text_at(a, "signer_statement.signer_id");
  if (!signer.empty() && fold(signer) == fold(text_at(b, "signer_statement.signer_id"))) {
    // Version 0.1.0 let one signer sign for several sites, and receipts that were saved with it must still pool.
    const auto is_early = [](const Json& receipt) { return text_at(receipt, "shareable.run.version") == "0.1.0"; };
    if (!is_early(a) || !is_early(b))
      refuse({Cause::invalid_receipt}, both, " are from the same site: ", in_quotes(signer), " signed both.", kWayOut);
    notify(notices, PoolingNotice::near_twins, in_quotes(signer), " signed both ", both,
           ". Check that they are not one site's.");
  }
  const Json& first = a["shareable"]["evaluation"];
  const Json& second = b["shareable"]["evaluation"];
  if (are_alike(first, second, 0, 0))
    refuse({Cause::invalid_receipt}, both,
           " are from the same site: they have the same number of patients and the same results.", kWayOut);
  if (are_alike(first, second, kNearInSize, kNearInWidth)) {
    notify(notices, PoolingNotice::near_twins, both,
           " have nearly the same number of patients and nearly the same results. Check that they are not one site's, "
           "sent twice.");
  }
}

void check_one_site(const std::string& /*both*/, const Json& a, const Json& b, Notices& notices) {
  const std::string first = text_at(a, "signer_statement.signer_id");
  const std::string second = text_at(b, "signer_statement.signer_id");
  if (first.empty() || second.empty() || fold(first) == fold(second)) return;
  notify(notices, PoolingNotice::sites_differ, "A trend is of one site, but ", in_quotes(first), " and ",
         in_quotes(second), " signed these releases. Check that they are not different sites.");
}

// If the paths do not tell the sites apart, their signers may.
Strings suggested_names(const std::vector<SiteReceipt>& receipts) {
  for (const auto source : {&Verification::site, &Verification::claimed_signer}) {
    const Strings names = collect(receipts, [&](const SiteReceipt& receipt) { return receipt.verification.*source; });
    if (count_distinct(names) == names.size() && !includes(names, "")) return names;
  }
  return collect(all_rows(receipts.size()), [](uint32_t i) { return concat("Site ", i + 1); });
}

// The first day of "2024", "2024-Q3", "Q3 2024", "2024H2", a month or a date. 0 for anything else.
Date first_day_of(std::string_view time) {
  if (const Date date = std::max(read_unambiguous_date(time), read_day_or_month(time).first); date != 0) return date;
  std::string text = fold(time);
  std::erase_if(text, [](char c) { return c == ' ' || c == '-' || c == '/'; });
  if (text.size() == 6 && is_letter(text.front())) std::ranges::rotate(text, text.begin() + 2);
  if (text.size() < 4 || !std::ranges::all_of(text.substr(0, 4), is_digit)) return 0;
  static const Named<int> kFirstMonths{{{"", 1}, {"q1", 1}, {"q2", 4}, {"q3", 7}, {"q4", 10}, {"h1", 1}, {"h2", 7}}};
  const int* const month = kFirstMonths.find(text.substr(4));
  return month == nullptr ? 0 : (10'000 * std::stoi(text.substr(0, 4))) + (100 * *month) + 1;
}

}  // namespace

std::optional<Duration> horizon_of(const Json& evaluation) {
  const double length = number_at(evaluation, "horizon.length");
  if (std::isnan(length)) return std::nullopt;
  return Duration{length, value_named<TimeUnit>(text_at(evaluation, "horizon.unit"))};
}

std::vector<Json> admit_receipts(const std::vector<SiteReceipt>& receipts, bool as_trend, Notices& notices) {
  std::vector<Json> read;
  for (const SiteReceipt& receipt : receipts) {
    read.push_back(read_public_receipt(receipt));
    if (const auto horizon = horizon_of(read.back()["shareable"]["evaluation"]); horizon && !horizon->unit) {
      notify(notices, PoolingNotice::horizon_not_confirmed, "Not every receipt gives a unit for its horizon of ",
             horizon->length,
             ", so nothing confirms that all used the same. Have each site give the unit of follow-up (--time-unit).");
    }
    for (size_t other = 0; other + 1 < read.size(); ++other) {
      const std::string both = concat(receipts[other].path, " and ", receipt.path);
      check_pair(both, read[other], read.back(), as_trend);
      constexpr std::string_view kCompeting = "shareable.evaluation.horizon.with_competing_events";
      if (at_path(read[other], kCompeting) != at_path(read.back(), kCompeting)) {
        notify(notices, PoolingNotice::sites_differ,
               "Only some of these receipts allow for competing events. Where those are censored instead, the observed "
               "risk is higher.");
      }
      (as_trend ? check_one_site : check_two_sites)(both, read[other], read.back(), notices);
    }
  }
  return read;
}

Strings choose_names(const std::vector<SiteReceipt>& receipts, const PoolingOptions& options) {
  const bool as_trend = !options.times.empty();
  if (receipts.size() < 2) refuse({Cause::invalid_setting}, "Pooling and trends need two or more receipts.");
  if (!as_trend && !options.assume_disjoint_sites) {
    refuse({Cause::invalid_setting, "assume_disjoint_sites", "", {{"assume_disjoint_sites", true}}},
           "Pooling would count twice a patient who is at two sites, and receipts cannot show that. Confirm that the "
           "sites share no patients (--assume-disjoint-sites).");
  }
  const Strings& given = as_trend ? options.times : options.sites;
  if (given.empty()) return suggested_names(receipts);
  if (given.size() != receipts.size() || count_distinct(given) < given.size() || std::ranges::count(given, "") > 0) {
    refuse({Cause::invalid_setting, "sites"}, "Give each of the ", receipts.size(), " receipts its own ",
           as_trend ? "time (--time)." : "name (--site).");
  }
  return given;
}

Rows in_order_of_time(const Strings& times) {
  const std::vector<Date> days = collect(times, first_day_of);
  if (const auto unread = std::ranges::find(days, 0); unread != days.end()) {
    refuse({Cause::invalid_setting, "sites"}, in_quotes(times[unread - days.begin()]),
           " is no date (--time), so its place in the trend is unknown. Write it as 2025-03-31, 2025-03, 2025-Q1 or "
           "2025.");
  }
  if (count_distinct(days) < days.size())
    refuse({Cause::invalid_setting, "sites"},
           "Two of the times (--time) begin on the same day. Give each receipt its own.");
  Rows order = all_rows(times.size());
  std::ranges::sort(order, {}, [&](uint32_t i) { return days[i]; });
  return order;
}

}  // namespace wardcheck
