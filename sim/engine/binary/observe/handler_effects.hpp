#pragma once

#include <set>
#include <vector>

#include "sim/engine/binary/code_cache.hpp"
#include "sim/engine/polled_loop.hpp"

namespace boardless::binary {

/// What an interrupt handler and the functions that it calls may write.
struct HandlerEffects {
    std::uint32_t address = 0;
    std::vector<int> irqs;
    std::vector<std::uint32_t>
        instructions;  ///< All that can be seen to belong to it, each after one that leads to it.
    HandlerWrites writes;
    std::set<std::uint16_t> words_written;
};

/// One for each address in the vector tables but those of traps.
std::vector<HandlerEffects> find_handler_effects(const CodeCache& code, const Device& device);

}  // namespace boardless::binary
