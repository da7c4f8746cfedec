#pragma once

#include <cstdint>

#include "peripherals/core/time.hpp"

namespace boardless {

/// How a count goes on from RegisterAccess::steady_until, where it makes its first step.
struct Ramp {
    std::uint16_t steps = 0;  ///< Of one upwards, before it may wrap.
    std::uint16_t cycles_per_step = 0;
};

/// One instruction's access to one register word. Every alarm up to `time` has rung before it.
struct RegisterAccess {
    bool is_write = false;
    std::uint16_t address = 0;  ///< Even.
    /// The bits concerned: 0xFFFF, one byte, or one bit. A one-bit write is indivisible, like `bset`; a one-bit read
    /// says that the firmware looks at that bit alone. A read fills in the whole word in any case.
    std::uint16_t mask = 0xFFFF;
    std::uint16_t value = 0;
    Cycle cycle = 0;
    Time time = 0;
    /// Set by a read whose value moves without an alarm: the first cycle at which reading again might give another
    /// value. A read with a side effect sets `cycle`. The CPU skips a polling loop no further than this.
    Cycle steady_until = kNever;
    Ramp ramp;
    bool is_debug = false;  ///< A tool is looking: the read changes and reports nothing.

    bool is_one_bit() const { return mask != 0 && (mask & (mask - 1)) == 0; }
};

}  // namespace boardless
