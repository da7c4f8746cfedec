#pragma once

#include "peripherals/core/part_type.hpp"
#include "peripherals/input/contact.hpp"

namespace boardless {

/// Two potentiometers across the supply, and a switch. The controls `x` and `y` run from -1 (left, up, 0 V) to 1;
/// `left`, `right`, `up` and `down` push it all the way. Not modelled: noise, play and the wipers' resistance.
PartType analog_joystick_type(ContactMaker contact_maker = make_contact);

}  // namespace boardless
