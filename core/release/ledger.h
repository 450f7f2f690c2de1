// release-ledger/v1: what a site has released. It only grows.
#pragma once

#include <expected>

#include "release/policy.h"

namespace wardcheck {

std::string empty_ledger();

// Whether `later` has all of the entries of `ledger`, and then more.
bool is_earlier_copy(std::string_view ledger, std::string_view later);

// The ledger with this release in it, or why the ledger objects. Refuses a ledger that is corrupt.
std::expected<std::string, std::string> record_release(std::string_view ledger, const ReleasePolicy& policy,
                                                       const std::string& digest, const std::string& now);

}  // namespace wardcheck
