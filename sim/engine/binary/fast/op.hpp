#pragma once

#include <cstdint>

#include "sim/engine/binary/core/core.hpp"

namespace boardless::binary {

/// May be below 0, since an instruction that has begun always ends.
using CyclesLeft = std::int64_t;

/// Runs its instruction, and goes on with the next one while there are cycles left. The last one sets Core::next_op.
using Handler = CyclesLeft (*)(Core& core, Op* op, CyclesLeft cycles_left);

/// With cycles left, it leaves that instruction to the interpreter.
inline CyclesLeft stop_at(Core& core, Op* op, CyclesLeft cycles_left) {
    core.next_op = op;
    return cycles_left;
}

/// An instruction, prepared for the fast path. Its operands are cells: addresses of words in Core::memory.
struct Op {
    Handler run = stop_at;
    std::int32_t jump = 0;  ///< In ops.
    std::uint16_t left = 0;
    std::uint16_t source = 0;
    std::uint16_t destination = 0;
    /// Added to the cell's word, which makes a literal of the cell of 0, and an address of a pointer.
    std::uint16_t source_offset = 0;
    std::uint16_t destination_offset = 0;
    /// How often a backward branch is taken before its loop is examined again.
    std::uint16_t countdown = 0;
    std::int8_t source_step = 0;
    std::int8_t destination_step = 0;
    std::uint8_t cycles = 0;
    std::uint8_t taken_cycles = 0;
    std::uint8_t window_cycles =
        0;  ///< 0 if only the interpreter may read the window. For a register: until the access.
    std::uint8_t stall_after_call = 0;
    std::uint8_t failed_probes = 0;
    bool is_ready : 1 = false;   ///< Decoded, and a sound place to jump to.
    bool is_simple : 1 = false;  ///< It needs no clock, and neither calls, returns nor repeats.
};

// These cells lie where the registers would, which Core::memory does not hold.
inline constexpr std::uint16_t kDiscardCell = 0x80;
inline constexpr std::uint16_t kZeroCell = 0x100;
inline constexpr int kLowestConstant = -1;
inline constexpr int kHighestConstant = 15;

}  // namespace boardless::binary
