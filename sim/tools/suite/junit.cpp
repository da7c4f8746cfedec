#include "sim/tools/suite/junit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <span>

#include "sim/support/markup.hpp"

namespace boardless {
namespace {

using Status = TestResult::Status;

std::string count_of(std::span<const TestResult> results, Status status) {
    return std::to_string(std::ranges::count(results, status, &TestResult::status));
}

Element add_totals(Element parent, const char* tag, const std::string& name, std::span<const TestResult> results) {
    double seconds = 0;
    for (const TestResult& result : results) {
        seconds += result.host_seconds;
    }
    const Element totals = parent.add_empty(tag).set("name", name).set("tests", std::to_string(results.size()));
    totals.set("failures", count_of(results, Status::Failed)).set("errors", count_of(results, Status::Invalid));
    return totals.set("time", fmt::format("{:.3f}", seconds));
}

/// "game.tests.walls" for game/tests/walls.test.yaml, since Jenkins takes what follows the last dot for the class.
std::string class_name(const std::filesystem::path& file) {
    std::string name;
    for (const std::filesystem::path& piece : file.relative_path()) {
        if (piece != "..") {
            name += (name.empty() ? "" : ".") + piece.string();
        }
    }
    for (const std::string_view ending : {".yaml", ".yml", ".test"}) {
        name.resize(name.size() - (name.ends_with(ending) ? ending.size() : 0));
    }
    return name;
}

void add_notes(Element parent, const std::vector<std::string>& notes) {
    std::string text;
    for (const std::string& note : notes) {
        text += note + (note.ends_with('\n') ? "" : "\n");
    }
    if (!text.empty()) {
        parent.add("system-err", text);
    }
}

void add_test_case(Element suite, const TestResult& result) {
    const Element test = suite.add_empty("testcase").set("name", result.name);
    test.set("classname", (result.project.empty() ? "" : class_name(result.project) + ".") + class_name(result.file));
    test.set("time", fmt::format("{:.3f}", result.host_seconds));
    if (result.status == Status::Interrupted) {
        test.add_empty("skipped").set("message", "interrupted");
    } else if (result.status != Status::Passed) {
        std::string text;
        for (const Problem& problem : result.problems) {
            text += problem.text + "\n";
        }
        test.add(result.status == Status::Failed ? "failure" : "error", text)
            .set("message", text.substr(0, text.find('\n')));
    }
    if (!result.output.empty()) {
        test.add("system-out", result.output);
    }
    add_notes(test, result.notes);
}

}  // namespace

std::string format_junit(const std::vector<TestResult>& results, const std::vector<std::string>& build_notes) {
    XmlDocument document;
    const Element all = add_totals(document.root(), "testsuites", "boardless", results);
    auto first = results.begin();
    do {
        const std::string project = first != results.end() ? first->project : "";
        const std::span group(
            first, std::find_if(first, results.end(), [&](const TestResult& each) { return each.project != project; }));
        const Element suite = add_totals(all, "testsuite", project.empty() ? "boardless" : project, group);
        suite.set("skipped", count_of(group, Status::Interrupted));
        for (const TestResult& result : group) {
            add_test_case(suite, result);
        }
        if (first == results.begin()) {
            add_notes(suite, build_notes);
        }
        first += std::ssize(group);
    } while (first != results.end());
    return document.to_text();
}

}  // namespace boardless
