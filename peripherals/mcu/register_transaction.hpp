#pragma once

#include <tlm>

#include "peripherals/mcu/register_access.hpp"

namespace boardless {

/// The TLM-2.0 protocol of the register bus. The generic payload has no one-bit write and no cycle number.
struct RegisterProtocol {
    using tlm_payload_type = RegisterAccess;
    using tlm_phase_type = tlm::tlm_phase;
};

inline constexpr unsigned kRegisterBusWidth = 16;
using RegisterInitiatorSocket = tlm::tlm_initiator_socket<kRegisterBusWidth, RegisterProtocol>;
using RegisterTargetSocket = tlm::tlm_target_socket<kRegisterBusWidth, RegisterProtocol>;

}  // namespace boardless
