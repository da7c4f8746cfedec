#pragma once

#include <string>
#include <vector>
#include "sim/tools/scenario/outcome.hpp"
#include "sim/tools/suite/coverage.hpp"

namespace boardless {

struct Problem {
    std::string text;  ///< With its file and line.
    PictureMismatch mismatch;
    std::string picture_png;  ///< The display when a step failed.
    std::string steps;        ///< Those that led to it, a line each.
    std::string command;      ///< Opens the window at that moment.
};

/// How one scenario went.
struct TestResult {
    enum class Status { Passed, Failed, Invalid, Interrupted };

    bool has_picture_problem() const;
    /// The file, and the project if there are several.
    std::string place() const { return project.empty() ? file : file + " on " + project; }

    std::string name;
    std::string file;     ///< As it is shown.
    std::string project;  ///< As it was named, if the suite runs on several.
    Status status = Status::Interrupted;
    std::vector<Problem> problems;
    std::vector<std::string> notes;  ///< Those that neither fail it nor are allowed.
    std::vector<ReferenceUse> references;
    std::string output;  ///< The end of what the UARTs sent.
    Coverage coverage;
    double simulated_seconds = 0;
    double host_seconds = 0;
};

/// For the way from a child process to its parent.
std::string pack_result(const TestResult& result);
TestResult unpack_result(const std::string& bytes);

}  // namespace boardless
