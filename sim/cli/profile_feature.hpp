#pragma once

#include "sim/cli/run_feature.hpp"

namespace boardless {

/// What `profile` adds to a run: the summary, the report's keys, the other outputs and the check against a baseline.
std::unique_ptr<RunFeature> make_profile_feature();

}  // namespace boardless
