#include "sim/apps/window/play/future_view.hpp"

#include <algorithm>

namespace boardless::gui {

Time frame_before(const Scene& scene) {
    if (scene.costs && !scene.costs->bars.empty()) {
        // A step forward ends a few cycles after its frame.
        const auto is_over = [&](const FrameBar& bar) { return bar.end + 10 * kMicrosecond < scene.time; };
        const auto last = std::ranges::find_if(scene.costs->bars.rbegin(), scene.costs->bars.rend(), is_over);
        if (last != scene.costs->bars.rend()) {
            return last->end;
        }
    }
    return scene.time - std::min(scene.time, kSecond / 60);
}

void FutureView::add_to(Scene& scene, Time end) {
    if (scene.time == end) {
        bars_ = scene.costs ? scene.costs->bars : std::deque<FrameBar>();
        diagnostics_ = scene.timeline->diagnostics;
        return;
    }
    if (scene.costs && !bars_.empty() && scene.time >= bars_.front().end) {
        scene.costs->bars = bars_;
    }
    scene.timeline->end = end;
    std::ranges::copy_if(diagnostics_, std::back_inserter(scene.timeline->diagnostics),
                         [&](Time time) { return time > scene.time; });
}

}  // namespace boardless::gui
