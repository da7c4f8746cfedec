#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/tools/run/run_setup.hpp"
#include "sim/tools/suite/test_result.hpp"

namespace boardless {

struct SuiteOptions {
    std::vector<std::filesystem::path> paths;  ///< Scenario files, and folders to search for `*.test.yaml`.
    std::vector<std::string> filters;          ///< A scenario runs if its name or path holds one of them.
    std::size_t shard = 1;                     ///< From 1.
    std::size_t shard_count = 1;
    RunRequest request;
    bool measures_coverage = false;
    std::vector<std::string> board_arguments;  ///< The words that give `run` the same board.
    std::size_t jobs = 1;
    std::function<bool()> should_stop;
};

/// Throws InputError if there is none.
std::vector<std::filesystem::path> find_scenarios(const std::vector<std::filesystem::path>& paths);

/// The scenarios of one `boardless test`.
class Suite {
public:
    /// Finds and reads the scenarios, and builds each distinct firmware once. Throws InputError if there is no
    /// scenario; what is wrong with one of them becomes its result.
    explicit Suite(SuiteOptions options);

    std::size_t size() const { return cases_.size(); }
    /// The compiler's warnings and the projects' notes, each once.
    const std::vector<std::string>& notes() const { return notes_; }

    /// Runs each scenario in its own process. `progress` hears of each as it ends; the results are in the files' order.
    std::vector<TestResult> run(bool updates_references, const std::function<void(const TestResult&)>& progress) const;

private:
    struct Case : RunSetup {
        std::string error;  ///< Why it cannot run.

        /// Does `work` unless there is an error already. An InputError becomes the error.
        void attempt(const std::function<void()>& work);
    };

    void select(const std::vector<std::filesystem::path>& files);
    void read_project(Case& test);
    void build_all();
    void fill_cache(const std::vector<Case*>& builders) const;
    void note(const std::string& text);
    void play(const Case& test, bool updates_references, TestResult& result) const;

    SuiteOptions options_;
    std::vector<Case> cases_;
    std::vector<std::string> notes_;
};

}  // namespace boardless
