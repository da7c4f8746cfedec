#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <iostream>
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
#include "sim/tools/scenario/reference.hpp"
#include "sim/tools/suite/failure_page.hpp"
#include "sim/tools/suite/junit.hpp"
#include "sim/tools/suite/reference_update.hpp"
#include "sim/tools/suite/result_text.hpp"
#include "sim/tools/suite/suite.hpp"

namespace boardless {

namespace fs = std::filesystem;

namespace {

using Status = TestResult::Status;
using Results = std::vector<TestResult>;

constexpr std::size_t kMostJobs = 256;

Suite::Progress print_progress(std::size_t total) {
    return [text = ProgressText(total)](const TestResult& result) mutable {
        if (result.status != Status::Passed) {
            std::cout << result.output << (result.output.empty() || result.output.ends_with('\n') ? "" : "\n")
                      << std::flush;
        }
        std::cerr << text.next(result);
    };
}

void write_references(const ReferenceUpdate& update) {
    for (const auto& [file, reason] : update.kept) {
        std::cout << "left " << display_path(file) << " as it was: " << reason << '\n';
    }
    std::vector<std::function<void()>> writers;
    for (const auto& reference : update.pngs) {
        writers.emplace_back([&reference] {
            const auto& [file, png] = reference;
            write_file(file, png);
            remove_leftovers(file);
            const std::string_view doubt = doubt_about(decode_png(png, file));
            std::cout << "updated " << display_path(file) << (doubt.empty() ? "" : ", which ") << doubt << '\n';
        });
    }
    write_each(writers);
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
        flags.toggle("--strict", options_.is_strict, "A note fails a scenario too, unless the scenario allows it");
        flags.values(
            "--project", "PROJECT", [this](Text text) { take_project(text); },
            "Run the scenarios on this project; several give a table");
        choice_.declare(flags);
    }

    int execute() override {
        if (options_.projects.size() > 1 && choice_.project.binary) {
            throw InputError("--binary would run in place of every --project; give each binary to --project instead");
        }
        options_.outputs = {{"--junit", junit_, OutputKind::JUnit},
                            {"--html", page_, OutputKind::FailurePage},
                            {"--coverage", coverage_, OutputKind::Coverage}};
        // The suite checks them against its inputs too, but only after the build.
        OutputGuard guard;
        std::ranges::for_each(options_.outputs, [&](const OutputFile& output) { guard.claim(output); });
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
        Suite suite(options_);
        for (const std::string& note : suite.notes()) {
            std::cerr << note;
        }
        const ReferenceUpdate update = updates_ ? plan_reference_update(suite) : ReferenceUpdate();
        if (updates_) {
            std::ranges::for_each(update.results, print_progress(update.results.size()));
        } else {
            suite.run(suite.all_cases(), {}, print_progress(suite.results().size()));
        }
        const Results& results = updates_ ? update.results : suite.results();
        const std::chrono::duration<double> duration = std::chrono::steady_clock::now() - start;
        write_each({[&] { write_references(update); },
                    [&] { std::cout << format_totals(results, duration.count()) << std::flush; },
                    [&] { write_junit(results, suite.notes()); }, [&] { write_coverage(results); },
                    [&] { write_page(results); }});
        if (!updates_ && std::ranges::any_of(results, &TestResult::has_picture_problem)) {
            std::cout << "If the new pictures are right, accept them with --update\n";
        }
        return exit_code_of(results);
    }

    void write_junit(const Results& results, const std::vector<std::string>& build_notes) const {
        if (!junit_.empty()) {
            write_file(junit_, format_junit(results, build_notes));
        }
    }

    void take_project(const fs::path& project) {
        if (project.empty()) {
            throw InputError("--project takes a project, and the name is empty");
        }
        if (std::ranges::count(options_.projects, real_path(project), real_path) == 0) {
            options_.projects.push_back(project);
        }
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
        std::vector<Coverage> runs;
        std::ranges::transform(results, std::back_inserter(runs), &TestResult::coverage);
        const Coverage all = merge_coverage(runs);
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
