// The words of ParallelTarget's findings.

#include <fmt/core.h>

#include <bit>

#include "peripherals/bus/parallel_target.hpp"

namespace boardless {

std::vector<TimingRule> ParallelTarget::rules(const Limits& limits, bool has_selects) {
    constexpr std::string_view kOwnWrite = "lower E in a write of its own";
    return add_rules(
        {}, limits,
        {
            {"from one fall of E to the next took", "leave more time between strobes"},
            {"E was high for", "wait longer before lowering E"},
            {"E was low for", "wait longer before raising E again"},
            {has_selects ? "before E rose, RS, R/W and chip select were steady for"
                         : "before E rose, RS and R/W were steady for",
             "set them first, wait, then raise E"},
            {has_selects ? "after E fell, RS, R/W and chip select were held for"
                         : "after E fell, RS and R/W were held for",
             kOwnWrite},
            {"before E fell, the data was steady for", "put the data on the bus earlier"},
            {"after E fell, the data was held for", kOwnWrite},
            {"the bus was read before it was valid: E had been high for", "wait longer between raising E and reading"},
            {"reset was low for", "hold it low for longer"},
        });
}

std::string ParallelTarget::why_no_write() const {
    if (has_had_write_) {
        return "";
    }
    const Pin enable = pins_.pins()[std::countr_zero(kE)];
    if (enable.floats() && (enable.net->written_as_input() & enable.mask()) != 0) {
        return fmt::format("the firmware moves E ({}), but that pin is an input; clear its TRIS bit", enable.name());
    }
    constexpr unsigned kMoreThanSettingUp = 4;
    return strobes_for_nobody_ > kMoreThanSettingUp
               ? "no strobe has selected a chip; check cs1 and cs2 against the part's key 'select'"
               : "";
}

void ParallelTarget::report_floating(std::uint32_t lines, Time time) const {
    constexpr std::array kPinNames{"DB0", "DB1", "DB2", "DB3", "DB4", "DB5",   "DB6", "DB7",
                                   "RS",  "R/W", "E",   "CS1", "CS2", "reset", "CS3"};
    const int line = std::countr_zero(lines);
    report_floating_pin(part_.bench().findings, part_.id(), kPinNames.at(line), pins_.pins()[line], time);
}

void ParallelTarget::report_shared_read(Time time) const {
    const auto describe = [this] {
        return fmt::format(
            "{}: more than one chip is selected for a read, and all of them drive the data bus; select one at a time",
            part_.id());
    };
    part_.bench().findings.report(
        {.code = DiagnosticCode::PinContention, .subject = part_.id(), .time = time, .describe = describe});
}

void ParallelTarget::report_late_read(Time time) const {
    const auto describe = [this, time] {
        return fmt::format(
            "{}: the bus was read {} after E fell, but stays valid for only {} (tDHR); read it before lowering E",
            part_.id(), format_nanoseconds(time - fell_), format_nanoseconds(read_hold_));
    };
    part_.bench().findings.report({.code = DiagnosticCode::BusTiming,
                                   .subject = part_.id() + ".tDHR",
                                   .time = time,
                                   .describe = describe,
                                   .measured = time - fell_,
                                   .required = read_hold_});
}

}  // namespace boardless
