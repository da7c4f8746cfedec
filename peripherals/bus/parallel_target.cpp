#include "peripherals/bus/parallel_target.hpp"

#include <bit>

namespace boardless {
namespace {

std::vector<Pin> pins_of(const ParallelPorts& ports, Wiring& wiring) {
    const auto select = [&](std::size_t index) {
        return index < ports.selects.size() ? ports.selects[index]->pin_or(wiring.ground()) : wiring.ground();
    };
    std::vector<Pin> pins;
    for (const PinPort& line : ports.data) {
        pins.push_back(line.pin_or(wiring.supply()));
    }
    pins.insert(pins.end(), {ports.rs.pin(), ports.rw.pin_or(wiring.ground()), ports.e.pin(), select(0), select(1),
                             ports.reset != nullptr ? ports.reset->pin_or(wiring.supply()) : wiring.supply()});
    if (select(2) != wiring.ground()) {
        pins.push_back(select(2));
    }
    return pins;
}

}  // namespace

ParallelTarget::ParallelTarget(const Part& part, const ParallelPorts& ports, TimingChecks& checks,
                               ParallelController& controller)
    : wiring_(part.bench().wiring),
      pins_(pins_of(ports, part.bench().wiring), part.id()),
      checks_(checks),
      controller_(controller),
      now_(pins_.state()),
      chips_by_select_(ports.chips_by_select),
      has_selects_(!ports.selects.empty()),
      read_hold_(ports.read_hold),
      part_(part) {
    for (std::size_t line = 0; line < ports.data.size(); ++line) {
        wired_data_ |= ports.data[line].is_wired() ? 1U << line : 0;
    }
    if (is_in_reset(now_)) {
        controller_.set_reset(true, 0);
    }
    pins_.listen(*this);
    pins_.add_live_driver(*this, wired_data_);
    part.bench().wiring.watch_supply([this](Time time) { restart(time); });
}

void ParallelTarget::restart(Time time) {
    answering_ = 0;
    pins_.drive(0, 0, time);
    now_ = before_ = pins_.state();
    instant_ = kNever;
    control_since_ = data_since_ = control_latched_ = data_latched_ = rose_ = fell_ = reset_fell_ = kLongAgo;
    checking_ = answer_unread_ = has_answered_ = false;
    moves_without_enable_ = 0;
    controller_.set_reset(is_in_reset(now_), time);
}

unsigned ParallelTarget::selected(BusState lines) const {
    return chips_by_select_[(lines.levels() & (kCs1 | kCs2)) / kCs1 | (lines.levels() & kCs3) / (kCs3 / 4)];
}

void ParallelTarget::pins_changed(PortNet& /*net*/, LineMask /*changed*/, Time time) {
    if (!wiring_.is_powered()) [[unlikely]] {
        return;
    }
    const BusState earlier = now_;
    if (time != instant_) {
        instant_ = time;
        before_ = earlier;
        data_before_since_ = data_since_;
    }
    now_ = pins_.state();
    const std::uint32_t changed = now_.changed_from(earlier);
    if ((changed & kData) != 0) {
        data_since_ = time;
        checks_.check(kDataHold, time - data_latched_, time);
    }
    if ((now_.floating() & kE) != 0) [[unlikely]] {
        watch_for_forgotten_enable(changed & ~(now_.floating() | earlier.floating()), time);
    }
    if ((changed & ~kData) == 0) {
        return;
    }
    if ((changed & kControl) != 0) {
        control_changed(earlier, time);
    }
    if ((changed & kE) != 0) {
        enable_changed(earlier, time);
    }
    if ((changed & kReset) != 0) [[unlikely]] {
        reset_changed(earlier, time);
    }
    update_output(time);
}

void ParallelTarget::control_changed(BusState earlier, Time time) {
    control_since_ = time;
    // Lines that are let go, as when the MCU is reset, have not been moved by the driver.
    if ((now_.floating() & ~earlier.floating() & kControl) != 0) {
        return;
    }
    checks_.check(kHold, time - control_latched_, time);
    if (checking_ && (now_.driven_high() & kE) != 0 && (selected(earlier) | selected(now_)) != 0) {
        checks_.check(kSetup, 0, time,
                      has_selects_ ? "RS, R/W or chip select changed while E was high, which is a setup time of"
                                   : "RS or R/W changed while E was high, which is a setup time of");
    }
}

void ParallelTarget::reset_changed(BusState earlier, Time time) {
    const bool held = is_in_reset(now_);
    if (held == is_in_reset(earlier)) {
        return;
    }
    if (held) {
        // An output starts low if its direction is set before its level; that is not meant as a pulse.
        reset_fell_ = (earlier.floating() & kReset) != 0 ? kLongAgo : time;
    } else if ((now_.floating() & kReset) == 0) {
        checks_.check(kResetPulse, time - reset_fell_, time);
    }
    controller_.set_reset(held, time);
}

void ParallelTarget::enable_changed(BusState earlier, Time time) {
    if (((now_.floating() | earlier.floating()) & kE) != 0) [[unlikely]] {
        checking_ = false;
        answer_unread_ = false;
        rose_ = fell_ = kLongAgo;
        moves_without_enable_ = 0;
    } else if ((now_.levels() & kE) != 0) {
        begin_strobe(time);
    } else {
        end_strobe(time);
    }
}

// With E left as an input there is never a strobe to find fault with, and the panel just stays blank.
void ParallelTarget::watch_for_forgotten_enable(std::uint32_t edges, Time time) {
    constexpr unsigned kMoreThanSettingUp = 32;
    if (edges != 0 && (now_.floating() & kControl) == 0 && selected(now_) != 0 &&
        ++moves_without_enable_ == kMoreThanSettingUp) {
        report_floating(kE, time);
    }
}

void ParallelTarget::begin_strobe(Time time) {
    answer_unread_ = has_answered_ = false;
    // Drivers give their lines their first levels, in any order, while they hold the module in reset.
    checking_ = !is_in_reset(before_);
    rose_ = checking_ ? time : kLongAgo;
    if (checking_ && selected(now_) != 0) {
        checks_.check(kLow, time - fell_, time);
        checks_.check(kSetup, time - control_since_, time);
    }
}

// A line that moves together with E counts with its old level, and with a hold time of zero.
void ParallelTarget::end_strobe(Time time) {
    const bool writing = (before_.levels() & kRw) == 0;
    ParallelStrobe strobe{.chips = selected(before_),
                          .is_data = (before_.levels() & kRs) != 0,
                          .byte = static_cast<std::uint8_t>(before_.levels()),
                          .floating = static_cast<std::uint8_t>(before_.floating()),
                          .control_floats = (before_.floating() & kControl) != 0,
                          .in_reset = is_in_reset(before_),
                          .time = time};
    if (checking_) {
        check_strobe(strobe, writing);
        fell_ = time;
        checking_ = false;
    }
    if (strobe.chips == 0) {
        ++strobes_for_nobody_;
    } else if (writing) {
        has_had_write_ = true;
        controller_.write(strobe);
    } else {
        strobe.byte = part_.bench().listen_only ? strobe.byte : answer_.byte;
        controller_.finish_read(strobe);
    }
}

void ParallelTarget::check_strobe(const ParallelStrobe& strobe, bool writing) {
    const Time time = strobe.time;
    if (before_.floating() != 0) [[unlikely]] {
        const std::uint32_t data = writing ? kData & ~controller_.ignored_lines(strobe) : 0;
        if (const std::uint32_t lines =
                before_.floating() & (strobe.chips != 0 ? kControl | kReset | data : kSelects)) {
            report_floating(lines, time);
        }
    }
    if (strobe.chips == 0) {
        return;
    }
    checks_.check(kHigh, time - rose_, time);
    checks_.check(kCycle, time - fell_, time);
    control_latched_ = time;
    if (control_since_ == time) {
        checks_.check(kHold, 0, time);
    }
    if (writing) {
        checks_.check(kDataSetup, time - data_before_since_, time);
        data_latched_ = time;
        if (data_since_ == time) {
            checks_.check(kDataHold, 0, time);
        }
    }
}

void ParallelTarget::update_output(Time time) {
    const bool reading = (now_.driven_high() & (kE | kRw)) == (kE | kRw);
    const unsigned chips = reading ? selected(now_) : 0;
    if ((chips | answering_) == 0) {
        return;
    }
    if (chips != answering_ && chips != 0 && checking_) {
        answer_unread_ = has_answered_ = true;
        if (!std::has_single_bit(chips)) [[unlikely]] {
            report_shared_read(time);
        }
    }
    answering_ = chips;
    if (chips != 0) {
        answer_ = controller_.read(chips, (now_.levels() & kRs) != 0, time);
    }
    if (!part_.bench().listen_only) {
        pins_.drive(chips != 0 ? answer_.lines & wired_data_ : 0, answer_.byte, time);
    }
}

Time ParallelTarget::lines_read(PortNet& /*net*/, LineMask /*lines*/, Time time) {
    if (answering_ == 0) {
        // A read of the port that follows no unanswered strobe is after something else, such as a switch.
        if (!answer_unread_ || (now_.floating() & kData) == 0) {
            return kNever;
        }
        answer_unread_ = false;
        if (time - fell_ > read_hold_ && fell_ != kLongAgo) {
            report_late_read(time);
        }
        return time;
    }
    answer_unread_ = false;
    checks_.check(kReadDelay, time - rose_, time);
    if (answer_.steady_until <= time) {
        update_output(time);
    }
    return time - rose_ < checks_.required(kReadDelay) ? time : answer_.steady_until;
}

}  // namespace boardless
