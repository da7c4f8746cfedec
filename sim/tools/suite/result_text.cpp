#include "sim/tools/suite/result_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "sim/support/text.hpp"

namespace boardless {
namespace {

constexpr std::size_t kMostProblemsShown = 5;

const char* word_for(const TestResult& result) {
    static constexpr std::array kWords{"PASS ", "FAIL ", "ERROR", "STOP "};
    return kWords.at(static_cast<std::size_t>(result.status));
}

std::string format_project_table(const std::vector<TestResult>& results) {
    const std::size_t scenarios = std::ranges::count(results, results.front().project, &TestResult::project);
    std::size_t width = std::string_view("Project").size();
    for (const TestResult& result : results) {
        width = std::max(width, result.project.size());
    }
    std::string text = fmt::format("{:{}}  ", "Project", width);
    std::string legend;
    for (std::size_t i = 0; i < scenarios; ++i) {
        text += fmt::format("{:<6}", i + 1);
        legend += fmt::format("{}  {} ({})\n", i + 1, printable(results[i].name), results[i].file);
    }
    text += "Passed\n";
    for (std::size_t first = 0; first < results.size(); first += scenarios) {
        const std::span row = std::span(results).subspan(first, scenarios);
        text += fmt::format("{:{}}  ", printable(row.front().project), width);
        for (const TestResult& result : row) {
            text += fmt::format("{} ", word_for(result));
        }
        text += fmt::format("{} of {}\n", std::ranges::count(row, TestResult::Status::Passed, &TestResult::status),
                            scenarios);
    }
    return fmt::format("\n{}\n{}\n", text, legend);
}

}  // namespace

std::string ProgressText::next(const TestResult& result) {
    std::string text = fmt::format("[{:>{}}/{}] {} {} ({})\n", ++count_, total_.size(), total_, word_for(result),
                                   result.name, result.place());
    for (std::size_t i = 0; i < std::min(result.problems.size(), kMostProblemsShown); ++i) {
        const std::string& problem = result.problems[i].text;
        const bool is_repeat = result.status == TestResult::Status::Invalid && !shown_.insert(problem).second;
        text += is_repeat ? "    the same error as above\n" : problem + (problem.ends_with('\n') ? "" : "\n");
    }
    if (result.problems.size() > kMostProblemsShown) {
        text += fmt::format("    and {} more, on the page of failures\n", result.problems.size() - kMostProblemsShown);
    }
    for (const std::string& note : result.notes) {
        const bool is_repeat = !shown_.insert(note).second;
        text += is_repeat ? fmt::format("    the same note as above, at {}\n", note.substr(0, note.find(": note")))
                          : note + "\n";
    }
    return text;
}

std::string format_totals(const std::vector<TestResult>& results, double host_seconds) {
    using enum TestResult::Status;
    const auto count = [&](auto status) { return std::ranges::count(results, status, &TestResult::status); };
    std::string text = results.empty() || results.front().project.empty() ? "" : format_project_table(results);
    text += fmt::format("{} passed", count(Passed));
    for (const auto& [status, word] :
         {std::pair{Failed, "failed"}, {Invalid, "could not run"}, {Interrupted, "interrupted"}}) {
        text += count(status) > 0 ? fmt::format(", {} {}", count(status), word) : "";
    }
    double simulated = 0;
    std::size_t with_notes = 0;
    for (const TestResult& result : results) {
        simulated += result.simulated_seconds;
        with_notes += result.notes.empty() ? 0 : 1;
    }
    text += fmt::format(" ({:.1f} s simulated in {:.2f} s)\n", simulated, host_seconds);
    if (with_notes > 0) {
        text += fmt::format("{} notes, which --strict would fail\n",
                            with_notes == 1 ? "1 scenario has" : fmt::format("{} scenarios have", with_notes));
    }
    return text;
}

}  // namespace boardless
