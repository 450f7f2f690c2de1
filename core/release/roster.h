// Which receipts may be put together, and under what names.
#pragma once

#include "release/pooling.h"

namespace wardcheck {

constexpr double kMostPatients = 1e12;

// Gives each receipt's JSON. Refuses one that is invalid or local, two that are one site's, and two that measure
// different things.
std::vector<Json> admit_receipts(const std::vector<SiteReceipt>& receipts, bool as_trend, Notices& notices);

// None unless the receipt's task has one.
std::optional<Duration> horizon_of(const Json& evaluation);

// A name for each receipt: its site's, or its time.
Strings choose_names(const std::vector<SiteReceipt>& receipts, const PoolingOptions& options);

// Refuses a time that is no date, month, quarter, half or year, and two that begin together.
Rows in_order_of_time(const Strings& times);

}  // namespace wardcheck
