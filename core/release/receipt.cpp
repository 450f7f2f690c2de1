#include "release/receipt.h"

#include <chrono>

#include "base/json.h"
#include "release/canonical.h"
#include "release/public.h"
#include "table/number.h"

namespace wardcheck {
namespace {

constexpr std::string_view kAlgorithm = "ed25519";

// Seconds since 1970 of 2026-01-05, or of 2026-01-05T09:00:00 with Z, an offset or neither. kMissing for other text.
double seconds_of(std::string_view time) {
  const auto field = [&](size_t at, size_t width) {
    const bool digits = at + width <= time.size() && std::ranges::all_of(time.substr(at, width), is_digit);
    return digits ? plain_number(time.substr(at, width)) : kMissing;
  };
  if (!(field(0, 4) + field(5, 2) + field(8, 2) >= 0) || time[4] != '-' || time[7] != '-') return kMissing;
  const auto date =
      std::chrono::year(static_cast<int>(field(0, 4))) / static_cast<int>(field(5, 2)) / static_cast<int>(field(8, 2));
  if (!date.ok()) return kMissing;
  double seconds = 86400 * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
  if (time.size() == 10) return seconds;
  seconds += (3600 * field(11, 2)) + (60 * field(14, 2)) + (time.size() > 16 && time[16] == ':' ? field(17, 2) : 0);
  const size_t sign = time.find_first_of("+-", 16);
  if (sign == std::string_view::npos) return seconds;
  const double minutes = time.size() == sign + 3 ? 0 : field(time.size() - 2, 2);
  return seconds + ((time[sign] == '+' ? -60 : 60) * ((60 * field(sign + 1, 2)) + minutes));
}

void check_trust_store(const Json& store) {
  if (text_at(store, "schema_version") != "receipt-trust-store/v1" || !at_path(store, "keys").is_object()) {
    refuse(
        {Cause::invalid_document},
        "The trust store (--trust-store) must have the schema_version receipt-trust-store/v1 and a mapping of keys.");
  }
  for (const auto& [id, key] : store["keys"].items()) {
    const auto is_time = [&](const char* name) {
      return at_path(key, name).is_null() || !std::isnan(seconds_of(text_at(key, name)));
    };
    // A misspelt "revoked" must not leave a key trusted.
    static const Strings kFields{"signer_id",  "public_key", "revoked", "valid_from",
                                 "expires_at", "algorithm",  "comment"};
    for (const auto& [field, value] : key.items()) {
      if (key.is_object() && std::ranges::count(kFields, field) == 0) {
        refuse({Cause::invalid_document}, "The trust store's key ", in_quotes(id), " has the unknown field ",
               in_quotes(field), ". Its fields are ", join(kFields, ", "), ".");
      }
    }
    const Json& revoked = at_path(key, "revoked");
    if (text_at(key, "signer_id").empty() || text_at(key, "public_key").empty() ||
        !(revoked.is_null() || revoked.is_boolean()) || !is_time("valid_from") || !is_time("expires_at")) {
      refuse({Cause::invalid_document}, "The trust store's key ", in_quotes(id),
             " needs a signer_id and a public_key; revoked must be true or false, ",
             "and valid_from and expires_at times such as 2026-01-05T09:00:00Z.");
    }
  }
}

// Sites name their keys without asking each other, so a key is known by its name and its signer together. If no store
// has that pair, those with the name alone are given, to be turned down for their signer.
std::vector<Json> trusted_keys(const Json& receipt, const Json& stores) {
  const std::string id = text_at(receipt, "signer_statement.key_id");
  const std::string signer = text_at(receipt, "signer_statement.signer_id");
  std::vector<Json> keys;
  for (const Json& store : stores.is_array() || stores.is_null() ? stores : Json::array({stores})) {
    check_trust_store(store);
    if (store["keys"].contains(id)) keys.push_back(store["keys"][id]);
  }
  const auto is_anothers = [&](const Json& key) { return text_at(key, "signer_id") != signer; };
  if (std::ranges::all_of(keys, is_anothers)) return keys;
  std::erase_if(keys, is_anothers);
  if (count_distinct(collect(keys, [](const Json& key) { return text_at(key, "public_key"); })) > 1) {
    refuse({Cause::invalid_document}, "The trust stores have two different keys named ", in_quotes(id), " for ",
           in_quotes(signer), ". Ask the site which is theirs, and remove the other.");
  }
  return keys;
}

bool is_ed25519(const Json& receipt) { return fold(text_at(receipt, "integrity.signature_algorithm")) == kAlgorithm; }

using Reason = std::pair<std::string, std::string>;

std::optional<Reason> fault_of_key(const Json& receipt, const Json& key, const std::string& now) {
  if (at_path(key, "revoked") == true)
    return Reason{"key_revoked", "The trust store has revoked the key that signed it."};
  if (text_at(key, "signer_id") != text_at(receipt, "signer_statement.signer_id")) {
    return Reason{"signer_mismatch", "It names another signer than the trust store has for that key."};
  }
  // A signer can claim any time of signing, so the key must also be valid now.
  for (const double time : {seconds_of(now), seconds_of(text_at(receipt, "signer_statement.signed_at"))}) {
    if (time < seconds_of(text_at(key, "valid_from"))) return Reason{"key_not_yet_valid", "Its key was not yet valid."};
    if (time >= seconds_of(text_at(key, "expires_at"))) return Reason{"key_expired", "Its key has expired."};
  }
  return std::nullopt;
}

std::optional<Reason> fault_of(const Json& receipt, const Json& store, const Evidence& evidence,
                               const Verification& checked) {
  const bool has_signature = !text_at(receipt, "integrity.signature").empty();
  if (!checked.hash_valid)
    return Reason{"hash_mismatch", "Its content does not match its hash: it has been altered or damaged."};
  if (text_at(receipt, "schema_version") != UnsealedReceipt::schema_version)
    return Reason{"not_a_receipt", "It is not an evaluation-receipt/v1."};
  if (has_signature != (at_path(receipt, "integrity.signed") == true) ||
      (receipt.contains("signer_statement") && !has_signature)) {
    return Reason{"signature_missing", "Its signature has been removed or is incomplete."};
  }
  if (checked.signature_valid == false)
    return Reason{"signature_invalid", "Its signature was not made with the key that it names."};
  if (has_signature && !store.is_null() && !checked.signature_valid)
    return Reason{"signer_not_trusted", "The trust store does not have the key that signed it."};
  if (checked.signature_valid) {
    // A key that one store has revoked stays revoked, though an older store still lists it.
    for (const Json& key : trusted_keys(receipt, store)) {
      if (const auto fault = fault_of_key(receipt, key, evidence.now)) return fault;
    }
    return std::nullopt;
  }
  if (!evidence.require_trusted_signer) return std::nullopt;
  return Reason{"trusted_signer_required", has_signature ? "A trusted signer is required, but there is no trust store."
                                                         : "A trusted signer is required, but it is not signed."};
}

}  // namespace

std::string site_in(std::string_view path) {
  std::string name = file_stem(path);
  for (size_t before = 0; std::exchange(before, name.size()) != name.size();) {
    for (const std::string_view added : {".signed", ".shareable", "evaluation_receipt", " ", "_", "-", "."}) {
      if (name.ends_with(added)) name.resize(name.size() - added.size());
    }
    // A browser numbers a second download of one name: "receipt (1)".
    const size_t open = name.rfind('(');
    if (open != std::string::npos && name.ends_with(')') &&
        !std::isnan(plain_number(name.substr(open + 1, name.size() - open - 2))))
      name.resize(open);
  }
  return name.empty() ? file_name(path.substr(0, std::max(path.size() - file_name(path).size(), size_t{1}) - 1)) : name;
}

std::string receipt_payload(std::string_view receipt) { return canonical_json(receipt, "integrity"); }

std::string seal_receipt(std::string_view receipt, const std::string& digest, const std::string& signature) {
  Json json = Json::parse(receipt);
  const auto if_signed = [&](std::string_view text) { return signature.empty() ? Json() : Json(text); };
  json["integrity"] = {{"algorithm", "sha256"},
                       {"payload_sha256", digest},
                       {"signed", !signature.empty()},
                       {"signature_algorithm", if_signed(kAlgorithm)},
                       {"signature", if_signed(signature)}};
  return json_text(json, 2) + "\n";
}

std::string state_signer(std::string_view receipt, const std::string& signer_id, const std::string& key_id,
                         const std::string& now) {
  if (trim(signer_id).empty() || trim(key_id).empty())
    refuse({Cause::invalid_setting}, "Signing needs a signer (--signer-id) and a name for the key (--key-id).");
  Json json = Json::parse(receipt);
  json.erase("integrity");
  json["signer_statement"] = {{"signer_id", signer_id}, {"key_id", key_id}, {"signed_at", now}};
  return json_text(json);
}

Challenge challenge_receipt(const std::string& name, std::string_view receipt, const Json& trust_store) {
  const Json json = parse_json(receipt, name);
  const std::vector<Json> keys = trusted_keys(json, trust_store);
  return {receipt_payload(receipt), text_at(json, "integrity.signature"),
          keys.empty() || !is_ed25519(json) ? "" : text_at(keys.front(), "public_key")};
}

Verification verify_receipt(const std::string& name, std::string_view receipt, const Json& trust_store,
                            const Evidence& evidence) {
  const Json json = parse_json(receipt, name);
  const Challenge challenge = challenge_receipt(name, receipt, trust_store);
  Verification result{.hash_valid = text_at(json, "integrity.algorithm") == "sha256" &&
                                    text_at(json, "integrity.payload_sha256") == evidence.digest};
  if (!challenge.signature.empty() && !challenge.public_key.empty())
    result.signature_valid = evidence.signature_matches;
  Reason reason{"unsigned", "Its content matches its hash. It is not signed, so anyone could have made it."};
  if (!challenge.signature.empty())
    reason = {"signature_not_checked",
              "Its content matches its hash. Its signature was not checked, since there is no trust store."};
  if (result.signature_valid) reason = {"trusted_signer", "Its content matches its hash, and a trusted key signed it."};
  const auto fault = fault_of(json, trust_store, evidence, result);
  result.valid = !fault;
  std::tie(result.reason, result.explanation) = fault.value_or(reason);
  if (result.valid && result.signature_valid) result.signer_id = text_at(json, "signer_statement.signer_id");
  result.claimed_signer = text_at(json, "signer_statement.signer_id");
  result.site = site_in(name);
  return result;
}

}  // namespace wardcheck
