#pragma once

#include <tlm>

#include "peripherals/core/time.hpp"
#include "peripherals/registers/register_access.hpp"

namespace boardless {

inline constexpr unsigned kRegisterBusWidth = 16;
using RegisterInitiatorSocket = tlm::tlm_initiator_socket<kRegisterBusWidth>;
using RegisterTargetSocket = tlm::tlm_target_socket<kRegisterBusWidth>;

/// What a CPU adds to the generic payload of a one-word access. Any other initiator leaves it out.
struct CpuAccess : tlm::tlm_extension<CpuAccess> {
    /// As in RegisterAccess. Byte enables cannot say that an instruction concerns one bit.
    std::uint16_t mask = 0xFFFF;
    Cycle cycle = 0;
    Cycle steady_until = kNever;
    Ramp ramp;

    tlm::tlm_extension_base* clone() const override { return new CpuAccess(*this); }
    void copy_from(const tlm::tlm_extension_base& other) override { *this = static_cast<const CpuAccess&>(other); }
};

}  // namespace boardless
