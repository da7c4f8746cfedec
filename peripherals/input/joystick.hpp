#pragma once

#include "peripherals/core/part_type.hpp"
#include "peripherals/input/contact.hpp"

namespace boardless {

/// Five switches, whose controls are named like their pins: up, down, left, right and fire.
PartType joystick_type(ContactMaker contact_maker = make_contact);
/// One switch on the pin `out`, with the control `pressed`.
PartType button_type(ContactMaker contact_maker = make_contact);

}  // namespace boardless
