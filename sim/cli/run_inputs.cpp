#include "sim/cli/run_inputs.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <iostream>
#include <set>

#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/names.hpp"

namespace boardless {

namespace fs = std::filesystem;

namespace {

/// A folder's own time also moves for an editor's swap file or a screenshot, so only its C files count.
std::string stamp_folder(const fs::path& folder) {
    std::set<std::string> names;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        const std::string name = entry.path().filename();
        const std::string extension = to_lower(entry.path().extension().string());
        if ((extension == ".c" || extension == ".h") && !name.starts_with('.')) {
            names.insert(name);
        }
    }
    std::string stamp;
    for (const std::string& name : names) {
        stamp += name + "/";
    }
    return stamp;
}

std::string stamp(const fs::path& path) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) {
        return "absent";
    }
    return S_ISDIR(status.st_mode) ? stamp_folder(path)
                                   : fmt::format("{}.{} {} {}", status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                                                 status.st_size, status.st_ino);
}

/// Before a build has succeeded, nobody knows which headers it reads.
void watch_sources(FileWatch& watch, const Project& project) {
    std::set<fs::path> folders(project.build.include_folders.begin(), project.build.include_folders.end());
    for (const fs::path& source : project.build.sources) {
        watch.add(source);
        folders.insert(source.parent_path());
    }
    for (const fs::path& folder : folders) {
        watch.add(folder);
        std::error_code ignored;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
            if (to_lower(entry.path().extension().string()) == ".h") {
                watch.add(entry.path());
            }
        }
    }
    for (const fs::path& file : project.files) {
        watch.add(file);
    }
}

ProjectChoice choose_project(const RunOptions& options, const Scenario& scenario) {
    ProjectChoice choice = scenario.project_under(options.project);
    if (choice.paths.empty() && !scenario.file.empty() && !fs::exists("boardless.toml")) {
        if (const std::optional<fs::path> nearest = nearest_project(scenario.file)) {
            choice.paths = {*nearest};
        }
    }
    return choice;
}

std::vector<PrintedVariable> find_printed(const std::vector<std::string>& names, const Manifest& manifest) {
    std::vector<PrintedVariable> printed;
    for (const std::string& name : names) {
        try {
            printed.push_back({name, Variable::find(manifest, name)});
        } catch (const VariableError& error) {
            throw InputError(fmt::format("--print: {}", error.what()));
        }
    }
    return printed;
}

}  // namespace

void FileWatch::add(const fs::path& path) {
    if (!stamps_.contains(path)) {
        stamps_[path] = stamp(path);
    }
}

void FileWatch::refresh() {
    for (auto& [path, known] : stamps_) {
        known = stamp(path);
    }
}

bool FileWatch::has_changed() const {
    return std::ranges::any_of(stamps_, [](const auto& known) { return stamp(known.first) != known.second; });
}

RunInputs RunInputs::load(const RunOptions& options, Probes least_probes, FileWatch& watch) {
    RunInputs inputs;
    if (!options.scenario.empty()) {
        watch.add(options.scenario);
        inputs.scenario = read_scenario(options.scenario);
    }
    inputs.choice = choose_project(options, inputs.scenario);
    inputs.board = options.board;
    inputs.board.seed = options.seed.value_or(inputs.scenario.seed.value_or(options.board.seed));
    inputs.project = load_project(inputs.choice, part_types());
    inputs.project.build.probes = std::max(least_probes, inputs.scenario.probes());
    for (const std::string& note : inputs.project.notes) {
        std::cerr << note << '\n';
    }
    if (options.watch) {
        watch_sources(watch, inputs.project);
    }
    inputs.firmware = build_firmware(inputs.project.build);
    std::cerr << inputs.firmware->manifest().warnings;
    if (options.watch) {
        std::ranges::for_each(inputs.firmware->manifest().inputs, [&](const std::string& file) { watch.add(file); });
    }
    inputs.printed = find_printed(options.print, inputs.firmware->manifest());
    return inputs;
}

Scenario RunInputs::recording_heading(const fs::path& file) const {
    Scenario heading{.file = fs::absolute(file).lexically_normal(),
                     .name = "Recorded play",
                     .project = choice,
                     .allow = scenario.allow};
    std::vector<fs::path>& paths = heading.project.paths;
    if (paths.empty()) {
        paths = {fs::current_path()};
    }
    std::ranges::transform(paths, paths.begin(), [](const fs::path& path) { return fs::absolute(path); });
    if (board.seed != BoardOptions().seed) {
        heading.seed = board.seed;
    }
    return heading;
}

void check_writable(const fs::path& path) {
    // Opening a pipe just to try it would block, or end its reader's input.
    if (std::error_code ignored; !path.empty() && !fs::is_other(path, ignored)) {
        const AtomicFile trial(path);
    }
}

}  // namespace boardless
