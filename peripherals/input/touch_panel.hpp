#pragma once

#include <array>
#include <optional>
#include "peripherals/core/part.hpp"
#include "peripherals/core/part_type.hpp"
#include "peripherals/core/pin.hpp"
#include "peripherals/core/pin_port.hpp"
#include "peripherals/input/finger.hpp"
#include "peripherals/input/wiper.hpp"

namespace boardless {

PartType touch_panel_type();

/// A four-wire resistive panel with the transistors that drive it. The controls are `x` and `y`, in pixels, and
/// `pressed`. Not modelled: noise, pressure and the time that a voltage takes to settle.
///
///     drive_x, drive_y  ->  high puts the supply across that layer
///     x, y             <-   the voltage at the finger while that layer alone is driven; else 0 V
class TouchPanel final : public Part, private PinListener {
public:
    PinPort x{"x"};
    PinPort y{"y"};
    PinPort drive_x{"drive_x"};
    PinPort drive_y{"drive_y"};

    TouchPanel(const sc_core::sc_module_name& name, const Bench& bench,
               const PartSetup& setup = touch_panel_type().default_setup());

private:
    struct Axis {
        double first_edge = 0;  ///< As shares of the supply.
        double last_edge = 0;
        std::optional<Wiper> wiper;
    };

    void end_of_elaboration() override;
    void pins_changed(PortNet& /*net*/, LineMask /*changed*/, Time time) override { update(time); }
    void update(Time time);

    Finger finger_;
    std::array<Axis, 2> axes_;
    std::optional<PinBus> drives_;
};

}  // namespace boardless
