#include "sim/engine/race_detector.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace boardless {

void RaceDetector::add(std::size_t id, const SharedAccess& access) {
    checks_.emplace(id, Check{access});
    arm_(id, true);
}

void RaceDetector::check(std::size_t id) {
    Check& check = checks_.at(id);
    // A skipped pass would not count, and then the shortcuts could change which races are found.
    thread_.keep_this_pass();
    if (--check.times_left == 0) {
        arm_(id, false);
    }
    const int irq = thread_.serving();
    if (std::ranges::find(check.irqs, irq) == check.irqs.end()) {
        check.irqs.push_back(irq);
        if (irq >= 0) {
            add_rival(check.access, irq);
        }
    }
    if (check.is_reported || !(check.access.is_torn || check.access.is_update)) {
        return;
    }
    const auto rival = std::ranges::find_if(rivals_, [&](const Rival& each) {
        return each.irq != irq && check.access.is_spoilt_by(*each.access) &&
               thread_.link().may_preempt(each.irq, thread_.cycle);
    });
    if (rival != rivals_.end()) {
        check.is_reported = true;
        report(check.access, *rival);
    }
}

void RaceDetector::add_rival(const SharedAccess& access, int irq) {
    rivals_.push_back({&access, irq, thread_.present_place()});
    for (auto& [id, check] : checks_) {
        const bool runs_elsewhere = std::ranges::any_of(check.irqs, [&](int other) { return other != irq; });
        if (runs_elsewhere && !check.is_reported && check.access.is_spoilt_by(access)) {
            check.times_left = kTimesInARow;
            arm_(id, true);
        }
    }
}

void RaceDetector::report(const SharedAccess& access, const Rival& rival) {
    const auto describe = [&] {
        const VectorInfo& vector = *thread_.device().find_vector(rival.irq);
        const SourcePlace& place = rival.place;
        return fmt::format(
            "{} is {}, and {} can come in between and {} it at {}, so {}; clear _{} around this line, or use DISI",
            access.name,
            access.is_update  ? "read and written back by separate instructions"
            : access.is_write ? "written a word at a time"
                              : "read a word at a time",
            vector.handler, rival.access->is_write ? "write" : "read",
            place.address ? fmt::format("0x{:06X}", *place.address)
                          : fmt::format("{}:{}", place.file_name(), place.line),
            access.is_update ? "the handler's change can be lost" : "the words may not belong together",
            vector.enable.name);
    };
    thread_.warn(DiagnosticCode::Race, access.name, describe, Severity::Note);
}

}  // namespace boardless
