#pragma once

#include <string>
#include <vector>

#include "sim/tools/suite/test_result.hpp"

namespace boardless {

/// One <testsuite> for each project, whose results must be adjacent. Notes go into <system-err>.
std::string format_junit(const std::vector<TestResult>& results, const std::vector<std::string>& build_notes);

}  // namespace boardless
