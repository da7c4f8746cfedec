#include "peripherals/mcu/ports/port.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "peripherals/core/wiring.hpp"

namespace boardless {

Port::Port(const sc_core::sc_module_name& name, ChipContext& chip, char letter)
    : Peripheral(name, chip, std::string("port ") + letter),
      direction_(declare(std::string("TRIS") + letter).take_all()),
      pins_(declare(std::string("PORT") + letter).take_all()),
      latch_(declare(std::string("LAT") + letter).take_all()),
      analog_selects_(declare_if_present(std::string("ANSEL") + letter + "|ANS" + letter).take_all()),
      present_(direction_.writable | pins_.writable),
      digital_(present_),
      net_(chip.bench.wiring.add_port(std::string("R") + letter, present_)),
      driver_(
          net_.add_driver("the MCU", [this](int line) { return (claimed_ >> line & 1) != 0 ? *signals_[line] : ""; })),
      read_lag_(2 + chip.device.core.register_wait) {
    if (const std::string odc = std::string("ODC") + letter; chip.device.find_register(odc) != nullptr) {
        open_drain_ = &declare(odc).take_all();
        open_drain_->on_write = [this](RegisterAccess& access) {
            this->chip().flush_edges(access.time);  // Held-back edges were driven the old way.
            open_drain_->store(access);
            drive(present_, access.time);
        };
    }
    analog_selects_.on_write = [this](RegisterAccess& access) {
        analog_selects_.store(access);
        set_analog(converter_analog_);
        on_analog_change_(access.time);
    };
    direction_.on_write = [this](RegisterAccess& access) {
        // A latch that was set while its pin was still an input has not been reported.
        if (const LineMask taken = direction_.store(access) & ~direction_.value & latch_.value & reserved_;
            taken != 0 && access.is_one_bit()) [[unlikely]] {
            check_write_to_taken(taken, access);
        }
        drive_after(access);
    };
    latch_.on_write = [this](RegisterAccess& access) { write_latch(access); };
    pins_.on_read = [this](RegisterAccess& access) { read_pins(access); };
    pins_.on_write = [this](RegisterAccess& access) { write_pins(access); };
}

void Port::reset(Cycle /*cycle*/) {
    set_analog(converter_analog_);
    writes_while_taken_ = {};
    unsettled_read_ = {};
    release(present_, chip().events.reached());
}

void Port::set_analog(LineMask lines) {
    converter_analog_ = lines;
    digital_ = present_ & ~(lines | analog_selects_.value | reserved_);
}

inline void Port::drive(LineMask lines, Time time) {
    const unsigned levels = (latch_.value & ~claimed_) | claimed_levels_;
    const unsigned outputs = ((direction_.writable & ~direction_.value & ~claimed_) | claimed_outputs_) & ~reserved_;
    plain_outputs_ = outputs & ~(claimed_ | open_drain());
    net_.drive(driver_, lines, outputs & ~(open_drain() & levels), levels, time);
}

inline void Port::remember_lines(const RegisterAccess& write) {
    before_write_ = {net_.state(), net_.driven(driver_), write.cycle + read_lag_};
}

inline void Port::drive_after(const RegisterAccess& write) {
    remember_lines(write);
    drive(~claimed_, write.time);
}

void Port::reserve(int line, std::string reason) {
    const LineMask mask = 1U << line;
    reserved_ = reason.empty() ? reserved_ & ~mask : reserved_ | mask;
    net_.facts(line).why_undriven = std::move(reason);
    set_analog(converter_analog_);
    drive(mask, chip().events.reached());
}

void Port::pull_up(LineMask lines, Time time) {
    net_.pull_up(driver_, lines, time);
}

void Port::claim(int line, const std::string& signal, bool is_output, bool level, const Refresh& refresh, Time time) {
    const LineMask mask = 1U << line;
    claimed_ |= mask;
    claimed_outputs_ = (claimed_outputs_ & ~mask) | (is_output ? mask : 0);
    claimed_levels_ = (claimed_levels_ & ~mask) | (is_output && level ? mask : 0);
    refreshes_[line] = &refresh;
    signals_[line] = &signal;
    if (is_output && (reserved_ & mask) != 0) [[unlikely]] {
        report_line(DiagnosticCode::PinTaken, line, time,
                    [&] { return signal + " cannot reach its pin, because " + net_.facts(line).why_undriven; });
    }
    drive(mask, time);
}

void Port::change_claims(LineMask lines, LineMask outputs, LineMask levels, Time time) {
    claimed_outputs_ = (claimed_outputs_ & ~lines) | outputs;
    claimed_levels_ = (claimed_levels_ & ~lines) | (outputs & levels);
    drive(lines, time);
}

void Port::release(LineMask lines, Time time) {
    claimed_ &= ~lines;
    claimed_outputs_ &= ~lines;
    claimed_levels_ &= ~lines;
    drive(lines, time);
}

void Port::move(LineMask lines, LineMask levels, Time time) {
    claimed_levels_ = (claimed_levels_ & ~lines) | (levels & lines);
    net_.drive(driver_, lines & ~reserved_, ~(open_drain() & levels), levels, time);
}

Cycle Port::refresh(LineMask lines, const RegisterAccess& access) {
    Cycle steady_until = kNever;
    for (unsigned rest = lines & claimed_; rest != 0; rest &= rest - 1) {
        if (const Refresh& refresh = *refreshes_[std::countr_zero(rest)]) {
            steady_until = std::min(steady_until, refresh(access.cycle, access.time));
        }
    }
    return steady_until;
}

void Port::read_pins(RegisterAccess& access) {
    access.steady_until = (access.mask & claimed_) != 0 ? refresh(access.mask, access) : kNever;
    if (access.is_debug) {
        access.value = inputs();
        return;
    }
    if (const LineMask analog = access.mask & direction_.value & ~digital_; analog != 0) [[unlikely]] {
        check_answer_read(analog, access.time);
    }
    if (const Time steady = net_.prepare_read(access.mask & digital_, access.time); steady != kNever) {
        access.steady_until = std::min(access.steady_until, chip().clock.first_cycle_from(steady));
    }
    access.value = inputs();
    if (access.cycle < before_write_.seen_until || unsettled_read_.lines != 0) [[unlikely]] {
        lag_behind_write(access);
    }
    if ((access.mask & present_ & (~digital_ | net_.floating())) != 0 && access.is_one_bit()) [[unlikely]] {
        check_bit_read(access);
    }
}

[[gnu::always_inline]] inline void Port::write_latch(const RegisterAccess& access, LineMask copied) {
    const LineMask changed = latch_.store(access);
    if ((changed & ~plain_outputs_) != 0 || (copied & ~direction_.value) != 0) [[unlikely]] {
        return write_other_lines(changed, access);
    }
    remember_lines(access);
    if (changed != 0) {
        net_.flip(driver_, changed, access.time);
    }
}

[[gnu::noinline]] void Port::write_other_lines(LineMask changed, const RegisterAccess& access) {
    if ((changed & direction_.value) != 0) [[unlikely]] {
        net_.note_write_to_inputs(changed & direction_.value);
    }
    if (const LineMask taken = changed & ~direction_.value & (claimed_ | reserved_); taken != 0) [[unlikely]] {
        check_write_to_taken(taken, access);
    }
    drive_after(access);
}

// A one-bit write copies the pins into the latch first. Any other is a write to the latch.
void Port::write_pins(const RegisterAccess& access) {
    LineMask copied = 0;
    if (access.is_one_bit()) {
        refresh(present_, access);
        copied = latch_.value ^ inputs();
        const LineMask neighbours = copied & ~(access.mask | direction_.value | claimed_ | reserved_) & present_;
        latch_.value = inputs();
        if (neighbours != 0) [[unlikely]] {
            report_changed_neighbour(neighbours, access.time);
        }
    }
    write_latch(access, copied);
}

// A word's read is taken to be after its inputs alone. A line that has just been let go may be polled until it rises,
// as I2C's clock is, so such a read counts as a mistake only once one has not been repeated.
void Port::lag_behind_write(RegisterAccess& access) {
    constexpr Cycle kLongestPass = 24;
    const UnsettledRead last = std::exchange(unsettled_read_, {});
    if (access.mask != last.lines || access.cycle - last.cycle > kLongestPass) {
        unpolled_ |= last.lines;
    }
    const bool is_bit = access.is_one_bit();
    const LineMask stale = (access.value ^ before_write_.lines.levels()) & access.mask & digital_ &
                           ~before_write_.lines.floating() & ~claimed_ & (is_bit ? present_ : direction_.value);
    if (access.cycle >= before_write_.seen_until || access.cycle + read_lag_ == before_write_.seen_until ||
        stale == 0) {
        return;
    }
    access.value ^= stale;
    access.steady_until = access.cycle;
    if (is_bit && (stale & before_write_.driven & ~net_.driven(driver_) & ~unpolled_) != 0) {
        unsettled_read_ = {stale, access.cycle};
    } else {
        report_early_read(stale, access.time);
    }
}

}  // namespace boardless
