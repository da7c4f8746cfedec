#pragma once

#include "sim/engine/binary/isa/instruction.hpp"

namespace boardless::binary {

/// An instruction, with what follows from its neighbours.
struct Decoded {
    isa::Instruction instruction;
    std::uint8_t cycles = 0;  ///< 0 while it has yet to be decoded.
    /// What the next instruction waits for this one. It is charged here, where no run-time check is needed.
    std::uint8_t stall = 0;
    std::uint8_t next_words = 0;
    std::uint16_t used_bits = 0xFFFF;  ///< Of a register that it reads.
    bool is_checked = false;           ///< For a race.
};

}  // namespace boardless::binary
