// The words of Port's findings.
#include <fmt/format.h>

#include <bit>

#include "peripherals/mcu/core_link.hpp"
#include "peripherals/mcu/ports/port.hpp"

namespace boardless {

void Port::report_line(DiagnosticCode code, int line, Time time, const std::function<std::string()>& describe) const {
    chip().bench.findings.report({.code = code,
                                  .subject = net_.line_name(line),
                                  .time = time,
                                  .describe = std::cref(describe),
                                  .severity = net_.facts(line).user.empty() ? Severity::Note : Severity::Warning});
}

// A driver may set a pin's resting level, or write a whole port, and mean nothing by it for the peripheral's pins.
void Port::check_write_to_taken(LineMask lines, const RegisterAccess& access) {
    constexpr std::uint8_t kMoreThanSettingUp = 4;
    for (unsigned rest = lines; rest != 0; rest &= rest - 1) {
        const int line = std::countr_zero(rest);
        const PortNet::LineFacts& facts = net_.facts(line);
        const std::string user = facts.user.empty() ? "" : ", which is " + facts.user + ",";
        std::uint8_t& writes = writes_while_taken_[line];
        if ((reserved_ >> line & 1) != 0) {
            if (std::exchange(writes, 1) == 0) {
                report_line(DiagnosticCode::PinTaken, line, access.time, [&] {
                    return fmt::format("{}{} does not follow {}, because {}", net_.line_name(line), user, latch_.name(),
                                       facts.why_undriven);
                });
            }
        } else if ((access.is_one_bit() || facts.is_parallel) && writes < kMoreThanSettingUp &&
                   ++writes == kMoreThanSettingUp) {
            report_line(DiagnosticCode::PinTaken, line, access.time, [&] {
                return fmt::format(
                    "{}{} does not follow {}, because {} has taken it; switch that peripheral off, or use another pin",
                    net_.line_name(line), user, latch_.name(), *signals_[line]);
            });
        }
    }
}

void Port::report_changed_neighbour(LineMask lines, Time time) {
    const int line = std::countr_zero(lines);
    report_line(DiagnosticCode::LostData, line, time, [&] {
        return fmt::format("this write to one bit of {} changes {} too, because that output {}; write to {} instead",
                           pins_.name(), net_.line_name(line),
                           is_analog(1U << line) ? "is analog and reads 0" : "is held at the other level",
                           latch_.name());
    });
}

void Port::report_early_read(LineMask lines, Time time) {
    const int line = std::countr_zero(lines);
    const auto describe = [&] {
        return fmt::format(
            "{} is read in the cycle after the write that moves it, so it still has its old level; put a Nop() between "
            "the two",
            net_.line_name(line));
    };
    chip().bench.findings.report(
        {.code = DiagnosticCode::BusTiming, .subject = pins_.name(), .time = time, .describe = describe});
}

void Port::check_answer_read(LineMask analog, Time time) {
    const LineMask lost = analog & ~reserved_ & net_.lines_with_answer();
    if (lost == 0) {
        return;
    }
    const int line = std::countr_zero(lost);
    const std::string& pin = net_.line_name(line);
    const auto describe = [&] {
        return fmt::format("a display's answer is lost, because {} is still an analog input and reads 0; {}{}", pin,
                           analog_remedy(line), std::has_single_bit(lost) ? "" : ", and so on for the rest of its bus");
    };
    chip().bench.findings.report(
        {.code = DiagnosticCode::AnalogPinRead, .subject = pin, .time = time, .describe = describe});
}

void Port::check_bit_read(const RegisterAccess& access) {
    const int line = std::countr_zero(access.mask);
    const std::string& pin = net_.line_name(line);
    if ((reserved_ & access.mask) != 0) {
        report_line(DiagnosticCode::PinTaken, line, access.time,
                    [&] { return pin + " reads 0, because " + net_.facts(line).why_undriven; });
        return;
    }
    const bool analog = is_analog(access.mask);
    const auto describe = [&] {
        return analog
                   ? fmt::format("{} is still an analog input, so it reads 0; {}", pin, analog_remedy(line))
                   : fmt::format("{} is read while nothing drives it; give it a pull-up or wire it to something", pin);
    };
    chip().bench.findings.report({.code = analog ? DiagnosticCode::AnalogPinRead : DiagnosticCode::FloatingInput,
                                  .subject = pin,
                                  .time = access.time,
                                  .describe = describe});
}

std::string Port::analog_remedy(int line) const {
    if ((analog_selects_.value >> line & 1) != 0) {
        return fmt::format("clear bit {} of {} to make it digital", line, analog_selects_.name());
    }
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
    return "set " + (bits.empty() ? "its PCFG bit" : bits) + " to make it digital";
}

std::string Port::use_of(int line) const {
    const LineMask mask = 1U << line;
    if ((reserved_ & mask) != 0) {
        const std::string& reason = net_.facts(line).why_undriven;
        return reason.substr(0, reason.find(" has that pin"));
    }
    if ((claimed_ & mask) != 0) {
        return *signals_[line];
    }
    if ((direction_.value & mask) == 0) {
        return is_open_drain(mask) ? "open drain" : "output";
    }
    return is_analog(mask) ? "analog" : "input";
}

Reason Port::why_input_blocked(int line) const {
    const LineMask mask = 1U << line;
    if ((present_ & mask) == 0) {
        return fmt::format("{} has no pin {}", title(), line);
    }
    const std::string& pin = net_.line_name(line);
    if ((reserved_ & mask) != 0) {
        return pin + " reads 0, because " + net_.facts(line).why_undriven;
    }
    if (is_analog(mask)) {
        return fmt::format("{} is an analog input and reads 0; {}", pin, analog_remedy(line));
    }
    if ((net_.driven(driver_) & ~claimed_ & mask) != 0) {
        return fmt::format("{} is an output; set {}bits.{}{} to make it an input", pin, direction_.name(),
                           direction_.name(), line);
    }
    return std::nullopt;
}

Reason Port::why_no_edge(int line) const {
    if (Reason blocked = why_input_blocked(line)) {
        return blocked;
    }
    const bool is_driven = ((net_.driven_to(false) | net_.driven_to(true)) >> line & 1) != 0;
    return is_driven || !net_.facts(line).user.empty()
               ? Reason()
               : fmt::format("{}{}; add the part that drives it", kNothingWired, net_.line_name(line));
}

Reason Port::why_frozen(const Register& word, std::uint16_t mask) const {
    if (&word != &pins_) {
        return &word == &latch_ ? word.name() + " holds what the firmware wrote; read " + pins_.name() + " for the pins"
                                : Peripheral::why_frozen(word, mask);
    }
    Reason first;
    for (unsigned lines = (mask & present_) != 0 ? mask & present_ : mask; lines != 0; lines &= lines - 1) {
        const Reason reason = why_no_edge(std::countr_zero(lines));
        if (!reason) {
            return std::nullopt;
        }
        first = first ? first : reason;
    }
    return first;
}

}  // namespace boardless
