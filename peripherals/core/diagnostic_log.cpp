#include "peripherals/core/diagnostic_log.hpp"
#include <algorithm>
#include <utility>

namespace boardless {

void DiagnosticLog::report(const Finding& finding) {
    const std::uint64_t place = locator_ != nullptr ? locator_->place_number() : 0;
    if (std::exchange(last_place_, place) != place) {
        at_last_place_ = &known_[place];
    }
    const auto known = std::ranges::find_if(*at_last_place_, [&](std::size_t i) {
        return subjects_[i] == finding.subject && diagnostics_[i].code == finding.code &&
               diagnostics_[i].severity == finding.severity;
    });
    std::size_t index = 0;
    if (known != at_last_place_->end()) {
        index = *known;
        ++diagnostics_[index].count;
    } else {
        index = find_or_add(finding);
        known_[place].push_back(index);
    }
    recent_[reports_++ % recent_.size()] = {finding.time, index};
}

bool DiagnosticLog::repeat(Time since, std::uint64_t times) {
    if (recent_[reports_ % recent_.size()].time > since) {
        return false;
    }
    for (std::size_t age = 1; recent_[(reports_ - age) % recent_.size()].time > since; ++age) {
        diagnostics_[recent_[(reports_ - age) % recent_.size()].diagnostic].count += times;
    }
    return true;
}

// Several place numbers can share a line, as when its function is inlined twice.
std::size_t DiagnosticLog::find_or_add(const Finding& finding) {
    std::vector<SourcePlace> chain = locator_ != nullptr ? locator_->call_chain() : std::vector<SourcePlace>();
    const SourcePlace place = chain.empty() ? SourcePlace() : chain.front();
    for (std::size_t i = 0; i < diagnostics_.size(); ++i) {
        Diagnostic& earlier = diagnostics_[i];
        if (earlier.code == finding.code && earlier.severity == finding.severity && subjects_[i] == finding.subject &&
            earlier.place.file == place.file && earlier.place.line == place.line &&
            earlier.place.address == place.address) {
            ++earlier.count;
            return i;
        }
    }
    if (finding.severity != Severity::Error) {
        chain.clear();
    }
    subjects_.emplace_back(finding.subject);
    diagnostics_.push_back({finding.code, finding.severity, 1, finding.time, place, finding.describe(),
                            finding.measured, finding.required, std::move(chain)});
    watchers_.notify(diagnostics_.back());
    return diagnostics_.size() - 1;
}

}  // namespace boardless
