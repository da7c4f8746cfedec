#include "sim/tools/suite/problems.hpp"
#include <fmt/core.h>
#include <algorithm>
#include <set>
#include "sim/support/diagnostic_text.hpp"
#include "sim/support/files.hpp"
#include "sim/support/text.hpp"
#include "sim/tools/profile/source_text.hpp"
#include "sim/tools/run/notes.hpp"
#include "sim/tools/scenario/player.hpp"

namespace boardless {

namespace {

std::string command_for(Time time, const Scenario& scenario, const std::vector<std::string>& run_arguments) {
    std::string command = "boardless run --scenario " + quote_for_shell(display_path(scenario.file));
    for (const std::string& word : run_arguments) {
        command += " " + quote_for_shell(word);
    }
    return fmt::format("{} --pause-at {}us", command, (time + kMicrosecond - 1) / kMicrosecond);
}

std::string describe_steps(const std::vector<StepStart>& steps, const std::vector<std::string>& text) {
    std::string lines;
    for (const auto& [line, time] : steps) {
        lines += fmt::format("{:8.3f} s  line {:<4} {}\n", to_seconds(time), line,
                             line > 0 && line <= std::ssize(text) ? text[line - 1] : "");
    }
    return lines;
}

/// A wait checks that something happens, but wait-frames only lets time pass.
bool is_check(const Step& step) {
    return step.kind.starts_with("expect-") || (step.kind.starts_with("wait-") && step.kind != "wait-frames") ||
           step.find("compare-with") != nullptr;
}

}  // namespace

void judge(Verdict verdict, const Scenario& scenario, const std::vector<std::string>& run_arguments,
           TestResult& result) {
    if (std::ranges::none_of(scenario.steps, is_check)) {
        verdict.diagnostics.push_back(make_note(DiagnosticCode::NoCheck, 0, {scenario.file, 1},
                                                "no step checks what the firmware does; add one, such as "
                                                "take-screenshot, wait-serial or expect-variable"));
    }
    result.status = verdict.has_passed() ? TestResult::Status::Passed : TestResult::Status::Failed;
    std::vector<Problem>& problems = result.problems;
    std::set<DiagnosticCode> explained;
    for (const Diagnostic& diagnostic : verdict.diagnostics) {
        if (!verdict.rejects(diagnostic)) {
            if (!verdict.allows(diagnostic)) {
                result.notes.push_back(format_diagnostic(diagnostic));
            }
            continue;
        }
        problems.push_back(
            {.text = format_diagnostic(diagnostic), .command = command_for(diagnostic.time, scenario, run_arguments)});
        if (diagnostic.severity != Severity::Error && explained.insert(diagnostic.code).second) {
            problems.back().text +=
                fmt::format("\n    {} fails a test unless the scenario says `allow: [{}]`",
                            diagnostic.severity == Severity::Note ? "with --strict, a note" : "a warning",
                            name_of(diagnostic.code));
        }
    }
    const std::vector<std::string> text = read_source_lines(scenario.file);
    for (const Failure& failure : verdict.failures) {
        problems.push_back({format_failure(failure, scenario.file), failure.mismatch, failure.picture_png,
                            describe_steps(failure.steps, text), command_for(failure.time, scenario, run_arguments)});
    }
}

}  // namespace boardless
