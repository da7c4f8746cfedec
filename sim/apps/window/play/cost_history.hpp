#pragma once

#include <functional>

#include "sim/apps/window/scene.hpp"
#include "sim/tools/profile/frame_meter.hpp"

namespace boardless::gui {

/// Keeps the costs of a board's latest frames. It must not outlive the board.
class CostHistory {
public:
    /// Calls `frame_ended` after each frame.
    CostHistory(Board& board, const std::function<void()>& frame_ended);

    bool has_frames() const { return meter_.source().has_value(); }
    /// Nothing if there are neither frames nor watched functions.
    std::optional<CostView> view() const;

private:
    FrameMeter meter_;
    std::optional<std::size_t> source_;
    std::deque<Frame> frames_;
    Subscription subscription_;
};

}  // namespace boardless::gui
