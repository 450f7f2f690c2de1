#include "session/session.h"

#include "session/catalogue.h"
#include "session/command.h"

namespace wardcheck {
namespace {

Session::Reply perform(Session& session, std::string_view name, std::string_view request, bool is_long) {
  const auto found = std::ranges::find(commands(), name, &Command::name);
  if (found == commands().end() || found->is_long != is_long)
    throw std::invalid_argument(concat("there is no such command as ", name));
  return found->perform(session, parse_json(request, "The study"));
}

Document json_of(const Session::Reply& reply) {
  Json json;
  if (reply) reply(JsonSlot(json));
  return {json_text(json)};
}

}  // namespace

const Commands& commands() {
  static const Commands kAll = [] {
    Commands all{command(
                     "catalogue", +[](Session&, const Nothing&) { return catalogue(); }),
                 command(
                     "result", +[](Session& session, const Nothing&) { return json_of(session.result); }),
                 command("stop", +[](Session& session, const Nothing&) { session.stop(); })};
    for (const auto part : {file_commands, formula_commands, study_commands, sharing_commands}) append(all, part());
    return all;
  }();
  return kAll;
}

std::string Session::ask(std::string_view command, std::string_view request) {
  return json_of(perform(*this, command, request, false)).json;
}

void Session::start(std::string_view command, std::string_view request) {
  stop();
  result = perform(*this, command, request, true);
}

void Session::stop() {
  steps = {};
  outbox.clear();
  intake.reset();
  result = {};
}

Results& Session::results() {
  if (!last_results) refuse({Cause::invalid_request}, "There are no results yet. Run the study first.");
  return *last_results;
}

}  // namespace wardcheck
