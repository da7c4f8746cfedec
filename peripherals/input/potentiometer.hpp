#pragma once

#include <optional>
#include "peripherals/core/part.hpp"
#include "peripherals/core/part_type.hpp"
#include "peripherals/core/pin.hpp"
#include "peripherals/core/pin_port.hpp"
#include "peripherals/input/wiper.hpp"

namespace boardless {

PartType potentiometer_type();

/// A potentiometer across the supply. Its control `position` runs from 0 to 1.
///
///     out  <-  0 V at position 0, the supply at 1
class Potentiometer final : public Part {
public:
    PinPort out{"out"};

    Potentiometer(const sc_core::sc_module_name& name, const Bench& bench,
                  const PartSetup& setup = potentiometer_type().default_setup());

private:
    void end_of_elaboration() override;

    const Control& position_;
    std::optional<Wiper> wiper_;
};

}  // namespace boardless
