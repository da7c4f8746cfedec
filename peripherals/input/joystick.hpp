#pragma once

#include <algorithm>
#include <list>

#include "peripherals/input/switch.hpp"

namespace boardless {

PartType joystick_type(ContactMaker contact_maker = make_contact);
PartType button_type(ContactMaker contact_maker = make_contact);

/// A part that is nothing but switches, each with a control.
class SwitchSet : public Part {
protected:
    using Part::Part;

    std::list<Switch> switches_;

private:
    void end_of_elaboration() override { std::ranges::for_each(switches_, &Switch::connect); }
};

/// Five switches, whose controls are named like their pins.
///
///     up down left right [fire]  <-  low while pressed; high with pull = "down"
class Joystick final : public SwitchSet {
public:
    PinPort up{"up"};
    PinPort down{"down"};
    PinPort left{"left"};
    PinPort right{"right"};
    PinPort fire{"fire"};

    Joystick(const sc_core::sc_module_name& name, const Bench& bench,
             const PartSetup& setup = joystick_type().default_setup(), const ContactMaker& maker = make_contact);
};

/// One switch, with the control `pressed`.
///
///     out  <-  low while pressed; high with pull = "down"
class Button final : public SwitchSet {
public:
    PinPort out{"out"};

    Button(const sc_core::sc_module_name& name, const Bench& bench,
           const PartSetup& setup = button_type().default_setup(), const ContactMaker& maker = make_contact);
};

}  // namespace boardless
