#pragma once

#include <vector>

#include "sim/tools/profile/call_tree.hpp"
#include "sim/tools/profile/frame_log.hpp"
#include "sim/tools/profile/profile.hpp"

namespace boardless {

/// Watches a whole run. Needs Probes::Lines and a board that has not run yet, which it must not outlive.
class Profiler {
public:
    /// Throws InputError for a name in the project's `[profile]` that the firmware lacks.
    /// With `details_frames`, it also keeps a timeline, with the picture and the lines of each frame.
    explicit Profiler(Board& board, bool details_frames = false);
    Profiler(const Profiler&) = delete;
    Profiler& operator=(const Profiler&) = delete;

    FrameMeter& frames() { return frames_; }
    const LibraryFolding& folding() const { return folding_; }
    /// Once, after the run.
    Profile finish();

private:
    void describe_frames(const std::vector<Row>& rows, FrameProfile& frames) const;

    Board& board_;
    FrameMeter frames_;
    LibraryFolding folding_;
    CallTree tree_;
    std::vector<FrameLog> frame_logs_;  // One for each of the meter's candidates.
    Subscriptions subscriptions_;
};

}  // namespace boardless
