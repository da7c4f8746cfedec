#pragma once

#include "peripherals/core/part_type.hpp"

namespace boardless {

// Colour TFT modules on the four-wire serial bus. Not modelled: the parallel and three-wire buses.

/// 240 x 320; MADCTL 0x48 is upright.
PartType ili9341_type();
/// 128 x 160 of a 132 x 162 RAM; MADCTL 0xC8 is upright. It borrows the ILI9341's timing limits.
PartType st7735_type();

}  // namespace boardless
