#pragma once

#include <cstdint>
#include <vector>

#include "peripherals/registers/register_access.hpp"

namespace boardless {

/// What a stretch of instructions has touched, apart from W registers that they name.
struct Footprint {
    struct Touch {
        std::uint16_t address = 0;
        bool is_write = false;
        std::uint16_t old_word = 0;  ///< At the even address, before a write.
    };

    std::vector<Touch> touches;
    std::vector<RegisterAccess> register_reads;
    /// Something has happened that the W registers, the flags and RAM do not show.
    bool has_side_effect = false;

    void clear() {
        touches.clear();
        register_reads.clear();
        has_side_effect = false;
    }
};

}  // namespace boardless
