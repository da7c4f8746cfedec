#pragma once

#include "peripherals/core/part_type.hpp"

namespace boardless {

/// A chain of MAX7219 drivers, each with an 8 x 8 LED matrix, after data sheet 19-4452 rev. 4.
/// Not modelled: multiplexing, the delay before a change shows, and brightness in the picture.
PartType max7219_type();

}  // namespace boardless
