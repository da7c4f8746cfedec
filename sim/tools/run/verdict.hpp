#pragma once

#include <string>
#include <vector>

#include "peripherals/core/diagnostic_log.hpp"
#include "sim/tools/scenario/outcome.hpp"

namespace boardless {

/// How a run went.
struct Verdict {
    /// Whether the scenario allows it. An error is never allowed.
    bool allows(const Diagnostic& diagnostic) const;
    /// Whether it fails the run.
    bool rejects(const Diagnostic& diagnostic) const;
    bool has_passed() const;

    Severity least_failing = Severity::Error;
    std::vector<std::string> allowed_codes;
    std::vector<Diagnostic> diagnostics;  ///< The board's, and then the notes about the run as a whole.
    std::vector<Failure> failures;
};

}  // namespace boardless
