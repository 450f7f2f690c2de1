// A command is a function from a request to an answer, both of them structs. Their JSON and their TypeScript types
// follow from their fields, so the engine cannot give a command that the core does not have.
#pragma once

#include "base/json.h"
#include "base/schema.h"
#include "session/session.h"

namespace wardcheck {

// A part of the request that is read in place, because it may be large.
struct JsonPart {
  static constexpr Declaration kDeclaration{"unknown"};
  const Json* json = nullptr;  // reading a request always sets it
};

// A field that is absent, or of another type, keeps its default.
template <typename T>
void read(const Json& json, T& value) {
  if constexpr (std::is_same_v<T, JsonPart>) {
    value.json = &json;
  } else if constexpr (std::is_base_of_v<Document, T>) {
    if (!json.is_null()) value.json = json_text(json);
  } else if constexpr (std::is_same_v<T, bool>) {
    if (json.is_boolean()) value = json.get<bool>();
  } else if constexpr (std::is_arithmetic_v<T>) {
    if (json.is_number()) value = json.get<T>();
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = scalar_text(json).value_or(value);
  } else if constexpr (NamedEnum<T>) {
    value = value_named<T>(scalar_text(json).value_or("")).value_or(value);
  } else if constexpr (kIsA<T, std::optional>) {
    if (!json.is_null()) read(json, value.emplace());
  } else if constexpr (kIsA<T, Named>) {
    for (const auto& [name, item] : json.items()) read(item, value.add(name));
  } else if constexpr (kIsA<T, std::vector>) {
    for (const Json& item : json) read(item, value.emplace_back());
  } else if constexpr (HasFields<T>) {
    for_each_field(value, [&](std::string_view name, auto& field) { read(at_path(json, name), field); });
  }
}

struct CommandType {
  std::string request;
  std::string answer;
  WARDCHECK_FIELDS(CommandType, request, answer)
};

struct Command {
  std::string_view name;
  // Gives what writes the answer. The answer to long work is there once the session's steps are done.
  std::function<Session::Reply(Session&, const Json& request)> perform;
  CommandType (*type)(Schema&);
  bool is_long = false;  // it adds steps, so it must be started and cannot be asked
};
using Commands = std::vector<Command>;

template <typename Request, typename Answer>
CommandType command_type(Schema& schema) {
  return {HasFields<Request> ? concat("Partial<", schema.type_of<Request>(), ">") : "object", schema.type_of<Answer>()};
}

// The handler adds steps, which may go on to fill in the answer.
template <typename Request, typename Answer>
Command long_command(std::string_view name, void (*handler)(Session&, const Request&, Answer&)) {
  const auto perform = [handler](Session& session, const Json& json) -> Session::Reply {
    Request request;
    read(json, request);
    const auto answer = std::make_shared<Answer>();
    handler(session, request, *answer);
    return [answer](JsonSlot slot) { write(slot, *answer); };
  };
  return {name, perform, command_type<Request, Answer>, true};
}

using Nothing = std::monostate;

template <typename Request, typename Answer>
Command command(std::string_view name, Answer (*handler)(Session&, const Request&)) {
  const auto perform = [handler](Session& session, const Json& json) -> Session::Reply {
    Request request;
    read(json, request);
    if constexpr (std::is_void_v<Answer>) {
      handler(session, request);
      return [](JsonSlot /*slot*/) {};
    } else {
      return [answer = handler(session, request)](JsonSlot slot) { write(slot, answer); };
    }
  };
  return {name, perform, command_type<Request, std::conditional_t<std::is_void_v<Answer>, Nothing, Answer>>};
}

struct StudyRequest {
  StudyDocument study;
  WARDCHECK_FIELDS(StudyRequest, study)
};

Commands file_commands();
Commands formula_commands();
Commands study_commands();
Commands sharing_commands();
// All of them, with those that the session answers itself.
const Commands& commands();

}  // namespace wardcheck
