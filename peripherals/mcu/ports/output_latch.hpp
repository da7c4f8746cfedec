#pragma once

#include "peripherals/core/port_net.hpp"
#include "peripherals/mcu/ports/strobe_burst.hpp"

namespace boardless {

/// The CPU's shortcut to a port's LAT register, in the manner of TLM's direct memory interface. A bit-banged bus is
/// little but writes that turn plain outputs over. Those need neither the register bus nor the resolving of a net, and
/// within a StrobeBurst they need not even reach the net.
class OutputLatch {
public:
    OutputLatch(Register& word, PortNet& net, PortNet::DriverId driver, ChipContext& chip, LateOutput& late,
                StrobeBurst& burst)
        : word_(word), burst_(burst), chip_(chip), net_(net), driver_(driver), late_(late) {
        burst.add(*this);
    }

    // For writes. Each gives false, with nothing done, if the write must take a longer way.

    /// Moves no pin, so that nothing can come of it.
    [[gnu::always_inline]] bool hold_write(unsigned mask, unsigned value, Cycle cycle) {
        const unsigned flips = (word_.value ^ value) & mask;
        if (chip_.agenda.is_due(cycle) || ((flips & not_data_) == 0 ? flips != 0 && !burst_.hold_data_change(cycle)
                                                                    : flips != strobe_ || !burst_.hold_edge(cycle))) {
            return false;
        }
        word_.value ^= flips;
        return true;
    }

    [[gnu::always_inline]] bool write(unsigned mask, unsigned value, Cycle cycle) {
        const unsigned flips = (word_.value ^ value) & mask;
        if (!can_flip(flips) || chip_.agenda.is_due(cycle)) {
            return false;
        }
        const Time time = chip_.clock.time_of(cycle);
        word_.value ^= flips;
        net_.flip(driver_, flips, time);
        if (StrobeTaker* const taker = net_.take_offer()) [[unlikely]] {
            burst_.begin(*taker, cycle, time);
        }
        return true;
    }

    // For the port.

    /// Names the lines that follow the latch both ways.
    void set_plain_outputs(LineMask lines) { not_plain_ = ~unsigned{lines}; }
    /// The lines that the net may not have up to date.
    LineMask held_lines() const { return strobe_ | ~not_data_; }
    /// Call it before the port's registers or pins are used in any other way.
    void catch_up() {
        if (held_lines() != 0) [[unlikely]] {
            burst_.end();
        }
    }

    // For the burst.

    const PortNet* net() const { return &net_; }
    const Register& word() const { return word_; }
    bool can_flip(unsigned lines) const {
        return (lines & (not_plain_ | net_.shared())) == 0 && late_.holder() == nullptr;
    }
    void hold_strobe(unsigned line) { strobe_ = line; }
    void hold_data(unsigned lines) { not_data_ = ~lines; }
    /// Gives the held lines their levels.
    void let_go() {
        net_.drive_silently(driver_, held_lines(), word_.value);
        strobe_ = 0;
        not_data_ = ~0U;
    }

private:
    Register& word_;
    StrobeBurst& burst_;
    ChipContext& chip_;
    unsigned strobe_ = 0;
    unsigned not_data_ = ~0U;
    unsigned not_plain_ = ~0U;
    PortNet& net_;
    PortNet::DriverId driver_;
    const LateOutput& late_;
};

}  // namespace boardless
