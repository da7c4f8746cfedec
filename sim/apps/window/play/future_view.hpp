#pragma once

#include <optional>

#include "sim/apps/window/scene.hpp"

namespace boardless::gui {

/// The end of the frame before the one that is shown.
Time frame_before(const Scene& scene);

/// What the window shows of a run's future, while the run has gone back in time.
class FutureView {
public:
    /// Adds it to the scene of a run that has been as far as `end`. A scene at `end` is the one that it remembers.
    void add_to(Scene& scene, Time end);

private:
    std::deque<FrameBar> bars_;
    std::vector<Time> diagnostics_;
};

}  // namespace boardless::gui
