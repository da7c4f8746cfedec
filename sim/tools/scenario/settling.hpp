#pragma once

#include <optional>

#include "peripherals/core/display.hpp"

namespace boardless {

/// Finds a moment at which a display is not in mid-redraw: its bus has been quiet for a while since `start`, or has
/// been busy for a long time without changing the picture.
class Settling {
public:
    static constexpr Time kUsualQuiet = 5 * kMillisecond;

    Settling(const Display& display, Time start, Time quiet = kUsualQuiet);

    /// The time at which to look again, or nothing if the display has settled. Call it at `start` first.
    std::optional<Time> look(Time now);

private:
    const Display& display_;
    Time start_;
    Time quiet_;
    Picture picture_;
    Time picture_since_ = 0;
};

}  // namespace boardless
