#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <iostream>
#include <set>
#include <thread>
#include <utility>

#include "sim/apps/cli/command.hpp"
#include "sim/apps/run/file_watch.hpp"
#include "sim/apps/run/run_options.hpp"
#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/outputs.hpp"
#include "sim/support/picture/compare.hpp"
#include "sim/support/picture/png.hpp"
#include "sim/support/signals.hpp"
#include "sim/tools/suite/failure_page.hpp"
#include "sim/tools/suite/junit.hpp"
#include "sim/tools/suite/suite.hpp"

namespace boardless {

namespace fs = std::filesystem;

namespace {

using Status = TestResult::Status;
using Results = std::vector<TestResult>;

constexpr std::size_t kMostProblemsShown = 5;
constexpr std::size_t kMostJobs = 256;
constexpr int kMostUpdatePasses = 20;

/// Prints each scenario as it ends.
class Progress {
public:
    explicit Progress(std::size_t total) : total_(std::to_string(total)) {}

    void operator()(const TestResult& result) {
        static constexpr std::array kWords{"PASS ", "FAIL ", "ERROR", "STOP "};
        if (result.status != Status::Passed) {
            std::cout << result.output << (result.output.empty() || result.output.ends_with('\n') ? "" : "\n")
                      << std::flush;
        }
        std::string text = fmt::format("[{:>{}}/{}] {} {} ({})\n", ++count_, total_.size(), total_,
                                       kWords.at(static_cast<std::size_t>(result.status)), result.name, result.file);
        for (std::size_t i = 0; i < std::min(result.problems.size(), kMostProblemsShown); ++i) {
            // One compile error would otherwise come once a scenario.
            const std::string& problem = result.problems[i].text;
            const bool is_repeat = result.status == Status::Invalid && !errors_.insert(problem).second;
            text += is_repeat ? "    the same error as above\n" : problem + (problem.ends_with('\n') ? "" : "\n");
        }
        if (result.problems.size() > kMostProblemsShown) {
            text +=
                fmt::format("    and {} more, on the page of failures\n", result.problems.size() - kMostProblemsShown);
        }
        std::cerr << text;
    }

private:
    std::string total_;
    std::size_t count_ = 0;
    std::set<std::string> errors_;
};

std::set<std::string> updated_by(const Results& results) {
    std::set<std::string> files;
    for (const TestResult& result : results) {
        files.insert(result.updated.begin(), result.updated.end());
    }
    return files;
}

/// A new reference can end a wait-screen sooner, and so change later pictures: this runs until none changes. Where
/// that never happens, two steps want different pictures in one file, and a plain run shows which.
Results update_references(const Suite& suite) {
    std::set<std::string> all;
    std::set<std::string> previous;
    Results results;
    for (int pass = 0; pass < kMostUpdatePasses; ++pass) {
        results = suite.run(true, [](const TestResult&) {});
        const std::set<std::string> updated = updated_by(results);
        all.insert(updated.begin(), updated.end());
        if (updated.empty() || stop_requested() || std::exchange(previous, updated) == updated) {
            break;
        }
    }
    if (updated_by(results).empty() || stop_requested()) {
        std::ranges::for_each(results, Progress(suite.size()));
    } else {
        std::cerr << "boardless: error: steps that share a reference show different pictures; give each its own file\n";
        results = suite.run(false, Progress(suite.size()));
    }
    for (const std::string& file : all) {
        const std::string_view doubt = doubt_about(read_png(file));
        std::cout << "updated " << display_path(file) << (doubt.empty() ? "" : ", which ") << doubt << '\n';
    }
    return results;
}

std::string summarise(const Results& results, double host_seconds) {
    const auto count = [&](Status status) { return std::ranges::count(results, status, &TestResult::status); };
    std::string text = fmt::format("{} passed", count(Status::Passed));
    for (const auto& [status, word] : {std::pair{Status::Failed, "failed"},
                                       {Status::Invalid, "could not run"},
                                       {Status::Interrupted, "interrupted"}}) {
        text += count(status) > 0 ? fmt::format(", {} {}", count(status), word) : "";
    }
    double simulated = 0;
    for (const TestResult& result : results) {
        simulated += result.simulated_seconds;
    }
    return fmt::format("{} ({:.1f} s simulated in {:.2f} s)", text, simulated, host_seconds);
}

int exit_code_of(const Results& results) {
    if (std::ranges::count(results, Status::Invalid, &TestResult::status) > 0) {
        return kExitBadInput;
    }
    const auto passed = static_cast<std::size_t>(std::ranges::count(results, Status::Passed, &TestResult::status));
    return passed == results.size() && !stop_requested() ? kExitFine : kExitFailed;
}

class TestCommand : public Command {
public:
    Help help() const override {
        return {"test",
                "Run scenario files, or every *.test.yaml under folders",
                {"boardless test my-project --junit results.xml"}};
    }

    void declare(Flags& flags) override {
        using Text = const std::string&;
        flags.values(
            "paths", "PATH", [this](Text text) { options_.paths.emplace_back(text); },
            "Scenario files and folders (default: the current folder)");
        flags.toggle("--update", updates_, "Write the reference pictures that differ or are missing");
        flags.values("-k,--filter", "TEXT", options_.filters, "Run only scenarios with this in their name or path");
        flags.value("--shard", "I/N", [this](Text text) { take_shard(text); }, "Run only part I of N, from 1");
        flags.value(
            "-j,--jobs", "N", [this](Text text) { options_.jobs = whole_number("-j", text, 1, kMostJobs); },
            "Scenarios to run at once (default: one a core)");
        flags.path("--junit", "FILE.xml", junit_, "Write the results as JUnit XML");
        flags.path("--html", "FILE.html", page_,
                   "The page of failures (default: boardless-failures.html in the first PATH)");
        flags.path("--coverage", "FILE.info", coverage_, "Write which lines and functions ran, in LCOV's format");
        flags.toggle("--watch", watches_, "Run again whenever a file is saved");
        flags.toggle("--strict", [] {}, "Always on: a warning fails a scenario that does not allow it");
        choice_.declare(flags);
    }

    int execute() override {
        OutputGuard guard;
        guard.claim({"--junit", junit_, OutputKind::JUnit});
        guard.claim({"--html", page_, OutputKind::FailurePage});
        guard.claim({"--coverage", coverage_, OutputKind::Coverage});
        if (options_.paths.empty()) {
            options_.paths = {"."};
        }
        options_.request = choice_;
        options_.board_arguments = choice_.arguments();
        options_.measures_coverage = !coverage_.empty();
        if (watches_) {
            watch_.emplace();
        }
        int exit_code = run_suite();
        while (watches_ && wait_for_save()) {
            try {
                exit_code = run_suite();
            } catch (const InputError& error) {
                std::cerr << error.what() << '\n';
                exit_code = kExitBadInput;
            }
        }
        return exit_code;
    }

private:
    int run_suite() {
        const auto start = std::chrono::steady_clock::now();
        if (watches_) {
            watch_->begin_build();
            scenarios_ = list_scenarios();
        }
        const Suite suite(options_);
        for (const std::string& note : suite.notes()) {
            std::cerr << note;
        }
        const Results results = updates_ ? update_references(suite) : suite.run(false, Progress(suite.size()));
        if (!junit_.empty()) {
            write_file(junit_, format_junit(results, suite.notes()));
        }
        std::cout << summarise(results, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count())
                  << std::endl;
        if (!coverage_.empty()) {
            write_coverage(results);
        }
        write_page(results);
        if (std::ranges::any_of(results, &TestResult::has_picture_problem)) {
            std::cout << "If the new pictures are right, accept them with --update\n";
        }
        return exit_code_of(results);
    }

    std::vector<fs::path> list_scenarios() const {
        try {
            return find_scenarios(options_.paths);
        } catch (const std::runtime_error&) {
            return {};
        }
    }

    /// False if Ctrl-C comes first.
    bool wait_for_save() {
        std::cout << std::flush;
        std::cerr << (stop_requested() ? "" : "boardless: waiting for a change; Ctrl-C ends\n");
        for (bool has_changed = false; !has_changed && !stop_requested();) {
            has_changed = watch_->has_changed() || list_scenarios() != scenarios_;
            std::this_thread::sleep_for(std::chrono::milliseconds(100));  // An editor may save in several steps.
        }
        return !stop_requested();
    }

    void write_coverage(const Results& results) const {
        Coverage all;
        for (const TestResult& result : results) {
            merge_coverage(result.coverage, all);
        }
        if (!all.empty()) {
            write_file(coverage_, format_lcov(all));
            std::cout << format_coverage_summary(all);
        }
    }

    void take_shard(const std::string& text) {
        const std::size_t slash = text.find('/');
        if (slash == std::string::npos) {
            throw InputError(fmt::format("--shard takes I/N, such as 1/4, not '{}'", text));
        }
        options_.shard_count = whole_number("the N of --shard I/N", text.substr(slash + 1), 1, UINT16_MAX);
        options_.shard = whole_number("the I of --shard I/N", text.substr(0, slash), 1, options_.shard_count);
    }

    void write_page(const Results& results) const {
        const fs::path first = fs::absolute(options_.paths.front());
        const fs::path usual = (fs::is_directory(first) ? first : first.parent_path()) / "boardless-failures.html";
        const fs::path& page = page_.empty() ? usual : page_;
        std::error_code ignored;
        if (std::ranges::all_of(results, [](const TestResult& result) { return result.problems.empty(); })) {
            if (holds_output(page, OutputKind::FailurePage)) {
                fs::remove(real_path(page), ignored);
            }
            return;
        }
        try {
            check_replaceable({"the page of failures", page, OutputKind::FailurePage});
            write_file(page, format_failure_page(results));
            std::cout << "All failures: " << display_path(page) << '\n';
        } catch (const InputError& error) {
            std::cerr << error.what() << '\n';  // A folder that is read-only must not change the verdict.
        }
    }

    SuiteOptions options_{.jobs = std::max(1U, std::thread::hardware_concurrency()), .should_stop = stop_requested};
    BoardChoice choice_;
    bool updates_ = false;
    fs::path junit_;
    fs::path page_;
    fs::path coverage_;
    bool watches_ = false;
    std::optional<FileWatch> watch_;
    std::vector<fs::path> scenarios_;
};

}  // namespace

std::unique_ptr<Command> make_test_command() {
    return std::make_unique<TestCommand>();
}

}  // namespace boardless
