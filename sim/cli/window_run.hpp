#pragma once

#include "sim/cli/run.hpp"

namespace boardless {

/// Runs a project in real time in a window, and returns the exit code. Throws InputError.
int run_in_window(const RunOptions& options);

}  // namespace boardless
