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

/// The scenarios that might use a picture: those in its folder and the ones above it, under its project's folder, and
/// under `project_folder` if there is one. None if the picture does not exist.
std::set<std::filesystem::path> scenarios_near(const std::filesystem::path& picture,
                                               const std::filesystem::path& project_folder = {});
/// Whether the picture is a reference of that scenario file, even if the file has a mistake in it.
bool has_reference(const std::filesystem::path& scenario, const std::filesystem::path& picture);
/// Those of scenarios_near() that have the picture as a reference.
std::set<std::filesystem::path> scenarios_using(const std::filesystem::path& picture,
                                                const std::filesystem::path& project_folder = {});

/// Puts `label` into the names of the pictures that the scenario saves, as labelled() does.
void label_saved_pictures(Scenario& scenario, const std::string& label);

/// As guard.claim(), and also refuses a picture that is a reference of any scenario that scenarios_using() finds.
void claim_output(OutputGuard& guard, const OutputFile& output, const std::filesystem::path& project_folder = {});

/// Protects what a run reads: the project's files, those of its program, and the scenario's references.
void protect_inputs(OutputGuard& guard, const Project& project, const Program* program, const Scenario& scenario);
/// Claims the pictures of the scenario's `save-to` keys.
void claim_saved_pictures(OutputGuard& guard, const Project& project, const Scenario& scenario);

}  // namespace boardless
