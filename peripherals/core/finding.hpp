#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "peripherals/core/diagnostic_codes.hpp"
#include "peripherals/core/time.hpp"

namespace boardless {

/// A warning is for what would misbehave on the board. A note is a suspicion, and fails nothing.
enum class Severity { Note, Warning, Error };

constexpr const char* name_of(Severity severity) {
    return severity == Severity::Error ? "error" : severity == Severity::Warning ? "warning" : "note";
}

/// A mistake that a model saw. Models never print; the sink adds the firmware's file and line.
struct Finding {
    DiagnosticCode code{};
    std::string_view subject;  ///< Tells apart findings of one code at one place, such as "lcd.tWH".
    Time time = 0;
    /// Says what happened and what to change. Called for the first finding of a place only, so repeats are cheap.
    std::function<std::string()> describe;
    Severity severity = Severity::Warning;
    std::optional<Time> measured;
    std::optional<Time> required;
};

class FindingSink {
public:
    virtual ~FindingSink() = default;
    virtual void report(const Finding& finding) = 0;
};

}  // namespace boardless
