// Measures things on one set of patients, with percentile intervals from bootstrap resamples that they all share (Efron
// and Tibshirani, An Introduction to the Bootstrap, 1993, chapter 13).
//
// Ask first, then `schedule`: the references that the asking calls return are filled in as the steps run.
#pragma once

#include <memory>

#include "base/steps.h"
#include "uncertainty/estimate.h"
#include "uncertainty/interval_options.h"
#include "uncertainty/plan.h"

namespace wardcheck {

// Each list has an entry per row, or is empty.
struct Design {
  std::string purpose;  // names the random stream: different purposes are independent
  size_t size = 0;
  IntervalOptions options;
  Rows class_of;
  Rows cluster_of;
  Rows group_of;  // without clusters, every resample keeps each group's size
  bool swaps = false;
};

using SharedScored = std::shared_ptr<const Scored>;
using Measured = Named<Statistic>;

struct Request {
  SharedScored scored;
  Metrics metrics;
  std::optional<size_t> group;  // all rows if absent
  std::optional<size_t> label;  // this label against the rest
  bool paired = false;          // resample even the metrics that have a formula, to combine them with others
};

class Resampler {
 public:
  explicit Resampler(Design design);

  const Measured& measure(Request request);

  // The mean of each column.
  const Measured& average(std::shared_ptr<const Columns> columns);

  // The metric when a share of the patients, drawn anew in each resample, get their scores from `second`: one statistic
  // per share, whose point weights both versions of each patient. With Design::swaps, each is followed by its
  // complement.
  const Measured& mix(Request first, SharedScored second, Doubles shares);

  void schedule(Steps& steps);

  [[nodiscard]] const Design& design() const { return design_; }

  // Roughly what `schedule` will cost, for progress.
  [[nodiscard]] double work() const;

 private:
  struct Entry {
    Request request;
    SharedScored second;
    Doubles shares;
    std::shared_ptr<const Columns> averaged;
    Measured result;
    std::string_view withheld;  // empty if it gets an interval
  };

  Entry& add(Entry entry);
  [[nodiscard]] std::span<const uint32_t> rows_of(const Entry& entry) const;
  [[nodiscard]] size_t cells_of(const Entry& entry) const;
  [[nodiscard]] Scored scored_of(const Entry& entry) const;
  [[nodiscard]] bool resamples_metric(const Entry& entry, const Metric& metric, bool stratified) const;
  [[nodiscard]] bool takes_part(const Entry& entry, bool stratified) const;
  void measure_points(Entry& entry) const;
  [[nodiscard]] Stage resample(std::span<Entry* const> entries, bool stratified) const;

  Design design_;
  Rows order_;  // by group, then class, so that groups and strata are stretches
  Rows group_begins_;
  std::deque<Entry> entries_;
};

// Takes every step in this thread. Without `score`, no step may need the model runtime.
void run_here(Steps& steps, const std::function<Doubles(const Batch&)>& score = {});

}  // namespace wardcheck
