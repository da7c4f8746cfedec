#pragma once

#include "peripherals/bus/spi_target.hpp"
#include "peripherals/input/finger.hpp"
#include "peripherals/registers/register_bank.hpp"

namespace boardless {

PartType xpt2046_type();

/// A resistive touch screen with its controller. The controls are `x` and `y`, in pixels, and `pressed`.
/// Not modelled: noise, pressure and BUSY.
///
///     cs      ->  active low
///     din     ->  control bytes, sampled as clk rises
///     clk     ->
///     dout   <-   results, which move as clk falls
///     [irq]  <-   PENIRQ: low while the screen is pressed, and while X, Y or Z is measured
class Xpt2046 final : public Part, private SpiController {
public:
    PinPort cs{"cs"};
    PinPort din{"din"};
    PinPort dout{"dout"};
    PinPort clk{"clk"};
    PinPort irq{"irq"};

    Xpt2046(const sc_core::sc_module_name& name, const Bench& bench,
            const PartSetup& setup = xpt2046_type().default_setup());

    std::vector<TimingMargin> timing_margins() const override { return checks_.margins(); }

private:
    struct TouchAxis {
        const Control& control;
        bool flipped = false;

        unsigned raw() const;
    };

    void end_of_elaboration() override;
    void lose_power(Time time) override;
    bool needs_edges() const override { return irq_.has_value(); }

    void take_bit(bool bit, Time time) override;
    void convert(Time time);
    unsigned measure() const;
    bool measures_panel() const;
    void clock_fell(Time time) override;
    void deselected(Time time) override;
    void update_irq(Time time);

    Finger finger_;
    TouchAxis x_;
    TouchAxis y_;
    bool swapped_;
    std::optional<PinBus> irq_;
    RegisterBank registers_;
    Register& control_ = registers_.named("control");
    Field channel_ = control_.field("A");
    Field eight_bits_ = control_.field("MODE");
    Field stays_powered_ = control_.field("PD0");
    int clocks_of_measurement_ = 0;  // Until the panel is no longer driven.
    std::uint8_t shifted_ = 0;
    int control_bits_ = 0;
    int clocks_before_start_ = 0;
    std::uint16_t result_ = 0;
    Time acquiring_since_ = 0;
    TimingChecks checks_;
    std::optional<SpiTarget> bus_;
};

}  // namespace boardless
