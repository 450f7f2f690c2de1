#include "release/policy.h"

#include "base/json.h"

namespace wardcheck {
namespace {

using P = ReleasePolicy;

void require(bool holds, const std::string& key, std::string_view must_be) {
  if (!holds) refuse({Cause::invalid_document, "release"}, "The release policy's ", key, " must be ", must_be, ".");
}

std::string read_text(const Json& value, const std::string& key) {
  const std::string text = value.is_boolean() ? "" : std::string(trim(scalar_text(value).value_or("")));
  require(!text.empty(), key, "text");
  return text;
}

void read_slices(const Json& value, P& policy) {
  require(value.is_object() && value.size() <= 1, "slices", "at most one column, with its complete list of labels");
  for (const auto& [column, list] : value.items()) {
    const Strings labels = scalar_texts(list).value_or(Strings{});
    require(!labels.empty() && count_distinct(labels) == labels.size(), "slices",
            "a column with a list of different labels");
    policy.slices.add(column, labels);
  }
}

void read_features(const Json& value, P& policy) {
  const std::string key = "public_shift_features";
  require(value.is_array(), key, "a list");
  for (const Json& entry : value) {
    require(!entry.is_object() || (entry.size() == 2 && entry.contains("feature") && entry.contains("alias")), key,
            "names, or pairs of feature and alias");
    const std::string feature = read_text(entry.is_object() ? entry["feature"] : entry, key);
    const std::string alias = entry.is_object() ? read_text(entry["alias"], key) : feature;
    const auto repeats = [&](const auto& other) { return other.first == feature || other.second == alias; };
    require(std::ranges::none_of(policy.public_shift_features, repeats), key, "free of repeats");
    policy.public_shift_features.add(feature, alias);
  }
}

void read_benchmark(const Json& value, P& policy) {
  static const Strings kKeys{"id", "version", "suite", "domain", "protocol"};
  require(value.is_object(), "public_benchmark", "a mapping");
  for (const auto& [key, text] : value.items()) {
    require(std::ranges::count(kKeys, key) > 0, "public_benchmark", "any of id, version, suite, domain and protocol");
    policy.public_benchmark.add(key, read_text(text, "public_benchmark." + key));
  }
}

void read_key(const std::string& key, const Json& value, P& policy) {
  static const Named<bool P::*> kSwitches{{{"enabled", &P::enabled},
                                           {"require_privacy_audit", &P::require_privacy_audit},
                                           {"include_degradation", &P::include_degradation},
                                           {"include_quality_gate", &P::include_quality_gate},
                                           {"include_input_schema", &P::include_input_schema},
                                           {"include_slice_inference", &P::include_slice_inference},
                                           {"include_model_digest", &P::include_model_digest},
                                           {"reviewed_repeat", &P::reviewed_repeat}}};
  static const Strings kOutOfScope{"require_design_audit", "include_design_audit", "include_protocol",
                                   "include_multiplicity"};
  if (const auto* member = kSwitches.find(key)) {
    require(value.is_boolean(), key, "true or false");
    policy.** member = value.get<bool>();
  } else if (std::ranges::count(kOutOfScope, key) > 0) {
    require(value == false, key, "false, since Wardcheck has no such part");
  } else if (key == "min_samples" || key == "min_cell_size") {
    require(value.is_number_integer() && value >= 1 && value <= 1'000'000'000, key, "a whole number of at least 1");
    (key == "min_samples" ? policy.min_samples : policy.min_cell_size) = value.get<size_t>();
  } else if (key == "review_reference") {
    if (!value.is_null() && value != "") policy.review_reference = read_text(value, key);
  } else if (key == "slices") {
    if (!value.is_null()) read_slices(value, policy);
  } else if (key == "public_shift_features") {
    if (!value.is_null()) read_features(value, policy);
  } else if (key == "public_benchmark") {
    if (!value.is_null()) read_benchmark(value, policy);
  } else if (key != "schema_version" && key != "id") {
    refuse({Cause::invalid_document, "release"}, "The release policy has the unknown key ", in_quotes(key), ".");
  }
}

}  // namespace

SettingTable ReleaseOptions::settings() {
  return {
      {"release", "--release-policy <file>", &ReleaseOptions::policy, "Release policy",
       "A release-policy/v1. Without one, nothing is public."},
      {"privacy.release_model", "--release-model <name>", &ReleaseOptions::model, "Model to share",
       "A receipt describes one model. Default: the first."},
      {"privacy.mode", "", &ReleaseOptions::mode, "Privacy mode", ""},
      {"privacy.epsilon", "--perturb-epsilon <number>", &ReleaseOptions::epsilon, "Add noise, with epsilon",
       "Laplace noise on the public metrics. It is no formal guarantee.", kPositive},
      {"privacy.sensitivity", "--perturb-sensitivity <number>", &ReleaseOptions::sensitivity,
       "Sensitivity of the noise", "The noise's scale is this over epsilon.", kPositive},
  };
}

void ReleaseOptions::check(const Settings& /*settings*/) const {
  if (mode == PrivacyMode::metric_perturbation && !epsilon)
    refuse({Cause::invalid_setting, "privacy.epsilon"},
           "Perturbing the public metrics needs an epsilon (--perturb-epsilon).");
}

ReleasePolicy read_release_policy(const Document& document) {
  const Json policy = document.json.empty() ? Json() : Json::parse(document.json);
  // When the command cannot read a policy file, it sends the reason in the place of the policy.
  if (policy.is_string())
    refuse({Cause::invalid_document, "release"},
           "The release policy is not a mapping of keys to values: ", policy.get<std::string>());
  require(text_at(policy, "schema_version") == "release-policy/v1", "schema_version", "release-policy/v1");
  ReleasePolicy read{read_text(at_path(policy, "id"), "id")};
  for (const auto& [key, value] : policy.items()) read_key(key, value, read);
  return read;
}

}  // namespace wardcheck
