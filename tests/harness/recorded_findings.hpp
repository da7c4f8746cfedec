#pragma once

#include <optional>
#include <string>
#include <vector>

#include "peripherals/core/finding.hpp"

namespace boardless::test {

/// Keeps every finding of the models under test.
struct RecordedFindings : FindingSink {
    struct Entry {
        std::string code;
        std::string subject;
        Time time;
        std::string message;
        std::optional<Time> measured;
        std::optional<Time> required;
        Severity severity;
    };
    std::vector<Entry> entries;

    void report(const Finding& finding) override {
        entries.push_back({std::string(name_of(finding.code)), std::string(finding.subject), finding.time,
                           finding.describe(), finding.measured, finding.required, finding.severity});
    }
    std::vector<std::string> codes() const {
        std::vector<std::string> result;
        for (const Entry& entry : entries) {
            result.push_back(entry.code);
        }
        return result;
    }
};

}  // namespace boardless::test
