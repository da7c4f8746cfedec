#pragma once

#include <deque>

#include "peripherals/mcu/timers/timer.hpp"

namespace boardless {

/// One input capture channel with its FIFO of four. Follows DS39881E, section 13. The variant "own-timer" counts for
/// itself, and is not confirmed by a data sheet.
class InputCapture : public Peripheral {
public:
    InputCapture(const sc_core::sc_module_name& name, int unit, PinMux& pins, InterruptController& interrupts,
                 const Timers& timers);

    Reason why_frozen(const Register& word, std::uint16_t mask) const override;
    Reason why_no_interrupt(int irq) const override;

private:
    enum class Mode { Off, EveryEdge, Falling, Rising, EveryFourth, EverySixteenth, Unused, WakeOnly };

    void reset(Cycle cycle) override;
    Mode mode() const { return static_cast<Mode>(mode_.get()); }
    void restart(Cycle cycle, Time time);
    void take_edge(bool level, Cycle cycle);
    void capture(Cycle cycle);
    std::uint16_t count_at(Cycle cycle) const;
    void read_buffer(RegisterAccess& access);

    Register& control_ = declare("IC#CON1|IC#CON");
    Register& options_ = declare_if_present("IC#CON2");
    Register& buffer_ = declare("IC#BUF");
    Register& count_ = declare_if_present("IC#TMR");
    Field mode_ = control_.field("ICM");
    Field captures_per_flag_ = control_.field("ICI");
    Field has_data_ = control_.status("ICBNE");
    Field overflowed_ = control_.status("ICOV");
    Field uses_timer2_ = control_.field_if_present("ICTMR");
    Field clock_choice_ = control_.field_if_present(numbered("ICTSEL|IC#TSEL"));
    Field waits_for_trigger_ = options_.field_if_present("ICTRIG");
    Field source_ = options_.field_if_present("SYNCSEL");
    Field triggered_ = options_.field_if_present("TRIGSTAT");

    InterruptLine& interrupt_;
    const Timers& timers_;
    PinInput input_;
    std::deque<std::uint16_t> captured_;
    unsigned rises_ = 0;
    unsigned captures_ = 0;
    Cycle started_ = 0;
};

}  // namespace boardless
