// The release gate. Nothing is public by default, and whatever cannot be shown to be safe is withheld.
#pragma once

#include "release/approval.h"
#include "release/public.h"

namespace wardcheck {

// The model that a receipt describes. Refuses a name that is none of theirs.
size_t released_model(const ReleaseOptions& options, const std::vector<Model>& models);

class Release {
 public:
  // Makes every decision that does not need the ledger. `uniforms` are as for add_laplace_noise.
  Release(const Report& report, size_t model, const Census& census, const ReleaseOptions& options,
          std::span<const double> uniforms);

  [[nodiscard]] const ReleaseDecision& decision() const { return decision_; }
  [[nodiscard]] bool allowed() const { return decision_.decision == Decision::allow; }

  // The public `evaluation` in canonical form, whose digest the ledger keeps. Empty unless allowed.
  [[nodiscard]] std::string evaluation() const;

  // Gives the new ledger, or withdraws the release and gives "". An absent ledger is a new one.
  // `last_written` is the ledger that the caller last saved, or "".
  std::string enter_in_ledger(const std::optional<std::string>& ledger, std::string_view last_written,
                              const std::string& digest, const std::string& now);

  // For a ledger that cannot be read, locked or written.
  void withdraw(std::string explanation);

  // Undoes a ledger's objection, since the user may have chosen the wrong file.
  void try_another_ledger();

  // Not yet sealed. Empty unless allowed.
  [[nodiscard]] std::string public_receipt(const std::string& id, const std::string& now) const;

 private:
  void decide(const Census& census, const Approval& approval);
  void block(Decision decision, std::string code, std::string explanation);

  const Report* report_;
  const ModelReport* model_;
  ReleaseOptions options_;
  ReleasePolicy policy_;
  ReleaseDecision decision_;
  std::optional<ReleaseDecision> before_withdrawal_;
  PublicEvaluation evaluation_;
};

// Not yet sealed.
std::string local_receipt(const Report& report, size_t model, const std::string& id);

}  // namespace wardcheck
