#pragma once

#include "sim/tools/run/verdict.hpp"
#include "sim/tools/scenario/scenario.hpp"
#include "sim/tools/suite/test_result.hpp"

namespace boardless {

/// What fails a scenario that has been played, each with what it takes to understand it. `board_arguments` give `run`
/// the board of that run.
std::vector<Problem> find_problems(const Verdict& verdict, const Scenario& scenario,
                                   const std::vector<std::string>& board_arguments);

}  // namespace boardless
