#pragma once

#include <vector>

#include "peripherals/core/pin.hpp"
#include "peripherals/mcu/ports/ports.hpp"

namespace boardless {

/// How an SPI master sends, as SPIxCON1 has it.
struct SpiFormat {
    int bits = 8;
    Cycle cycles_per_bit = 1;
    bool clock_idles_high = false;
    bool data_leads_clock = false;  ///< CKE: a bit is out before the clock leaves its idle level.
    bool samples_at_end = false;
    bool drives_clock = true;
    bool drives_output = true;
};

/// Puts one word at a time on the pins of an SPI master.
///
/// While every listener takes words, the word is held back and handed over whole when it has finished. If anything
/// else happens first, send_edges() sends the edges that are overdue, and the rest follow by alarm.
class SpiShifter {
public:
    SpiShifter(Peripheral& owner, Ports& ports, int unit);

    bool is_busy() const { return busy_; }
    bool is_holding_back() const { return late_.holder == &owner_; }

    /// Takes the pins for that format.
    void claim_pins(const SpiFormat& format, Time time);
    void release_pins(Time time);
    /// Returns the cycle at which finish() is due.
    Cycle start(const SpiFormat& format, std::uint16_t data, Cycle cycle, Time time);
    /// Returns the word received.
    std::uint16_t finish();
    void send_edges(Time time);
    void abort();

    /// The word stands still from now on, or goes on so as to end at cycle `end`.
    void pause();
    void resume(Cycle end);
    void clock_changed();

private:
    bool find_takers();
    Time time_of_step(int step) const;
    void take_step(Time time);

    Peripheral& owner_;
    ChipContext& chip_;
    LateOutput& late_;
    PortPin clock_;
    PortPin output_;
    PortPin input_;
    SpiFormat format_;
    SerialWord word_;
    std::vector<PinListener*> takers_;
    bool busy_ = false;
    bool paused_ = false;
    bool output_level_ = false;
    Cycle start_ = 0;
    int step_ = 0;  // Half bits done.
    std::uint16_t received_ = 0;
    Alarm next_edge_;
    Alarm before_others_;  // Rings just before the next alarm of anything else, which might move a pin.
};

}  // namespace boardless
