#include "peripherals/mcu/timers/output_compare.hpp"

#include <algorithm>

namespace boardless {

OutputCompare::OutputCompare(const sc_core::sc_module_name& name, const UnitInfo& unit, PinMux& pins,
                             InterruptController& interrupts, const Timers& timers)
    : Peripheral(name, pins.chip(), "output compare #", unit.number),
      interrupt_(interrupts.connect("OC#IF", *this)),
      timers_(timers),
      pin_(pins, numbered("OC#")),
      fault_input_(pins, unit.number > 4 && !has_register("OC#TMR") ? "OCFB" : "OCFA", [this](bool level, Cycle cycle) {
          if (!level) {
              fault(cycle);
          }
      }) {
    declare_power("OC#MD", control_.field("OCSIDL"));
    for (const auto& [number, timer] : timers) {
        if (number == 2 || number == 3 || has_register("OC#TMR")) {
            timer->add_client(*this);
        }
    }
    control_.on_write = [this](RegisterAccess& access) { write_control(access); };
    for (Register* word : {&compare_, &second_}) {
        word->on_write = [this, word](RegisterAccess& access) {
            catch_up(access.cycle, access.time);
            if (word == &second_ || !is_pwm()) {
                word->store(access);
            }
            plan();
        };
    }
    compare_.on_read = [this](RegisterAccess& access) {
        catch_up(access.cycle, access.time);
        access.value = compare_.value;
        access.steady_until = compare_.value == second_.value ? kNever : next_action();
    };
    pin_.refresh_before_read([this](Cycle cycle, Time time) {
        catch_up(cycle, time);
        return next_action();
    });
    interrupt_.add_cause(acts_);
    interrupt_.on_clear([this](Cycle cycle) {
        catch_up(cycle, chip().clock.time_of(cycle), false);
        plan();
    });
}

void OutputCompare::reset(Cycle /*cycle*/) {
    level_ = armed_ = false;
    fault_input_.enable(false, chip().events.reached());
}

void OutputCompare::write_control(RegisterAccess& access) {
    catch_up(access.cycle, access.time);
    const std::uint16_t changed = control_.store(access);
    if (mode_.is_in(changed) || (mode_.is_in(access.mask) && !armed_)) {
        armed_ = false;
        start(access.cycle, access.time);
    }
    follow_timer(access.cycle);
}

void OutputCompare::start(Cycle cycle, Time time) {
    faulted_.set(0);
    fault_input_.enable(mode() == Mode::PwmWithFault, time);
    if (mode() == Mode::Off) {
        pin_.release(time);
        return;
    }
    const PinSignal& fault_pin = fault_input_.signal();
    const bool fault_pin_is_wired = !fault_pin.floats() && !fault_pin.pin()->port->is_analog(fault_pin.pin()->mask());
    if (mode() == Mode::PwmWithFault && fault_pin_is_wired && !fault_input_.level()) {
        fault(cycle);
        return;
    }
    if (mode() != Mode::Toggle) {
        level_ = mode() == Mode::ClearOnce || (is_pwm() && compare_.value != 0);
    }
    armed_ = true;
    next_tick_ = kNever;
    put(level_, time);
    if (const Reason unrouted = pin_.why_unrouted(); unrouted && is_pwm()) {
        report(Severity::Warning, DiagnosticCode::UnroutedSignal, time, [&] { return *unrouted; });
    }
}

void OutputCompare::fault(Cycle cycle) {
    catch_up(cycle, chip().time_in(cycle));
    armed_ = false;
    plan();
    faulted_.set(1);
    pin_.make_input(chip().time_in(cycle));
    interrupt_.raise(cycle);
}

void OutputCompare::timer_changed(Cycle cycle, bool by_pin) {
    if (!armed_) {
        return;
    }
    if (by_pin && !is_halted() && time_base(cycle).count != sequence_.count) {
        next_tick_ = cycle;
        catch_up(cycle, chip().time_in(cycle));
    }
    follow_timer(cycle);
}

void OutputCompare::follow_timer(Cycle cycle) {
    if (armed_) {
        const TimerProgress progress = time_base(cycle);
        const bool is_wide = timer() != nullptr && timer()->is_wide();
        sequence_ = {progress.count, progress.period};
        next_tick_ = is_halted() || is_wide ? kNever : progress.next_tick;
        cycles_per_tick_ = progress.cycles_per_tick;
        if (is_wide && progress.next_tick != kNever) {
            unmodelled().report("output compare on a 32-bit timer", pin_.name() + " stays as it is",
                                chip().time_in(cycle));
        }
    }
    plan();
    course_changed(cycle);
}

std::uint64_t OutputCompare::steps_to_action() const {
    if (!is_pwm()) {
        const bool ends_pulse = mode() >= Mode::OnePulse && level_;
        return sequence_.steps_to(ends_pulse ? second_.value : compare_.value);
    }
    const std::uint64_t to_fall = level_ ? sequence_.steps_to(compare_.value) : kNever;
    const bool rollover_acts = compare_.value != second_.value || level_ != (second_.value != 0) || flags_periods();
    return std::min(to_fall, rollover_acts ? sequence_.steps_to(0) : kNever);
}

Cycle OutputCompare::next_action() const {
    const std::uint64_t steps = armed_ && next_tick_ != kNever ? steps_to_action() : kNever;
    return steps == kNever ? kNever : next_tick_ + (steps - 1) * cycles_per_tick_;
}

bool OutputCompare::act() {
    if (is_pwm()) {
        if (sequence_.count == 0) {
            compare_.value = second_.value;
        }
        level_ = sequence_.count != compare_.value;
        return sequence_.count == 0 && flags_periods();
    }
    level_ = !level_;
    const bool completes = mode() < Mode::OnePulse || !level_;
    armed_ = !completes || mode() == Mode::Toggle || mode() == Mode::Pulses;
    return completes;
}

void OutputCompare::catch_up(Cycle cycle, Time time, bool raises) {
    if (!armed_ || next_tick_ > cycle) {
        return;
    }
    const auto tick_through = [this](Cycle last) {
        const std::uint64_t ticks = (last - next_tick_) / cycles_per_tick_ + 1;
        sequence_.step(ticks);
        next_tick_ += ticks * cycles_per_tick_;
    };
    // After a few actions every mode repeats itself each two periods, and those can be skipped.
    constexpr int kActionsUntilPeriodic = 6;
    bool flagged = false;
    int actions = 0;
    for (Cycle due = next_action(); due <= cycle; due = next_action()) {
        tick_through(due);
        flagged |= act();
        if (++actions == kActionsUntilPeriodic) {
            const Cycle two_periods = 2 * (sequence_.period + 1) * cycles_per_tick_;
            next_tick_ += (cycle - due) / two_periods * two_periods;
        }
    }
    if (next_tick_ <= cycle) {
        tick_through(cycle);
    }
    put(level_, time);
    if (flagged && raises) {
        interrupt_.raise(cycle);
    }
}

void OutputCompare::plan() {
    const bool watched = armed_ && pin_.has_listener();
    const bool flag_awaited = (!is_pwm() || flags_periods()) && !interrupt_.is_saturated();
    acts_.set(watched || flag_awaited ? next_action() : kNever, watched || interrupt_.is_awaited());
}

void OutputCompare::settle(Cycle cycle, Time time) {
    catch_up(cycle, time);
    acts_.set(next_action());  // A listener may join before then.
}

Reason OutputCompare::why_no_interrupt(int /*irq*/) const {
    if (mode() == Mode::Off) {
        return why_off(mode_);
    }
    if (is_pwm() && !flags_periods()) {
        return mode() == Mode::Pwm ? title() + " sets no flag in PWM mode; use the flag of its timer"
                                   : fault_input_.signal().why_no_edge();
    }
    if (!armed_) {
        return title() + " has fired once; write " + mode_.label() + " to start it again";
    }
    if (steps_to_action() == kNever) {
        return title() + " compares with a value that lies above the timer's period";
    }
    return timer() != nullptr ? timer()->why_stopped() : std::nullopt;
}

Reason OutputCompare::why_frozen(const Register& word, std::uint16_t mask) const {
    const bool moves = (&word == &compare_ && is_pwm() && compare_.value != second_.value) ||
                       (&word == &control_ && faulted_.is_in(mask) && mode() == Mode::PwmWithFault);
    return moves ? std::nullopt : Peripheral::why_frozen(word, mask);
}

}  // namespace boardless
