#pragma once

#include "peripherals/mcu/base/peripheral.hpp"

namespace boardless {

/// Owns every register that no model has declared, so it is made last. They keep what is written.
/// The first use of each peripheral among them is reported, and of the CPU's own registers that of W0 to W14.
class PlainRegisters : public Peripheral {
public:
    PlainRegisters(const sc_core::sc_module_name& name, ChipContext& chip);

    Reason why_frozen(const Register& word, std::uint16_t mask) const override;

private:
    void use_working_register(Register& word, const RegisterAccess& access);

    bool working_register_used_ = false;
};

}  // namespace boardless
