#pragma once

#include "sim/tools/debug/stop_finder.hpp"
#include "sim/tools/run/run.hpp"

namespace boardless {

/// The debugger's tool on a run: it holds the run where a search says. Needs Probes::Steps.
class RunStopper final : public RunTool {
public:
    explicit RunStopper(Run& run);

    const std::vector<StopPoint>& stop_points() const { return run_.board().cpu().debuggee().stop_points(); }
    Moment now() const { return finder_.now(); }

    /// A search with no end holds the run at its first stop. One with an end goes on to there, and keeps the last stop
    /// before its origin.
    void begin(const StopFinder::Search& search);
    /// Replays a piece of the run for the search. Returns true once the search is over.
    bool replay();
    /// What the search has found, once. A fault is a stop too, and so is a jump in time that someone else has made.
    std::optional<Stop> take_stop();

private:
    void tick() override;
    bool holds() const override;
    void keep_if_before_origin(const std::optional<Stop>& stop);

    Run& run_;
    StopFinder finder_;
    Moment origin_;
    std::optional<Moment> end_;
    std::optional<Stop> stop_;
    bool is_own_replay_ = false;
    bool has_jumped_ = false;
};

}  // namespace boardless
