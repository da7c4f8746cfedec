#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "peripherals/core/time.hpp"

namespace boardless {

/// What a watched function has cost over some time.
struct WatchedCost {
    std::uint64_t calls = 0;  ///< Those that began.
    Cycle cycles = 0;         ///< With its callees, less interrupts. Recursion is counted once.
    /// The busy cycles in which no other watched function ran inside it. These can be stacked.
    Cycle exclusive = 0;
};

/// The cycles from one call of the frame function to the next.
struct Frame {
    std::uint64_t number = 0;  ///< From 1.
    Time start = 0;
    Time end = 0;
    Cycle computing = 0;     ///< Includes interrupts, and delays that are not for the display.
    Cycle display_wait = 0;  ///< See DisplayWait.
    Cycle idle = 0;          ///< Idle, and loops that only poll a timer flag or a variable.
    Cycle asleep = 0;        ///< Those that would have passed during Sleep.
    Cycle interval = 0;      ///< Its whole length, whatever filled it.
    Cycle budget = 0;        ///< Fcy / rate at its end; 0 if the project gives no rate.
    /// Only a part was measured: a reset or the end of the run cut it short, or measuring began inside it.
    bool is_partial = false;
    std::vector<WatchedCost> watched;

    Cycle cost() const { return computing + display_wait; }
    bool is_late() const { return budget != 0 && interval > budget + budget / 10; }
    /// What frames are ranked by, and the height of their bars.
    Cycle load() const { return is_late() ? std::max(interval, cost()) : cost(); }
};

/// Figures over the frames that count: the whole ones, and the partial ones that are already over a rate's budget.
struct FrameSummary {
    std::uint64_t count = 0;
    std::uint64_t partial = 0;      ///< Part of `count`.
    std::uint64_t over_budget = 0;  ///< Includes the late ones.
    std::uint64_t late = 0;
    double rate = 0;  ///< The frames a second that were reached.
    // The rest are cycles.
    Cycle budget = 0;     ///< Fcy / rate, or with no rate the median interval; 0 while that is unknown.
    Cycle tolerance = 0;  ///< How far a cost may pass a median interval.
    Cycle mean = 0;
    Cycle p99 = 0;
    Cycle max = 0;
    // Totals.
    Cycle computing = 0;
    Cycle display_wait = 0;
    Cycle idle = 0;
    Cycle asleep = 0;

    /// The length of all frames together.
    Cycle span() const { return computing + display_wait + idle + asleep; }
    bool is_over_budget(const Frame& frame) const {
        return frame.load() > (frame.budget != 0 ? frame.budget : budget + tolerance);
    }
};

}  // namespace boardless
