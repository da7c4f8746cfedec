#pragma once

#include <tlm>

namespace boardless {

inline constexpr unsigned kRegisterBusWidth = 16;
using RegisterInitiatorSocket = tlm::tlm_initiator_socket<kRegisterBusWidth>;
/// It may stay unbound, since a CPU calls the chip directly.
using RegisterTargetSocket =
    tlm::tlm_target_socket<kRegisterBusWidth, tlm::tlm_base_protocol_types, 1, sc_core::SC_ZERO_OR_MORE_BOUND>;

}  // namespace boardless
