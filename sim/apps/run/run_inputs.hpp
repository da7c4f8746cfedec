#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "sim/apps/run/report.hpp"
#include "sim/apps/run/run_options.hpp"
#include "sim/tools/scenario/scenario.hpp"

namespace boardless {

/// All that a run reads from files, before there is a board.
struct RunInputs {
    /// Reads and compiles. It touches no board, so it may run on any thread.
    static RunInputs load(const RunOptions& options);

    /// What a scenario that is written to `file` must say to get the same board.
    Scenario recording_heading(const std::filesystem::path& file) const;

    Scenario scenario;  ///< With no file and no steps if there is none.
    ProjectChoice choice;
    BoardOptions board;
    Project project;
    std::shared_ptr<const Engine> engine;
    std::vector<PrintedVariable> printed;
};

}  // namespace boardless
