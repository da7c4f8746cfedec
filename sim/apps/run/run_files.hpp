#pragma once

#include "sim/apps/run/run_options.hpp"
#include "sim/tools/scenario/scenario.hpp"

namespace boardless {

// These throw InputError for an output of a run that may not be written, or cannot be.

/// What can be told before anything is read or built.
void check_run_files(const RunOptions& options);
/// The rest, once it is known what the run reads.
void check_run_files(const RunOptions& options, const Project& project, const Program* program,
                     const Scenario& scenario);

}  // namespace boardless
