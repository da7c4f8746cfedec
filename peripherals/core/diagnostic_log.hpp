#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "peripherals/core/finding.hpp"
#include "peripherals/core/source_place.hpp"
#include "peripherals/core/subscription.hpp"

namespace boardless {

/// A finding with its place in the firmware, and how often it came up there.
struct Diagnostic {
    DiagnosticCode code{};
    Severity severity = Severity::Warning;
    std::uint64_t count = 1;
    Time time = 0;      ///< Of the first.
    SourcePlace place;  ///< Its file is absolute, or empty if no firmware was running.
    std::string message;
    std::optional<Time> measured;
    std::optional<Time> required;
    std::vector<SourcePlace> call_chain;  ///< For errors; innermost first.
};

/// Says where the firmware is.
class Locator {
public:
    virtual ~Locator() = default;
    /// Cheap; equal numbers mean the same place.
    virtual std::uint64_t place_number() const = 0;
    /// Innermost first. SDK code is left out, so that the first entry is the user's line.
    virtual std::vector<SourcePlace> call_chain() const = 0;
};

/// Collects findings, once a place, with a count.
class DiagnosticLog : public FindingSink {
public:
    void set_locator(const Locator* locator) { locator_ = locator; }
    /// `watcher` gets each diagnostic when it first comes up.
    Subscription watch(std::function<void(const Diagnostic&)> watcher) { return watchers_.add(std::move(watcher)); }

    void report(const Finding& finding) override;
    const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

    bool is_empty() const { return reports_ == 0; }
    /// For skipping the passes of a loop: counts the findings later than `since` that many `times` more.
    /// False, and nothing is counted, if there were too many to remember.
    bool repeat(Time since, std::uint64_t times);

private:
    std::size_t find_or_add(const Finding& finding);

    const Locator* locator_ = nullptr;
    std::vector<Diagnostic> diagnostics_;
    std::vector<std::string> subjects_;
    struct Recent {
        Time time = 0;
        std::size_t diagnostic = 0;
    };
    std::array<Recent, 8> recent_;
    std::size_t reports_ = 0;
    std::unordered_map<std::uint64_t, std::vector<std::size_t>> known_;  // The diagnostics of each place number.
    std::uint64_t last_place_ = 0;
    std::vector<std::size_t>* at_last_place_ = &known_[0];
    Watchers<const Diagnostic&> watchers_;
};

}  // namespace boardless
