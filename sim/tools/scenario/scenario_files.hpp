#pragma once

#include <filesystem>
#include <set>

#include "sim/program/program.hpp"
#include "sim/support/outputs.hpp"
#include "sim/tools/scenario/scenario.hpp"

namespace boardless {

/// Each `*.test.yaml` under the folder, but for those in hidden folders and build trees.
std::set<std::filesystem::path> scenarios_under(const std::filesystem::path& folder);

/// The real paths of the pictures that a scenario's steps name.
struct ScenarioPictures {
    explicit ScenarioPictures(const Scenario& scenario);

    std::set<std::filesystem::path> references;  ///< Without those that an earlier step saves.
    std::set<std::filesystem::path> saved;
};

/// The scenarios that have the picture as a reference. They are looked for in the picture's folder and those above it,
/// under its project's folder, and under `project_folder` if there is one.
std::set<std::filesystem::path> scenarios_using(const std::filesystem::path& picture,
                                                const std::filesystem::path& project_folder = {});

/// As guard.claim(), and also refuses a picture that is a reference of any scenario that scenarios_using() finds.
void claim_output(OutputGuard& guard, const OutputFile& output, const std::filesystem::path& project_folder = {});

/// Protects what a run reads: the project's files, those of its program, and the scenario's references.
void protect_inputs(OutputGuard& guard, const Project& project, const Program* program, const Scenario& scenario);
/// Claims the pictures of the scenario's `save-to` keys.
void claim_saved_pictures(OutputGuard& guard, const Project& project, const Scenario& scenario);

}  // namespace boardless
