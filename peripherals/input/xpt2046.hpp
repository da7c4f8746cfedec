#pragma once

#include "peripherals/core/part_type.hpp"

namespace boardless {

/// A resistive touch screen with its controller. The controls are `x` and `y`, in pixels, and `pressed`.
/// It follows the compatible TSC2046 and ADS7846; its timing limits are not confirmed by a data sheet.
/// Not modelled: noise, pressure, BUSY, PENIRQ's dips during conversions, and the temperature and voltage channels.
PartType xpt2046_type();

}  // namespace boardless
