#pragma once

#include <vector>

#include "sim/profile/call_tree.hpp"
#include "sim/profile/frame_log.hpp"
#include "sim/profile/profile.hpp"

namespace boardless {

/// Watches a whole run. Needs Probes::Lines and a board that has not run yet, which it must not outlive.
class Profiler {
public:
    /// Throws InputError for a name in the project's `[profile]` that the firmware lacks.
    explicit Profiler(Board& board);
    ~Profiler();
    Profiler(const Profiler&) = delete;
    Profiler& operator=(const Profiler&) = delete;

    FrameMeter& frames() { return frames_; }
    /// Once, after the run.
    Profile finish();

private:
    FrameProfile describe_frames(const Profile& profile, const std::vector<Row>& rows) const;

    Board& board_;
    FrameMeter frames_;
    CallTree tree_;
    std::vector<FrameLog> frame_logs_;  // One for each of the meter's candidates.
};

}  // namespace boardless
