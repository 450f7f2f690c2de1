// evaluation-receipt/v1. The core says which bytes count and what the answers mean; the caller hashes and signs them.
#pragma once

#include <optional>

#include "base/json_fwd.h"
#include "base/names.h"

namespace wardcheck {

// The site's name that a receipt's path suggests: "north" for north.signed.json, or for a receipt in the folder north
// that has the name it was saved with. "" if it suggests none.
std::string site_in(std::string_view path);

// What is hashed and signed: the canonical form of the document without its `integrity`.
std::string receipt_payload(std::string_view receipt);

// Adds `integrity`. An empty signature leaves it unsigned.
std::string seal_receipt(std::string_view receipt, const std::string& digest, const std::string& signature);

// Adds a `signer_statement`, ready to be sealed again.
std::string state_signer(std::string_view receipt, const std::string& signer_id, const std::string& key_id,
                         const std::string& now);

// What the caller is to check. The key is the trust store's, in base64; either may be empty.
struct Challenge {
  std::string payload;
  std::string signature;
  std::string public_key;
  WARDCHECK_FIELDS(Challenge, payload, signature, public_key)
};

struct Verification {
  bool valid = false;
  bool hash_valid = false;
  std::optional<bool> signature_valid;  // none if unchecked
  std::string reason;
  std::string explanation;
  std::string signer_id;  // only if a trusted key signed it
  std::string claimed_signer;
  std::string site;
  WARDCHECK_FIELDS(Verification, valid, hash_valid, signature_valid, reason, explanation, signer_id, claimed_signer,
                   site)
};

struct Evidence {
  std::string digest;
  bool signature_matches = false;
  std::string now;
  bool require_trusted_signer = false;
};

// `trust_store` is one, a list of them, or null. Refuses text that is no JSON, and a faulty trust store.
Challenge challenge_receipt(const std::string& name, std::string_view receipt, const Json& trust_store);
Verification verify_receipt(const std::string& name, std::string_view receipt, const Json& trust_store,
                            const Evidence& evidence);

}  // namespace wardcheck
