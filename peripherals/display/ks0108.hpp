#pragma once

#include "peripherals/core/part_type.hpp"
#include "peripherals/display/ks0108_controller.hpp"

namespace boardless {

/// A graphic LCD module of two or three KS0108 controllers. Pins, bus checks and picture are the same whichever
/// controllers `make_controller` puts behind them.
PartType ks0108_type(Ks0108ControllerMaker make_controller = make_ks0108_controller);

}  // namespace boardless
