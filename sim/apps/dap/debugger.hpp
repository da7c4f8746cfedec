#pragma once

#include <functional>
#include <optional>
#include "sim/apps/run/history.hpp"
#include "sim/tools/debug/stop_finder.hpp"

namespace boardless::dap {

/// Stops, steps and reverses a run. It knows nothing of the protocol.
class Debugger {
public:
    /// `breakpoints` is the caller's to carry back in time. `stopped` hears of each stop.
    Debugger(Run& run, History& history, const Breakpoints& breakpoints, std::function<void(const Stop&)> stopped);

    Session& session() { return run_.session(); }
    Debuggee& debuggee() { return run_.board().cpu().debuggee(); }
    bool holds() const { return state_.is_held; }
    const Moment& moment() const { return state_.moment; }
    /// Negative after going back.
    std::int64_t cycles_since_last_stop() const {
        return static_cast<std::int64_t>(state_.moment.cycle - state_.earlier_cycle);
    }

    /// With no step, it goes on to a breakpoint.
    void go(std::optional<StepRequest> step);
    void go_to_entry();
    void pause(Stop::Cause cause = Stop::Cause::Pause, const std::string& text = "");
    void follow_breakpoints();
    /// Call it whenever the board has run.
    void examine();

    /// Ends this process. A checkpoint goes on, with arrive(). With no step, it goes back to a breakpoint.
    void go_back(std::optional<StepRequest> step);
    /// False if the checkpoint has been woken for someone else.
    bool arrive();
    /// Stops at nothing from now on.
    void look_away() { finder_.begin({}); }

    /// What a woken checkpoint is to do.
    enum class Errand { None, Search, Return, Start };
    struct State {
        bool is_held = true;
        bool seeks_entry = false;
        Moment moment;
        Cycle earlier_cycle = 0;
        std::optional<StepRequest> step;
        Errand errand = Errand::None;
        Moment search_end;
        Cycle search_length = 0;
        Stop found;
    };

private:
    void hold(const Stop& stop);
    /// Gives the last stop on the way.
    std::optional<Stop> replay_to(const Moment& end);
    void search();
    void send_for(Errand errand, Cycle cycle);

    Run& run_;
    History& history_;
    const Breakpoints& breakpoints_;
    std::function<void(const Stop&)> stopped_;
    StopFinder finder_;
    State state_;
};

}  // namespace boardless::dap
