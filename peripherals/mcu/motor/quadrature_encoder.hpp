#pragma once

#include <deque>

#include "peripherals/mcu/ports/pin_input.hpp"
#include "peripherals/mcu/system/interrupt_controller.hpp"

namespace boardless {

/// The QEI of the dsPIC30F and 33F: counts the edges of QEA and QEB, and starts again at MAXCNT or at the index pulse.
/// Follows DS70208C. Not modelled: its use as a timer, and the UPDN pin.
class QuadratureEncoder : public Peripheral {
public:
    QuadratureEncoder(const sc_core::sc_module_name& name, int unit, PinMux& pins, InterruptController& interrupts);

    Reason why_frozen(const Register& word, std::uint16_t mask) const override;
    Reason why_no_interrupt(int irq) const override;

private:
    enum Line : unsigned { kA, kB, kIndex };

    /// A pin and its digital filter.
    struct Input {
        Input(QuadratureEncoder& encoder, PinMux& pins, std::string name, Line line);

        PinInput pin;
        Event settles;
        bool level = false;  ///< After the filter.
    };

    void reset(Cycle cycle) override;
    void write_control(const RegisterAccess& access);
    void filter(Line line, Cycle cycle);
    void take_level(Line line, Cycle cycle);
    void count(bool is_up, Cycle cycle);
    void take_index(std::uint16_t position, Cycle cycle);

    bool decodes() const { return (mode_.get() & 4U) != 0; }
    bool counts_four_edges() const { return (mode_.get() & 2U) != 0; }
    bool follows_index() const { return decodes() && (mode_.get() & 1U) == 0; }
    /// Of kA or kB, as the decoder sees it after SWPAB.
    bool phase_level(Line line) const { return inputs_[line ^ swaps_.get()].level; }
    /// Whether the phases are as IMV wants them for an index pulse.
    bool is_index_state() const;

    Register& control_ = declare("QEI#CON");
    Register& filter_control_ = declare("DFLT#CON");
    Register& position_ = declare("POS#CNT");
    Register& maximum_ = declare("MAX#CNT");
    Field mode_ = control_.field("QEIM");
    Field swaps_ = control_.field("SWPAB");
    Field index_resets_ = control_.field("POSRES");
    Field is_up_ = control_.status("UPDN");
    Field index_level_ = control_.status("INDX|INDEX");
    Field count_error_ = control_.sticky("CNTERR");
    Field filters_ = filter_control_.field("QEOUT");
    Field filter_clock_ = filter_control_.field("QECK");
    Field index_state_ = filter_control_.field("IMV");
    Field errors_are_silent_ = filter_control_.field("CEID");

    InterruptLine& interrupt_;
    std::deque<Input> inputs_;  // By Line.
    bool is_at_index_ = false;  // The index pulse has come since the last count.
};

}  // namespace boardless
