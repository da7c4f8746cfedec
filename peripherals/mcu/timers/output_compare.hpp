#pragma once

#include "peripherals/mcu/timers/counter.hpp"
#include "peripherals/mcu/timers/timer.hpp"

namespace boardless {

/// One output compare channel, with PWM. Follows DS70286C, section 15. Not modelled: a 32-bit timer as its time base.
///
/// It follows its own copy of the timer's count, and plans an event only for an edge that a listener or a clear
/// flag is waiting for.
class OutputCompare : public Peripheral, private TimerClient {
public:
    OutputCompare(const sc_core::sc_module_name& name, const UnitInfo& unit, PinMux& pins,
                  InterruptController& interrupts, const Timers& timers);

    void settle(Cycle cycle, Time time) override;
    Reason why_frozen(const Register& word, std::uint16_t mask) const override;
    Reason why_no_interrupt(int irq) const override;

protected:
    enum class Mode { Off, SetOnce, ClearOnce, Toggle, OnePulse, Pulses, Pwm, PwmWithFault };

    // A variant with its own timer changes these.
    virtual Mode mode() const { return static_cast<Mode>(mode_.get()); }
    /// The timer whose clock it counts. Null for Fcy, and for a timer that the chip lacks.
    virtual Timer* timer() const { return find_timer(timers_, timer_choice_ ? 3 : 2); }
    virtual TimerProgress time_base(Cycle cycle) const {
        return timer() != nullptr ? timer()->progress(cycle) : TimerProgress();
    }
    virtual void put(bool level, Time time) { pin_.drive(level, time); }
    /// Whether PWM raises the flag at the start of each period.
    virtual bool flags_periods() const { return false; }
    /// The count has taken another course.
    virtual void course_changed(Cycle /*cycle*/) {}

    void reset(Cycle cycle) override;
    void halt_changed(Cycle cycle) override { follow_timer(cycle); }
    void timer_changing(Cycle cycle) override { catch_up(cycle, chip().time_in(cycle)); }
    void timer_changed(Cycle cycle, bool by_pin) override;

    bool is_pwm() const { return mode() >= Mode::Pwm; }

    void write_control(RegisterAccess& access);
    void start(Cycle cycle, Time time);
    void fault(Cycle cycle);
    void follow_timer(Cycle cycle);
    std::uint64_t steps_to_action() const;
    Cycle next_action() const;
    /// Does what the count calls for, and returns whether that raises the flag.
    bool act();
    void catch_up(Cycle cycle, Time time, bool raises = true);
    void plan();

    // With its own timer, these two are the buffers behind OCxR and OCxRS, which the firmware cannot see.
    Register& second_ = has_register("OC#TMR") ? chip().registers.make_absent() : declare("OC#RS");
    Register& compare_ = has_register("OC#TMR") ? chip().registers.make_absent() : declare("OC#R");
    Register& control_ = declare("OC#CON1|OC#CON");
    Field mode_ = control_.field("OCM");
    Field timer_choice_ = control_.field_if_present("OCTSEL");
    Field faulted_ = control_.status("OCFLT");

    InterruptLine& interrupt_;
    const Timers& timers_;
    PinSignal pin_;
    PinInput fault_input_;
    CountSequence sequence_;
    Cycle next_tick_ = kNever;
    Cycle cycles_per_tick_ = 1;
    bool level_ = false;
    bool armed_ = false;  // False when off, after a single shot, and after a fault.
    Event acts_{chip().events, [this](Cycle cycle) {
                    catch_up(cycle, chip().clock.time_of(cycle));
                    plan();
                }};
};

/// The later kind, with OCxCON1 and OCxCON2.
std::unique_ptr<OutputCompare> make_own_timer_compare(const char* name, const UnitInfo& unit, PinMux& pins,
                                                      InterruptController& interrupts, const Timers& timers);

}  // namespace boardless
