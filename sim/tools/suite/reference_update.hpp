#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "sim/tools/suite/suite.hpp"

namespace boardless {

struct ReferenceUpdate {
    std::vector<TestResult> results;  ///< With the references as they are once `pngs` are written.
    std::map<std::filesystem::path, std::string> pngs;
    std::map<std::filesystem::path, std::string> kept;  ///< Those that a scenario wanted changed, each with why not.
};

/// Finds new pictures for the references that differ or are missing, such that every scenario that uses one passes with
/// it. Other scenarios that use them are added to the suite, but have no part in the results. It writes no reference.
ReferenceUpdate plan_reference_update(Suite& suite);

}  // namespace boardless
