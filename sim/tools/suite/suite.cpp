#include "sim/tools/suite/suite.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <chrono>
#include <set>

#include "sim/support/diagnostic_text.hpp"
#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/installation.hpp"
#include "sim/support/names.hpp"
#include "sim/tools/run/run.hpp"
#include "sim/tools/scenario/reference.hpp"
#include "sim/tools/suite/problems.hpp"
#include "sim/tools/suite/process_pool.hpp"

namespace boardless {

namespace fs = std::filesystem;

namespace {

using Status = TestResult::Status;

constexpr std::size_t kMostOutputKept = 64U << 10U;

/// Hidden folders and build trees hold only copies.
void search(const fs::path& folder, std::set<fs::path>& found) {
    for (const fs::directory_entry& entry :
         fs::directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
        const std::string name = entry.path().filename();
        std::error_code ignored;
        if (name.starts_with('.')) {
            continue;
        }
        if (!entry.is_directory(ignored)) {
            if (name.ends_with(".test.yaml") || name.ends_with(".test.yml")) {
                found.insert(entry.path());
            }
        } else if (!entry.is_symlink(ignored) && !fs::exists(entry.path() / "CMakeCache.txt", ignored)) {
            search(entry.path(), found);
        }
    }
}

/// The folders above what the user named are no part of a scenario's name.
std::string path_below(const fs::path& file, const std::vector<fs::path>& roots) {
    for (const fs::path& root : roots) {
        const fs::path relative = file.lexically_relative(fs::absolute(root).lexically_normal());
        if (*relative.begin() != ".." && relative != ".") {
            return relative;
        }
    }
    return file.filename();
}

bool holds(const std::string& text, const std::string& filter) {
    return to_lower(text).find(to_lower(filter)) != std::string::npos ||
           fnmatch(("*" + filter + "*").c_str(), text.c_str(), FNM_CASEFOLD) == 0;
}

}  // namespace

std::vector<fs::path> find_scenarios(const std::vector<fs::path>& paths) {
    std::set<fs::path> found;
    for (const fs::path& path : paths) {
        const fs::path whole = fs::absolute(path).lexically_normal();
        if (fs::is_directory(whole)) {
            search(whole, found);
        } else if (const std::string type = to_lower(whole.extension().string()); type == ".c" || type == ".toml") {
            throw InputError(path, 0, "this is not a scenario; name a .test.yaml file, or a folder that has some");
        } else if (fs::exists(whole)) {
            found.insert(whole);
        } else {
            throw InputError(path, 0, "there is no such file or folder");
        }
    }
    if (found.empty()) {
        throw InputError(paths.front(), 0, "no scenario was found here; a scenario's name ends in .test.yaml");
    }
    return {found.begin(), found.end()};
}

Suite::Suite(SuiteOptions options) : options_(std::move(options)) {
    select(find_scenarios(options_.paths));
    for (Case& test : cases_) {
        test.attempt([&] { read_project(test); });
    }
    build_all();
}

void Suite::Case::attempt(const std::function<void()>& work) {
    try {
        if (error.empty()) {
            work();
        }
    } catch (const InputError& problem) {
        error = problem.what();
    }
}

void Suite::select(const std::vector<fs::path>& files) {
    std::size_t matches = 0;
    for (const fs::path& file : files) {
        Case test{{.scenario = {.file = file, .name = file.filename()}}};
        test.attempt([&] { test.scenario = read_scenario(file); });
        const auto is_wanted = [&](const std::string& filter) {
            return holds(test.scenario.name, filter) || holds(path_below(file, options_.paths), filter);
        };
        if ((options_.filters.empty() || std::ranges::any_of(options_.filters, is_wanted)) &&
            matches++ % options_.shard_count == options_.shard - 1) {
            cases_.push_back(std::move(test));
        }
    }
    if (matches == 0) {
        throw InputError(fmt::format("no scenario of the {} found has '{}' in its name or path; change --filter",
                                     files.size(), options_.filters.front()));
    }
}

void Suite::read_project(Case& test) {
    RunRequest request = options_.request;
    request.probes = options_.measures_coverage ? Probes::Lines : Probes::Calls;
    test.open(request);
    std::ranges::for_each(test.project.notes, [this](const std::string& text) { note(text + "\n"); });
    if (!test.project.binary.empty() && !test.scenario.project.defines.empty()) {
        note(fmt::format(
            "{}: note: this scenario sets macros, so it can pass only with a binary that was built with them\n",
            display_path(test.scenario.file)));
    }
}

void Suite::build_all() {
    std::vector<Case*> builders;
    const auto builder_of = [&](const Case& test) {
        return std::ranges::find_if(builders, [&](const Case* other) {
            return other->project.build == test.project.build && other->project.binary == test.project.binary;
        });
    };
    for (Case& test : cases_) {
        if (test.error.empty() && builder_of(test) == builders.end()) {
            builders.push_back(&test);
        }
    }
    if (builders.size() > 1) {
        fill_cache(builders);
    }
    for (Case* builder : builders) {
        builder->attempt([&] {
            if (!options_.should_stop()) {
                builder->engine = make_engine(builder->project);
                note(builder->engine->program().warnings);
            }
        });
    }
    for (Case& test : cases_) {
        if (test.error.empty()) {
            const Case& builder = **builder_of(test);
            test.engine = builder.engine;
            test.error = builder.error;
        }
    }
}

// Compiles side by side. A child returns only its error, since its module reaches this process through the cache.
void Suite::fill_cache(const std::vector<Case*>& builders) const {
    cache_folder();  // A temporary one must be made here to be shared.
    const auto work = [&](std::size_t job) {
        builders[job]->attempt([&] { make_engine(builders[job]->project); });
        return builders[job]->error;
    };
    const auto done = [&](std::size_t job, const std::optional<std::string>& error, const std::string& /*cause*/) {
        builders[job]->error = error.value_or("");
    };
    ProcessPool{work, done, options_.should_stop}.run(builders.size(), options_.jobs);
}

void Suite::note(const std::string& text) {
    if (std::ranges::find(notes_, text) == notes_.end()) {
        notes_.push_back(text);
    }
}

void Suite::play(const Case& test, bool updates_references, TestResult& result) const {
    if (!test.error.empty()) {
        throw InputError::verbatim(test.error);
    }
    RunSetup setup = test;
    setup.updates_references = updates_references;
    Run run(std::move(setup));
    Board& board = run.board();
    const Subscription serial =
        board.watch_serial([&output = result.output](int /*uart*/, std::uint8_t byte, Time /*time*/) {
            output.erase(0, output.size() == 2 * kMostOutputKept ? kMostOutputKept : 0);
            output.push_back(static_cast<char>(byte));
        });
    std::optional<CoverageMeter> coverage;
    if (options_.measures_coverage) {
        if (const std::string& why = board.cpu().program().missing_symbols; !why.empty()) {
            throw InputError("--coverage needs source lines, but " + why);
        }
        coverage.emplace(board.cpu());
    }
    run.run_to_end();

    result.simulated_seconds = to_seconds(board.now());
    result.updated = run.player().outcome().updated;
    result.coverage = coverage ? coverage->read() : Coverage();
    if (run.player().has_finished()) {
        run.conclude();
        result.problems = find_problems(run.verdict(Severity::Warning), test.scenario, options_.board_arguments);
        result.status = result.problems.empty() ? Status::Passed : Status::Failed;
    }
}

std::vector<TestResult> Suite::run(bool updates_references,
                                   const std::function<void(const TestResult&)>& progress) const {
    std::vector<TestResult> results;
    for (const Case& test : cases_) {
        results.push_back({test.scenario.name, display_path(test.scenario.file)});
        remove_leftovers(test.scenario);  // Before any starts, since scenarios may share a reference.
    }
    const auto work = [&](std::size_t job) {
        const auto start = std::chrono::steady_clock::now();
        TestResult& result = results[job];
        try {
            play(cases_[job], updates_references, result);
        } catch (const InputError& error) {
            result.status = Status::Invalid;
            result.problems = {{error.what()}};
        }
        result.host_seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        return pack_result(result);
    };
    const auto done = [&](std::size_t job, const std::optional<std::string>& bytes, const std::string& cause) {
        TestResult& result = results[job];
        if (bytes) {
            result = unpack_result(*bytes);
        } else if (!options_.should_stop()) {
            result.status = Status::Failed;
            result.problems = {
                {fmt::format("{}: error: the process that ran this scenario died: {}", result.file, cause)}};
        }
        progress(result);
    };
    ProcessPool{work, done, options_.should_stop}.run(cases_.size(), options_.jobs);
    return results;
}

}  // namespace boardless
