#include "session/answers.h"

#include "base/json.h"
#include "files/workspace.h"
#include "release/policy.h"
#include "release/pooling.h"
#include "session/catalogue.h"
#include "session/settings.h"
#include "table/file_kind.h"
#include "teaching/lesson.h"

namespace wardcheck {

namespace {

Verification verify(const Json& request) {
  return verify_receipt(text_at(request, "name"), text_at(request, "text"), at_path(request, "trust_store"),
                        {text_at(request, "digest"), at_path(request, "signature_matches") == true,
                         text_at(request, "now"), at_path(request, "require_trusted_signer") == true});
}

Json pool(const Json& request) {
  std::vector<SiteReceipt> receipts;
  for (const Json& one : request.at("receipts"))
    receipts.push_back({text_at(one, "name"), text_at(one, "text"), verify(one)});
  return aggregate(receipts, {texts_at(request, "sites"), texts_at(request, "times"),
                              texts_at(request, "expected_sites"), at_path(request, "assume_disjoint_sites") == true});
}

Json list_needs(const Json& request) {
  const Settings settings = study_format().read({{json_text(request.at("study"))}});
  return {{"study", Json::parse(study_format().write(settings).json)},
          {"needs", needed_files(settings, texts_at(request, "bundle_files"))}};
}

Json recognise(const Json& request) {
  const auto bytes = request.at("head").get<std::vector<uint8_t>>();
  return recognise_file(text_at(request, "name"), std::string(bytes.begin(), bytes.end()), number_at(request, "size"),
                        text_at(request, "wanted"));
}

Json check_size(const Json& request) {
  check_table_size(text_at(request, "name"), number_at(request, "rows"), number_at(request, "columns"));
  check_expanded_size(text_at(request, "name"), text_at(request, "format"), number_at(request, "expanded_bytes"));
  return nullptr;
}

Json lesson(const Json& request) {
  Choices chosen;
  for (const auto& [name, value] : at_path(request, "choices").items())
    chosen.add(name, value.is_number() ? value.get<double>() : kMissing);
  return teach(text_at(request, "id"), chosen);
}

}  // namespace

Json answer(std::string_view question, const Json& request) {
  const auto text = [&](std::string_view key) { return text_at(request, key); };
  if (question == "catalogue") return catalogue();
  if (question == "settings")
    return Json::parse(study_format().write(study_format().read({{json_text(request.at("study"))}})).json);
  if (question == "needs") return list_needs(request);
  if (question == "parse") return parse_json(text("text"), text("name"));
  if (question == "recognise") return recognise(request);
  if (question == "check_size") return check_size(request);
  if (question == "check_policy") return read_release_policy({json_text(request.at("policy"))}).id;
  if (question == "challenge") return challenge_receipt(text("name"), text("text"), at_path(request, "trust_store"));
  if (question == "verify") return verify(request);
  if (question == "state_signer") return state_signer(text("text"), text("signer_id"), text("key_id"), text("now"));
  if (question == "seal") return seal_receipt(text("text"), text("digest"), text("signature"));
  if (question == "aggregate") return pool(request);
  if (question == "lesson") return lesson(request);
  throw std::invalid_argument(concat("unknown question ", question));
}

}  // namespace wardcheck
