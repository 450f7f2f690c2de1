// What Wardcheck accepts at most. The build writes these into docs/inputs.md.
#pragma once

#include <cstddef>

namespace wardcheck::limits {

constexpr size_t kRows = 2'000'000;
constexpr size_t kColumns = 5'000;
constexpr double kCells = 50e6;
constexpr double kTableBytes = 1024.0 * 1024 * 1024;
constexpr double kWorkbookExpandedBytes = 400.0 * 1024 * 1024;
constexpr double kModelBytes = 500.0 * 1024 * 1024;
constexpr double kDocumentBytes = 64.0 * 1024 * 1024;
constexpr size_t kRecordBytes = size_t{16} * 1024 * 1024;
constexpr int kDocumentDepth = 32;
constexpr size_t kResamples = 100'000;
constexpr size_t kGroups = 1'000;
constexpr size_t kPeriods = 600;
constexpr double kMonitoredValues = 1e6;
constexpr size_t kClasses = 200;
constexpr size_t kModels = 20;
constexpr size_t kTabledThresholds = 100;
constexpr size_t kFormulaCharacters = 50'000;
constexpr int kFormulaDepth = 64;
constexpr size_t kFormulaEntries = 500;
constexpr double kGeneratedRows = 200e6;
constexpr double kStudyBytes = 3e9;

}  // namespace wardcheck::limits
