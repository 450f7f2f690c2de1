// What is watched of each model and each input. The list depends only on the baseline, so later rows never change it.
#pragma once

#include "analyses/drift/options.h"
#include "analyses/monitor/chart.h"
#include "analyses/monitor/options.h"

namespace wardcheck {

struct Watch {
  Watched what;
  std::optional<size_t> model;  // none for an input or another column
  // Its series in each place that can be judged, under this limit.
  std::function<std::vector<WatchedSeries>(double limit)> chart;
};

// The first three arguments outlive the list.
std::vector<Watch> list_watches(const Study& study, const Frame& frame, const MonitorOptions& options,
                                const DriftOptions& columns);

// The primary metric if it can be watched for this model, and otherwise the task's usual one.
const Metric& watched_metric(const Study& study, size_t model);

}  // namespace wardcheck
