#pragma once

#include "peripherals/device/device.hpp"
#include "sim/engine/source/compiler/parse/unit.hpp"

namespace boardless::compiler {

/// Sets the field that a `#pragma config` names. A setting that the chip lacks throws InputError, unless the chip's
/// table is unconfirmed. So does a wrong value for the oscillator or the watchdog. The rest are warnings.
void apply_config_choice(const ConfigChoice& choice, const Device& device, ConfigWords& words, Messages& warnings);

}  // namespace boardless::compiler
