#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "sim/apps/run/report.hpp"
#include "sim/apps/run/run_options.hpp"

namespace boardless {

/// All that a run reads from files, before there is a board.
struct RunInputs : RunSetup {
    /// Reads and compiles. It touches no board, so it may run on any thread.
    static RunInputs load(const RunOptions& options);

    std::vector<PrintedVariable> printed;
};

}  // namespace boardless
