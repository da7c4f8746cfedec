#pragma once

#include "peripherals/core/time.hpp"

namespace boardless {

/// A PinListener that also derives from this, both publicly, hears of each reset of the MCU before its pins are let go.
/// The edges that follow act as they do on the board, but are no mistake of the firmware's.
class ResetListener {
public:
    virtual ~ResetListener() = default;
    /// May be called more than once for one reset.
    virtual void mcu_resets(Time time) = 0;
};

}  // namespace boardless
