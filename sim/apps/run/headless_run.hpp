#pragma once

#include "sim/apps/run/run_options.hpp"

namespace boardless {

/// Runs a project at full speed, and with --watch again after each save. Returns the exit code of the last attempt.
/// Throws InputError.
int run_headless(RunOptions options);

}  // namespace boardless
