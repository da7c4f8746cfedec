#pragma once

#include "peripherals/input/switch.hpp"
#include "peripherals/input/wiper.hpp"

namespace boardless {

PartType analog_joystick_type(ContactMaker contact_maker = make_contact);

/// Two potentiometers across the supply, and a switch. The controls `x` and `y` run from -1 to 1; `left`, `right`,
/// `up` and `down` push it all the way. Not modelled: noise, play and the wipers' resistance.
///
///     x       <-  0 V at the left, the supply at the right
///     y       <-  0 V at the top, the supply at the bottom
///     [fire]  <-  low while pressed; high with pull = "down"
class AnalogJoystick final : public Part {
public:
    PinPort x{"x"};
    PinPort y{"y"};
    PinPort fire{"fire"};

    AnalogJoystick(const sc_core::sc_module_name& name, const Bench& bench,
                   const PartSetup& setup = analog_joystick_type().default_setup(),
                   const ContactMaker& maker = make_contact)
        : Part(name, bench, setup), fire_(*this, fire, {"fire", Control::Kind::Fire}, setup, maker) {}

private:
    struct Axis {
        Wiper wiper;
        Control* position = nullptr;
        Control* low = nullptr;
        Control* high = nullptr;
    };

    void end_of_elaboration() override;
    void add_axis(const PinPort& port, Control::Kind kind, const Control& low, const Control& high);

    std::deque<Axis> axes_;
    Switch fire_;
};

}  // namespace boardless
