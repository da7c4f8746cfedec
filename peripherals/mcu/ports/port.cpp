#include "peripherals/mcu/ports/port.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "peripherals/core/wiring.hpp"

namespace boardless {

Port::Port(const sc_core::sc_module_name& name, ChipContext& chip, char letter, LateOutput& late)
    : Peripheral(name, chip, std::string("port ") + letter),
      direction_(declare(std::string("TRIS") + letter)),
      pins_(declare(std::string("PORT") + letter)),
      latch_(declare(std::string("LAT") + letter)),
      present_(direction_.writable),
      digital_(present_),
      net_(chip.bench.wiring.add_port(std::string("R") + letter, present_)),
      driver_(net_.add_driver("the MCU")),
      late_(late) {
    if (const std::string odc = std::string("ODC") + letter; chip.device.find_register(odc) != nullptr) {
        open_drain_ = &declare(odc);
    }
    for (Register* word : {&direction_, open_drain_}) {
        if (word != nullptr) {
            word->on_write = [this, word](RegisterAccess& access) {
                word->store(access);
                drive(access.time);
            };
        }
    }
    latch_.on_write = [this, word = &latch_](RegisterAccess& access) {
        latch_changed(word->store(access), access.time);
    };
    pins_.on_read = [this](RegisterAccess& access) { read_pins(access); };
    pins_.on_write = [this](RegisterAccess& access) { write_pins(access); };
}

void Port::reset(Cycle /*cycle*/) {
    release(present_, chip().agenda.reached());
}

// The hottest path of the chip: a write that moves nothing but plain outputs.
void Port::latch_changed(LineMask changed, Time time) {
    if ((changed & ~plain_outputs_) != 0 || late_.holder != nullptr) [[unlikely]] {
        drive(time);
    } else if (changed != 0) {
        driven_high_ ^= changed;
        net_.drive(driver_, driven_, driven_high_, time);
    }
}

void Port::drive(Time time) {
    plain_outputs_ = present_ & ~direction_.value & ~claimed_ & ~open_drain();
    const LineMask levels = (latch_.value & ~claimed_) | claimed_levels_;
    const LineMask driven = ((present_ & ~direction_.value & ~claimed_) | claimed_outputs_) & ~(open_drain() & levels);
    if (driven == driven_ && (driven & levels) == driven_high_) {
        return;
    }
    if (late_.holder != nullptr) [[unlikely]] {
        flush(time);
        drive(time);
        return;
    }
    driven_ = driven;
    driven_high_ = driven & levels;
    net_.drive(driver_, driven, levels, time);
}

void Port::pull_up(LineMask lines, Time time) {
    flush(time);
    net_.pull_up(driver_, lines, time);
}

void Port::claim(LineMask lines, LineMask driven, LineMask levels, Time time) {
    claimed_ |= lines;
    claimed_outputs_ = (claimed_outputs_ & ~lines) | driven;
    claimed_levels_ = (claimed_levels_ & ~lines) | (levels & driven);
    drive(time);
}

void Port::release(LineMask lines, Time time) {
    claimed_ &= ~lines;
    claimed_outputs_ &= ~lines;
    claimed_levels_ &= ~lines;
    drive(time);
}

void Port::move(LineMask lines, LineMask levels, Time time) {
    claimed_levels_ = (claimed_levels_ & ~lines) | (levels & lines);
    const LineMask driven = lines & ~(open_drain() & levels);
    driven_ = (driven_ & ~lines) | driven;
    driven_high_ = (driven_high_ & ~lines) | (driven & levels);
    net_.drive(driver_, driven_, driven_high_, time);
}

void Port::move_silently(LineMask lines, LineMask levels) {
    claimed_levels_ = (claimed_levels_ & ~lines) | (levels & lines);
    driven_high_ = (driven_high_ & ~lines) | (levels & lines);
    net_.drive_silently(driver_, lines, levels);
}

Cycle Port::refresh(LineMask lines, const RegisterAccess& access) {
    Cycle steady_until = kNever;
    if ((lines & claimed_) != 0) {
        for (const auto& [its_lines, refresh] : refreshes_) {
            if ((its_lines & lines & claimed_) != 0) {
                steady_until = std::min(steady_until, refresh(access.cycle, access.time));
            }
        }
    }
    return steady_until;
}

void Port::read_pins(RegisterAccess& access) {
    access.steady_until = refresh(access.mask, access);
    if (const Time steady = net_.prepare_read(access.mask & digital_, access.time); steady != kNever) {
        access.steady_until = std::min(access.steady_until, chip().clock.first_cycle_from(steady));
    }
    access.value = inputs();
    if ((access.mask & present_ & (~digital_ | net_.floating())) != 0 && std::has_single_bit(access.mask))
        [[unlikely]] {
        check_bit_read(access);
    }
}

void Port::write_pins(RegisterAccess& access) {
    if (std::has_single_bit(access.mask)) {
        refresh(present_, access);
        latch_.value = inputs();
    }
    latch_.store(access);
    drive(access.time);
}

void Port::check_bit_read(const RegisterAccess& access) {
    const int line = std::countr_zero(access.mask);
    const std::string& pin = net_.line_name(line);
    const bool analog = is_analog(access.mask);
    const auto describe = [&] {
        return analog
                   ? fmt::format("{} is still an analog input, so it reads 0; {}", pin, analog_remedy(line))
                   : fmt::format("{} is read while nothing drives it; give it a pull-up or wire it to something", pin);
    };
    chip().bench.findings.report({.code = analog ? "analog-pin-read" : "floating-input",
                                  .subject = pin,
                                  .time = access.time,
                                  .describe = describe});
}

std::string Port::analog_remedy(int line) const {
    std::string bits;
    for (const std::string& function : chip().device.find_pin(net_.line_name(line))->functions) {
        if (!function.starts_with("AN")) {
            continue;
        }
        for (const RegisterInfo& info : chip().device.registers) {
            const RegisterField* field = info.find_field("PCFG" + function.substr(2));
            const Register& word = chip().registers.at(info.address);
            if (field != nullptr && word.info == &info && (word.value & field->mask()) == 0) {
                bits += fmt::format("{}{}bits.{}", bits.empty() ? "" : " and ", info.name, field->name);
            }
        }
    }
    return "set " + bits + " to make it digital";
}

Reason Port::why_steady(int line) const {
    const LineMask mask = 1U << line;
    if ((present_ & mask) == 0) {
        return fmt::format("{} has no pin {}", title(), line);
    }
    const std::string& pin = net_.line_name(line);
    if (is_analog(mask)) {
        return fmt::format("{} is an analog input and reads 0; {}", pin, analog_remedy(line));
    }
    if ((driven_ & ~claimed_ & mask) != 0) {
        return fmt::format("{} is an output; set {}bits.{}{} to make it an input", pin, direction_.name(),
                           direction_.name(), line);
    }
    return std::nullopt;
}

Reason Port::why_frozen(const Register& word, std::uint16_t mask) const {
    if (&word != &pins_) {
        return &word == &latch_ ? word.name() + " holds what the firmware wrote; read " + pins_.name() + " for the pins"
                                : Peripheral::why_frozen(word, mask);
    }
    Reason first;
    for (unsigned lines = (mask & present_) != 0 ? mask & present_ : mask; lines != 0; lines &= lines - 1) {
        const Reason reason = why_steady(std::countr_zero(lines));
        if (!reason) {
            return std::nullopt;
        }
        first = first ? first : reason;
    }
    return first;
}

bool PortPin::has_listener() const {
    return std::ranges::any_of(port->net().subscriptions(), [&](const auto& s) { return (s.lines & mask()) != 0; });
}

}  // namespace boardless
