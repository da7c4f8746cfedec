#include "sim/tools/suite/problems.hpp"
#include <fmt/core.h>
#include <set>
#include "sim/support/diagnostic_text.hpp"
#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/picture/png.hpp"
#include "sim/support/text.hpp"
#include "sim/tools/profile/source_text.hpp"
#include "sim/tools/scenario/player.hpp"

namespace boardless {

namespace {

std::string command_for(Time time, const Scenario& scenario, const std::vector<std::string>& board_arguments) {
    std::string command = "boardless run --scenario " + quote_for_shell(display_path(scenario.file));
    for (const std::string& word : board_arguments) {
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

}  // namespace

std::vector<Problem> find_problems(const Verdict& verdict, const Scenario& scenario,
                                   const std::vector<std::string>& board_arguments) {
    std::vector<Problem> problems;
    std::set<DiagnosticCode> explained;
    for (const Diagnostic& diagnostic : verdict.diagnostics) {
        if (!verdict.rejects(diagnostic)) {
            continue;
        }
        problems.push_back({.text = format_diagnostic(diagnostic),
                            .command = command_for(diagnostic.time, scenario, board_arguments)});
        if (diagnostic.severity == Severity::Warning && explained.insert(diagnostic.code).second) {
            problems.back().text += fmt::format("\n    a warning fails a test unless the scenario says `allow: [{}]`",
                                                name_of(diagnostic.code));
        }
    }
    const std::vector<std::string> text = read_source_lines(scenario.file);
    for (const Failure& failure : verdict.failures) {
        problems.push_back({format_failure(failure, scenario.file), failure.mismatch, failure.picture_png,
                            describe_steps(failure.steps, text), command_for(failure.time, scenario, board_arguments)});
    }
    return problems;
}

}  // namespace boardless
