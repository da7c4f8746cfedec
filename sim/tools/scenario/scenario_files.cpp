#include "sim/tools/scenario/scenario_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"
#include "sim/tools/scenario/fields.hpp"
#include "sim/tools/scenario/reference.hpp"

namespace boardless {

namespace fs = std::filesystem;

namespace {

void add_scenarios(const fs::path& folder, bool is_recursive, std::set<fs::path>& found) {
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        const std::string name = entry.path().filename();
        if (name.starts_with('.')) {
            continue;
        }
        if (!entry.is_directory(ignored)) {
            if (name.ends_with(".test.yaml") || name.ends_with(".test.yml")) {
                found.insert(entry.path());
            }
        } else if (is_recursive && !entry.is_symlink(ignored) &&
                   !fs::exists(entry.path() / "CMakeCache.txt", ignored)) {
            add_scenarios(entry.path(), true, found);
        }
    }
}

/// Empty if the step has no such key.
fs::path picture_of(const Scenario& scenario, const Step& step, const char* key) {
    const Literal* name = step.find(key);
    return name == nullptr || name->text.empty()
               ? fs::path()
               : real_path(Fields(step.arguments, scenario.file, step.kind).path(key));
}

}  // namespace

std::set<fs::path> scenarios_under(const fs::path& folder) {
    std::set<fs::path> found;
    add_scenarios(folder, true, found);
    return found;
}

ScenarioPictures::ScenarioPictures(const Scenario& scenario) {
    for (const Step& step : scenario.steps) {
        if (const fs::path file = picture_of(scenario, step, "compare-with"); !file.empty() && !saved.contains(file)) {
            references.insert(file);
        }
        if (const fs::path file = picture_of(scenario, step, "save-to"); !file.empty()) {
            saved.insert(file);
        }
    }
}

std::set<fs::path> scenarios_near(const fs::path& picture, const fs::path& project_folder) {
    const fs::path real = real_path(picture);
    std::set<fs::path> found;
    std::error_code ignored;
    if (!fs::is_regular_file(real, ignored)) {
        return found;
    }
    bool has_met_project = false;
    for (fs::path folder = real.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
        const bool is_its_project = !has_met_project && fs::exists(folder / "boardless.toml", ignored);
        has_met_project = has_met_project || is_its_project;
        add_scenarios(folder, is_its_project, found);
    }
    if (!project_folder.empty()) {
        add_scenarios(real_path(project_folder), true, found);
    }
    return found;
}

bool has_reference(const fs::path& scenario, const fs::path& picture) {
    std::error_code ignored;
    if (!fs::is_regular_file(scenario, ignored)) {
        return false;
    }
    try {
        return std::ranges::any_of(ScenarioPictures(read_scenario(scenario)).references,
                                   [&](const fs::path& file) { return fs::equivalent(file, picture, ignored); });
    } catch (const InputError&) {
        // A scenario with a slip in it still needs its references.
        std::ifstream stream(scenario);
        for (std::string line; std::getline(stream, line);) {
            if (line.find(picture.filename().string()) != line.npos) {
                return true;
            }
        }
        return false;
    }
}

std::set<fs::path> scenarios_using(const fs::path& picture, const fs::path& project_folder) {
    std::set<fs::path> found = scenarios_near(picture, project_folder);
    std::erase_if(found, [&](const fs::path& scenario) { return !has_reference(scenario, picture); });
    return found;
}

void label_saved_pictures(Scenario& scenario, const std::string& label) {
    const std::set<fs::path> saved = ScenarioPictures(scenario).saved;
    for (Step& step : scenario.steps) {
        Literal& arguments = step.arguments;
        for (std::size_t i = 0; i < arguments.keys.size(); ++i) {
            const std::string& key = arguments.keys[i];
            if ((key == "save-to" || key == "compare-with") &&
                saved.contains(picture_of(scenario, step, key.c_str()))) {
                arguments.items[i].text = labelled(arguments.items[i].text, label);
            }
        }
    }
}

void claim_output(OutputGuard& guard, const OutputFile& output, const fs::path& project_folder) {
    if (output.kind == OutputKind::Picture && !output.path.empty()) {
        for (const fs::path& scenario : scenarios_using(output.path, project_folder)) {
            guard.protect(output.path, "a reference of " + display_path(scenario));
        }
    }
    guard.claim(output);
}

void protect_inputs(OutputGuard& guard, const Project& project, const Program* program, const Scenario& scenario) {
    for (const fs::path& file : project.files) {
        guard.protect(file);
    }
    if (program != nullptr) {
        std::ranges::for_each(program->inputs, [&](const fs::path& file) { guard.protect(file); });
    }
    for (const fs::path& file : ScenarioPictures(scenario).references) {
        guard.protect(file, "a reference of " + display_path(scenario.file));
    }
}

void claim_saved_pictures(OutputGuard& guard, const Project& project, const Scenario& scenario) {
    for (const fs::path& file : ScenarioPictures(scenario).saved) {
        const std::string key = fmt::format("'save-to' in {}", display_path(scenario.file));
        claim_output(guard, {key, file, OutputKind::Picture}, project.folder);
    }
}

}  // namespace boardless
