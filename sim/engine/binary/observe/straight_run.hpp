#pragma once

#include <optional>
#include <vector>

#include "sim/engine/binary/code_cache.hpp"

namespace boardless::binary {

/// One instruction's access to an address that can be told from the code alone.
struct FixedAccess {
    struct Pointer {
        unsigned w = 0;
        std::uint16_t value = 0;
    };

    std::uint32_t instruction = 0;
    std::optional<Pointer> pointer;  ///< What the address rests on. Code that joins from elsewhere may bring another.
    std::uint16_t address = 0;
    std::uint16_t bytes = 0;
    bool is_write = false;
    bool is_update = false;     ///< A later instruction writes back what is computed from this read.
    bool is_confirmed = false;  ///< The read is tested for being equal to another read of the same word.
    bool is_low_word = false;   ///< A carry links the read with one of the next word, so the two are one number.
};

/// The instructions from `start` to the next call or return, past conditional branches that are not taken.
struct StraightRun {
    std::vector<std::uint32_t> instructions;
    std::vector<FixedAccess> accesses;  ///< To variables and to peripherals' registers, in order.
};

StraightRun follow_straight_run(const CodeCache& code, const MemoryMap& map, std::uint32_t start);

}  // namespace boardless::binary
