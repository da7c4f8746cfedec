// What Ks0108Bus has to say about mistakes other than a time that is too short.

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "peripherals/display/ks0108_bus.hpp"
#include "peripherals/display/ks0108_signals.hpp"

namespace boardless {

using namespace ks0108;

std::string Ks0108Bus::why_blank() const {
    if (has_had_write_) {
        const bool is_on = std::ranges::any_of(chips_, [](const auto& chip) { return chip->state().on; });
        return is_on ? "" : "it is switched off; send command 0x3F to each chip";
    }
    const Pin enable = pins_.pins()[std::countr_zero(kE)];
    if (enable.floats() && (enable.net->tried_in_vain() & enable.mask()) != 0) {
        return fmt::format("the firmware moves E ({}), but that pin is an input; clear its TRIS bit", enable.name());
    }
    constexpr unsigned kMoreThanSettingUp = 4;
    return strobes_for_nobody_ > kMoreThanSettingUp
               ? "no strobe has selected a chip; check cs1 and cs2 against the part's key 'select'"
               : "";
}

void Ks0108Bus::report_floating(std::uint32_t lines, Time time) {
    constexpr std::array kPinNames{"DB0", "DB1", "DB2", "DB3", "DB4", "DB5",   "DB6", "DB7",
                                   "RS",  "R/W", "E",   "CS1", "CS2", "reset", "CS3"};
    const int line = std::countr_zero(lines);
    report_floating_pin(findings_, id_, kPinNames.at(line), pins_.pins()[line], time);
}

void Ks0108Bus::report_write_in_reset(Time time) {
    findings_.report({.code = "lcd-busy", .subject = id_, .time = time, .describe = [this] {
                          return fmt::format("{}: a write was ignored because reset ({}) is low; raise it first", id_,
                                             pins_.pins()[std::countr_zero(kReset)].name());
                      }});
}

void Ks0108Bus::report_shared_read(Time time) {
    findings_.report({.code = "pin-contention", .subject = id_, .time = time, .describe = [this] {
                          return fmt::format(
                              "{}: more than one chip is selected for a read, and all of them drive the data bus; "
                              "select one at a time",
                              id_);
                      }});
}

void Ks0108Bus::report_late_read(Time time) {
    const auto describe = [this, time] {
        return fmt::format(
            "{}: the bus was read {} after E fell, but stays valid for only {} (tDHR); read it before "
            "lowering E",
            id_, format_nanoseconds(time - fell_), format_nanoseconds(read_hold_));
    };
    findings_.report({.code = "bus-timing",
                      .subject = late_read_subject_,
                      .time = time,
                      .describe = describe,
                      .measured = time - fell_,
                      .required = read_hold_});
}

}  // namespace boardless
