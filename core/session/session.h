// All that the engine asks of the core: the open files, the last run, and the work in hand.
#pragma once

#include "release/release.h"
#include "session/queries.h"
#include "session/table_intake.h"
#include "table/sheet.h"

namespace wardcheck {

class Session {
 public:
  Session();
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // Answers at once, and may be called between any two steps. Both sides are JSON.
  std::string ask(std::string_view question, std::string_view request);

  // Between the questions "begin_table" and "end_table".
  TableIntake& intake() { return *intake_; }

  // Starts long work in place of any other. When the steps are done, the question "result" gives its answer.
  void start(std::string_view work, std::string_view request);
  Steps& steps() { return steps_; }

  // What an export has made so far, oldest first.
  std::deque<Sheet>& outbox() { return outbox_; }

 private:
  // The last finished run.
  struct Results {
    explicit Results(std::shared_ptr<Run> finished) : run(std::move(finished)), queries(*run) {}

    std::shared_ptr<Run> run;
    Queries queries;
    std::map<size_t, Census> censuses;
    std::optional<Release> release;
  };

  Json answer_about_files(std::string_view question, const Json& request);
  Json answer_about_results(std::string_view question, const Json& request);
  Json answer_about_release(std::string_view question, const Json& request);

  void stop();
  Results& results();

  Workspace workspace_;
  std::unique_ptr<TableIntake> intake_;
  std::unique_ptr<Results> results_;
  std::unique_ptr<Json> result_;
  std::deque<Sheet> outbox_;
  Steps steps_;
};

}  // namespace wardcheck
