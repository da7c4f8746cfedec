#pragma once

#include "peripherals/core/part_type.hpp"

namespace boardless {

/// An LED with its resistor on the pin `in`. It is lit while that is at its `active` level and does not float.
PartType led_type();

}  // namespace boardless
