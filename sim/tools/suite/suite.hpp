#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "sim/support/outputs.hpp"
#include "sim/tools/run/run_setup.hpp"
#include "sim/tools/scenario/scenario_files.hpp"
#include "sim/tools/suite/test_result.hpp"

namespace boardless {

struct SuiteOptions {
    std::vector<std::filesystem::path> paths;  ///< Scenario files, and folders to search for `*.test.yaml`.
    std::vector<std::string> filters;          ///< A scenario runs if its name or path holds one of them.
    std::size_t shard = 1;                     ///< From 1.
    std::size_t shard_count = 1;
    RunRequest request;
    std::vector<std::filesystem::path> projects;  ///< Each scenario runs on each of these, in place of its own.
    bool is_strict = false;                       ///< A note fails a scenario too.
    std::vector<OutputFile> outputs;              ///< What the command will write.
    bool measures_coverage = false;
    std::vector<std::string> board_arguments;  ///< The words that give `run` the same board.
    std::size_t jobs = 1;
    std::function<bool()> should_stop;
};

/// Throws InputError if there is none.
std::vector<std::filesystem::path> find_scenarios(const std::vector<std::filesystem::path>& paths);

/// The cases of one `boardless test`. A case is a scenario on a project.
class Suite {
public:
    using Progress = std::function<void(const TestResult&)>;

    /// Finds and reads the scenarios, and builds each distinct firmware once. Throws InputError if there is no
    /// scenario, or for an output that may not be written; what is wrong with one case becomes its result.
    explicit Suite(SuiteOptions options);

    /// The compiler's warnings and the projects' notes, each once.
    const std::vector<std::string>& notes() const { return notes_; }
    /// One for each case: by project, and then in the files' order.
    const std::vector<TestResult>& results() const { return results_; }
    std::vector<std::size_t> all_cases() const;

    /// Runs each of those cases in its own process. `progress` hears of each as it ends.
    void run(const std::vector<std::size_t>& cases, const ReferenceOptions& references, const Progress& progress);

    /// The cases that have that real path as a reference.
    std::vector<std::size_t> users_of(const std::filesystem::path& picture) const;
    /// Appends cases for the scenarios outside the suite that use the picture, and returns them.
    std::vector<std::size_t> add_other_users(const std::filesystem::path& picture);

private:
    struct Case : RunSetup {
        std::filesystem::path named_project;       ///< Empty for the scenario's own.
        std::optional<ScenarioPictures> pictures;  ///< Nothing if the scenario cannot be read.
        std::string error;                         ///< Why it cannot run.

        /// Does `work` unless there is an error already. An InputError becomes the error.
        void attempt(const std::function<void()>& work);
    };

    static Case read_case(const std::filesystem::path& file);
    std::vector<Case> select(const std::vector<std::filesystem::path>& files) const;
    void add(const std::vector<Case>& scenarios);
    void read_project(Case& test);
    void build_all();
    void fill_cache(const std::vector<Case*>& builders) const;
    void guard_files(std::size_t first_case);
    void note(const std::string& text);
    void play(const Case& test, const ReferenceOptions& references, TestResult& result) const;

    SuiteOptions options_;
    std::vector<Case> cases_;
    std::vector<TestResult> results_;
    std::vector<std::string> notes_;
    OutputGuard guard_;
};

}  // namespace boardless
