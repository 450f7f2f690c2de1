// What the core holds for the engine: the open files, the last run, and the work in hand.
#pragma once

#include "release/release.h"
#include "session/queries.h"
#include "session/table_intake.h"
#include "table/sheet.h"

namespace wardcheck {

struct Results {
  explicit Results(std::shared_ptr<Run> finished) : run(std::move(finished)), queries(*run) {}

  std::shared_ptr<Run> run;
  Queries queries;
  std::map<size_t, Census> censuses;  // by model, each taken when it is first needed
  // By model, epsilon and sensitivity. Asking again gives the same noise, or several draws could be averaged.
  std::map<std::tuple<size_t, double, double>, Doubles> noise;
  std::optional<Release> release;
};

struct Session {
  using Reply = std::function<void(JsonSlot)>;

  // Gives a command that answers at once, which may be done between any two steps. Both sides are JSON.
  std::string ask(std::string_view command, std::string_view request);
  // Starts a command's long work in place of any other. When the steps are done, the command "result" gives its answer.
  void start(std::string_view command, std::string_view request);
  void stop();
  // Refuses if there are none.
  Results& results();

  Workspace workspace;
  std::unique_ptr<TableIntake> intake;  // between the commands "begin_table" and "end_table"
  std::unique_ptr<Results> last_results;
  std::deque<Sheet> outbox;  // what an export has made so far, oldest first
  Reply result;
  Steps steps;
};

}  // namespace wardcheck
