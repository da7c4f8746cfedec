#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

#include "sim/session/session.hpp"
#include "sim/tools/scenario/reference_options.hpp"
#include "sim/tools/scenario/scenario.hpp"

namespace boardless {

/// How firmware is to be built and what it is to run on. It goes before what a scenario says.
struct RunRequest {
    ProjectChoice project;
    BoardOptions board;
    std::optional<std::uint64_t> seed;  ///< Goes before the scenario's and that of `board`.
    Probes probes = Probes::None;       ///< The scenario may need more.
};

/// All that a Run is made of.
struct RunSetup {
    /// Finds and reads the project for `scenario`. It touches no board, so it may run on any thread. Throws InputError.
    void open(const RunRequest& request);

    Scenario scenario;  ///< With no file and no steps if there is none.
    ProjectChoice choice;
    BoardOptions board;
    Project project;
    std::shared_ptr<const Engine> engine;  ///< From make_engine(project). Many runs may share it.
    std::optional<Time> duration;
    ReferenceOptions references;
};

}  // namespace boardless
