#pragma once

#include <cstdint>

#include "peripherals/core/time.hpp"
#include "sim/module/manifest.hpp"

namespace boardless {

/// The entry to a function, or its return.
struct CallEvent {
    Cycle cycle = 0;
    FunctionId function = 0;
    std::uint32_t is_return = 0;
};

}  // namespace boardless
