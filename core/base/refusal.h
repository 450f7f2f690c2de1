// How the core turns input down. Any other exception is a fault of ours, and never blames the user's file.
//
// A message names the place, the cause and the way out. It writes a flag as " (--flag)" after the setting's plain name,
// so that the page can drop it.
#pragma once

#include <functional>
#include <stdexcept>
#include <variant>

#include "base/names.h"

namespace wardcheck {

WARDCHECK_ENUM(Cause,
               missing_file,        // a path leads nowhere
               wrong_kind_of_file,  // it is sound, but not what its role needs
               unreadable_file,     // it is damaged, or is not laid out as its format demands
               unwritable_file,     // an output cannot be kept where it was asked for
               past_limit,          // see limits.h
               no_rows,             // the table is empty, or nothing is left of it
               missing_column,      // a setting names a column that the table lacks
               bad_cell,            // a cell does not hold what its column's role needs
               incomplete_rows,     // some patients have no outcome or no score
               repeated_id,         // two rows claim to be one patient
               ambiguous,           // the input can be read in two ways, and only the user can say which
               mismatch,            // two files that must agree do not
               invalid_setting,     // a value is not allowed, or not together with the others
               invalid_document,    // a contract, policy, ledger, key or trust store breaks its format's rules
               invalid_receipt,     // a receipt cannot be signed or pooled
               unfit_model,         // the model cannot be loaded, or cannot take this cohort
               bad_scores,          // what the model gave is not what the task needs
               invalid_request)     // a program asked for something that the open study does not have

// A change of one setting that would clear a refusal. An empty text unsets it.
struct Mend {
  std::string setting;
  std::variant<std::string, bool, Strings> value;
  WARDCHECK_FIELDS(Mend, setting, value)
};

struct Blame {
  Cause code;
  std::string_view setting;  // the path of the setting at fault, or "" if only another file can help
  std::string_view file;     // the name of the file at fault, or "" if none is
  std::vector<Mend> mends;   // alternatives, any one of which is enough
};

struct Refused {
  Cause code{};
  std::string setting;
  std::string file;
  std::string message;
  std::vector<Mend> mends;
  WARDCHECK_FIELDS(Refused, code, setting, file, message, mends)
};

// One problem or several. Its message has a line for each.
struct Refusal : std::runtime_error {
  explicit Refusal(std::vector<Refused> found);
  std::vector<Refused> problems;
};

// Gathers the refusals of checks that do not depend on each other, so that one attempt shows them all.
class Problems {
 public:
  // False if the check was refused.
  bool attempt(const std::function<void()>& check);
  void raise_if_any() const;

  template <typename... Parts>
  void add(const Blame& blame, const Parts&... parts) {
    keep({blame.code, std::string(blame.setting), std::string(blame.file), concat(parts...), blame.mends});
  }

 private:
  void keep(const Refused& problem);

  std::vector<Refused> found_;
};

[[noreturn]] void refuse_with(const Blame& blame, std::string message);

template <typename... Parts>
[[noreturn]] void refuse(const Blame& blame, const Parts&... parts) {
  refuse_with(blame, concat(parts...));
}

}  // namespace wardcheck
