// What the interrupt controller tells the diagnostics: which requests may come, why one never will, and which are lost.

#include <fmt/core.h>

#include <algorithm>

#include "peripherals/mcu/system/interrupt_controller.hpp"

namespace boardless {

Reason InterruptLine::why_never_raised() const {
    if (source_ == nullptr) {
        return flag_.is_present() ? "the peripheral that sets " + flag_.label() + " is not modelled"
                                  : "no peripheral has that number";
    }
    const Reason unpowered = source_->why_unpowered();
    return unpowered ? unpowered : source_->why_no_interrupt(irq_);
}

// Firmware that has just read a flag as set, as `IFS0 &= ~mask` does, clears it on purpose. Outside a handler it may
// mean to drop what has piled up, so that is a note.
void InterruptController::check_wiped_requests(std::size_t bank, std::uint16_t wiped,
                                               const RegisterAccess& access) const {
    constexpr Cycle kLongestUpdate = 16;
    const Cycle last_read = banks_[bank].last_read;
    bool ends_a_request_served = false;
    for_lines(bank, wiped, [&](const InterruptLine& line) { ends_a_request_served |= line.times_taken_ != 0; });
    for_lines(bank, wiped, [&](const InterruptLine& line) {
        const bool was_seen = line.requesting_since_ <= last_read && access.cycle - last_read <= kLongestUpdate;
        if (line.times_taken_ == 0 && line.priority_ && !was_seen) {
            report(ends_a_request_served ? Severity::Warning : Severity::Note, DiagnosticCode::LostData, access.time,
                   [&] {
                       return fmt::format(
                           "this write to {} clears {}, whose interrupt is waiting and is now lost; clear one flag at "
                           "a time, by its bit",
                           banks_[bank].flags->name(), line.flag_.label());
                   });
        }
    });
}

bool InterruptController::may_interrupt(int irq) const {
    if (irq < 0 || irq >= std::ssize(lines_) || !lines_[irq]) {
        return std::ranges::any_of(traps_,
                                   [&](const TrapLine& t) { return t.irq == irq && t.flag && t.level > level(); });
    }
    const InterruptLine& line = *lines_[irq];
    const auto may_rise = [&] {
        return why_flag_frozen(line).value_or(std::string(kNothingWired)).starts_with(kNothingWired);
    };
    return line.is_enabled() && (all_enabled_ || !all_enabled_.is_present()) &&
           static_cast<int>(line.priority_.get()) > level() && (line.is_set() || may_rise());
}

bool InterruptController::may_preempt(int irq, Cycle cycle) const {
    return may_interrupt(irq) && (cycle >= hold_end_ || lines_[irq]->priority_.get() == kTopPriority);
}

Reason InterruptController::why_none_comes() const {
    std::string reasons;
    bool may_come = would_wake_;
    for (std::size_t bank = 0; bank < banks_.size(); ++bank) {
        for_lines(bank, banks_[bank].enables->value, [&](const InterruptLine& line) {
            if (may_come || !line.priority_) {
                return;
            }
            // The real chip has the units that have no model, and the real board may have more parts.
            const Reason reason = line.source_ != nullptr ? line.why_never_raised() : Reason();
            may_come = !reason || reason->find(kNothingWired) != std::string::npos;
            reasons += (reasons.empty() ? "" : "; ") + reason.value_or("");
        });
    }
    return may_come ? Reason() : reasons.empty() ? std::string(kNoneEnabled) : reasons;
}

Reason InterruptController::why_flag_frozen(const InterruptLine& line) const {
    if (line.is_set()) {
        return line.flag_.label() + " stays set until the firmware clears it";
    }
    return line.why_never_raised();
}

Reason InterruptController::why_frozen(const Register& word, std::uint16_t mask) const {
    const bool shows_hold = &word == &hold_count_ || (&word == &control2_ && holding_.is_in(mask));
    if (shows_hold) {
        return std::nullopt;
    }
    const auto bank = std::ranges::find(banks_, &word, &Bank::flags);
    if (bank == banks_.end() || (mask & word.writable) == 0) {
        return Peripheral::why_frozen(word, mask);
    }
    Reason last;
    int lines = 0;
    bool may_rise = false;
    for_lines(bank - banks_.begin(), mask, [&](const InterruptLine& line) {
        last = why_flag_frozen(line);
        may_rise |= !last;
        ++lines;
    });
    if (may_rise) {
        return std::nullopt;
    }
    return lines == 1 ? last : "no peripheral that sets one of these flags is running";
}

}  // namespace boardless
