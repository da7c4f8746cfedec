#pragma once

#include <vector>

#include "sim/tools/profile/distribution.hpp"
#include "sim/tools/profile/frame.hpp"

namespace boardless {

/// Adds up the frames of one source, in bounded memory.
class FrameTally {
public:
    /// Numbers the frame if it counts, and says whether it does.
    bool add(Frame& frame);

    /// A timer's interrupts are late by a few cycles now and then, so with `has_jitter` a median interval is no
    /// strict limit.
    FrameSummary summary(bool has_jitter) const;
    const Distribution& costs() const { return costs_; }
    /// The frame with the highest load among those that count.
    const Frame& worst() const { return worst_; }
    // These two also cover the partial frames that do not count.
    Cycle highest_cost() const { return highest_cost_; }
    /// The most cycles that a watched function took within one frame.
    Cycle highest_cycles(std::size_t watched) const {
        return watched < highest_cycles_.size() ? highest_cycles_[watched] : 0;
    }

private:
    FrameSummary totals_;  // Without the figures that summary() works out.
    Distribution costs_;
    Distribution intervals_;  // Only with no rate.
    Time duration_ = 0;
    Frame worst_;
    Cycle highest_cost_ = 0;
    std::vector<Cycle> highest_cycles_;
};

}  // namespace boardless
