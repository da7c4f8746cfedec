#pragma once

#include "peripherals/core/port_net.hpp"
#include "peripherals/mcu/ports/strobe_burst.hpp"

namespace boardless {

/// A shortcut to a port's LAT register, in the manner of TLM's direct memory interface. A bit-banged bus is little but
/// writes that turn plain outputs over, and those need neither the register bus nor the resolving of a net.
class OutputLatch {
public:
    OutputLatch(Register& word, PortNet& net, PortNet::DriverId driver, ChipContext& chip, LateOutput& late,
                StrobeBurst& burst)
        : word_(word), net_(net), driver_(driver), chip_(chip), late_(late), burst_(burst) {
        burst.add(*this);
    }

    Register& word() const { return word_; }
    const PortNet* net() const { return &net_; }
    /// Names the lines that follow the latch both ways.
    void set_plain_outputs(LineMask lines) { not_plain_ = ~unsigned{lines}; }
    bool can_flip(unsigned lines) const {
        return (lines & (not_plain_ | net_.shared())) == 0 && late_.holder() == nullptr;
    }

    /// False, with nothing done, if the write must take the bus.
    [[gnu::always_inline]] bool write(unsigned mask, unsigned value, Cycle cycle) {
        const unsigned flips = (word_.value ^ value) & mask;
        if (flips == 0) {
            return true;
        }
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

    /// Gives lines that were held back the latch's levels.
    void drive_silently(LineMask lines) { net_.drive_silently(driver_, lines, word_.value); }

private:
    Register& word_;
    PortNet& net_;
    PortNet::DriverId driver_;
    ChipContext& chip_;
    const LateOutput& late_;
    StrobeBurst& burst_;
    unsigned not_plain_ = ~0U;
};

}  // namespace boardless
