#pragma once

// The results of a suite as a terminal shows them.

#include <set>
#include <string>
#include <vector>

#include "sim/tools/suite/test_result.hpp"

namespace boardless {

/// Gives the lines for each scenario as it ends.
class ProgressText {
public:
    explicit ProgressText(std::size_t total) : total_(std::to_string(total)) {}

    std::string next(const TestResult& result);

private:
    std::string total_;
    std::size_t count_ = 0;
    std::set<std::string> shown_;  // One compile error or note would otherwise come in full once a scenario.
};

/// The totals, after a table of projects by scenarios if there are several projects.
std::string format_totals(const std::vector<TestResult>& results, double host_seconds);

}  // namespace boardless
