#pragma once

#include "peripherals/mcu/base/peripheral.hpp"

namespace boardless {

/// Owns every register that no model has declared, so it is made last. They keep what is written.
/// The first use of each peripheral among them is reported, but not that of the CPU's own registers.
class PlainRegisters : public Peripheral {
public:
    PlainRegisters(const sc_core::sc_module_name& name, ChipContext& chip);

    Reason why_frozen(const Register& word, std::uint16_t mask) const override;
};

}  // namespace boardless
