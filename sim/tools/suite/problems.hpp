#pragma once

#include "sim/tools/run/verdict.hpp"
#include "sim/tools/scenario/scenario.hpp"
#include "sim/tools/suite/test_result.hpp"

namespace boardless {

/// Gives `result` its status, its notes, and its problems with what it takes to understand each. `run_arguments` give
/// `boardless run` the same project and board.
void judge(Verdict verdict, const Scenario& scenario, const std::vector<std::string>& run_arguments,
           TestResult& result);

}  // namespace boardless
