#pragma once

#include <string>
#include <vector>

#include "sim/tools/suite/test_result.hpp"

namespace boardless {

/// One page, with its pictures inside it.
std::string format_failure_page(const std::vector<TestResult>& results);

}  // namespace boardless
