#include "sim/apps/run/run_inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>

#include "sim/apps/run/run_files.hpp"
#include "sim/support/input_error.hpp"

namespace boardless {

namespace fs = std::filesystem;

namespace {

ProjectChoice choose_project(const RunOptions& options, const Scenario& scenario) {
    ProjectChoice choice = scenario.project_under(options.project);
    if (choice.paths.empty() && !scenario.file.empty() && !fs::exists("boardless.toml")) {
        if (const std::optional<fs::path> nearest = nearest_project(scenario.file)) {
            choice.paths = {*nearest};
        }
    }
    return choice;
}

Probes probes_needed(const RunOptions& options, const Scenario& scenario) {
    Probes most = scenario.probes();
    for (const auto& feature : options.features) {
        most = std::max(most, feature->probes());
    }
    return most;
}

std::vector<PrintedVariable> find_printed(const std::vector<std::string>& names, const Program& program) {
    std::vector<PrintedVariable> printed;
    for (const std::string& name : names) {
        try {
            printed.push_back({name, Expression(program, name)});
        } catch (const ExpressionError& error) {
            throw InputError(fmt::format("--print: {}", error.what()));
        }
    }
    return printed;
}

}  // namespace

RunInputs RunInputs::load(const RunOptions& options) {
    RunInputs inputs;
    if (!options.scenario.empty()) {
        inputs.scenario = read_scenario(options.scenario);
    }
    inputs.choice = choose_project(options, inputs.scenario);
    inputs.board = options.board;
    inputs.board.seed = options.seed.value_or(inputs.scenario.seed.value_or(options.board.seed));
    inputs.project = open_project(inputs.choice, probes_needed(options, inputs.scenario));
    for (const std::string& note : inputs.project.notes) {
        std::cerr << note << '\n';
    }
    inputs.engine = make_engine(inputs.project);
    const Program& program = inputs.engine->program();
    std::cerr << program.warnings;
    check_run_files(options, inputs.project, &program, inputs.scenario);
    inputs.printed = find_printed(options.print, program);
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

}  // namespace boardless
