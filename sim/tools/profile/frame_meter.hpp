#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sim/session/board/board.hpp"
#include "sim/tools/profile/call_meter.hpp"
#include "sim/tools/profile/display_wait.hpp"
#include "sim/tools/profile/timer_rhythm.hpp"

namespace boardless {

/// The cycles from one call of the frame function to the next.
struct Frame {
    std::uint64_t number = 0;  ///< From 1.
    Time start = 0;
    Time end = 0;
    Cycle computing = 0;         ///< Includes interrupts, and delays that are not for the display.
    Cycle display_wait = 0;      ///< See DisplayWait.
    Cycle idle = 0;              ///< Idle, and loops that only poll a timer flag or a variable.
    std::vector<Cycle> watched;  ///< CallMeter::busy_cycles() of each watched function: they can be stacked.

    Cycle cost() const { return computing + display_wait; }
};

/// Figures over the frames that have ended. All but `count` and `over_budget` are cycles.
struct FrameSummary {
    std::uint64_t count = 0;
    Cycle budget = 0;
    Cycle mean = 0;
    Cycle p99 = 0;
    Cycle max = 0;
    std::uint64_t over_budget = 0;
    // Totals.
    Cycle computing = 0;
    Cycle display_wait = 0;
    Cycle idle = 0;
    Cycle asleep = 0;  ///< Those that would have passed during Sleep.

    /// The length of all frames together.
    Cycle span() const { return computing + display_wait + idle + asleep; }
};

/// The project's `[profile]`, without the names of functions if the program has none.
ProfileSetup usable_profile_setup(const Board& board);

/// Cuts a run into frames and measures them. Needs Probes::Calls, and must not outlive the board.
///
/// With no frame function, every timer interrupt is a candidate, and the slowest periodic one so far is the source.
/// It can therefore change early in a run; the figures are always those of the present source, from its first call.
class FrameMeter final : private CpuObserver {
public:
    using FrameWatcher = std::function<void(const Frame&)>;
    /// `ended` is null at a candidate's first call, and at its first after a reset.
    using BoundaryWatcher = std::function<void(std::size_t candidate, Cycle cycle, const Frame* ended)>;

    /// Throws InputError for a name in `setup` that the firmware lacks.
    FrameMeter(Board& board, const ProfileSetup& setup);
    FrameMeter(const FrameMeter&) = delete;
    FrameMeter& operator=(const FrameMeter&) = delete;

    /// `watcher` gets each frame of the source as it ends. It may call Cpu::pause().
    void on_frame(FrameWatcher watcher) { frame_watchers_.push_back(std::move(watcher)); }
    /// For those who keep records that must be whole for whichever candidate is the source in the end.
    void on_boundary(BoundaryWatcher watcher) { boundary_watchers_.push_back(std::move(watcher)); }

    /// The candidate that makes the frames, if any.
    std::optional<std::size_t> source() const { return source_; }
    /// Its function or handler; empty if there is none.
    std::string source_name() const { return source_ ? candidates_[*source_].name : ""; }
    /// Whether the project names no frame function, so that a timer interrupt is taken.
    bool is_automatic() const { return is_automatic_; }

    std::uint64_t count() const { return costs().count(); }
    Cycle worst_cost() const { return costs().max(); }
    const Distribution& costs() const;
    /// Fcy / rate, or with no rate the median frame interval; 0 while that is unknown.
    Cycle budget() const;
    FrameSummary summary() const;
    /// What the frame that is under way has cost up to `now`.
    Cycle open_cost(Cycle now) const;

    /// Watches the functions of ProfileSetup::watch, in that order.
    const CallMeter& calls() const { return calls_; }

private:
    /// Running totals at the start of a frame.
    struct Mark {
        Cycle cycle = 0;
        Time time = 0;
        std::uint64_t clock_changes = 0;
        Time asleep = 0;
        Cycle idle = 0;
        Cycle display_wait = 0;
        std::vector<Cycle> watched;
    };
    struct Candidate {
        std::string name;
        int irq = 0;
        std::optional<TimerRhythm> rhythm;
        bool is_open = false;
        Mark start;
        Distribution costs;
        Distribution intervals;
        Cycle rate_budget = 0;  ///< At the clock of its last frame.
        std::uint64_t over_rate_budget = 0;
        Cycle display_wait = 0;
        Cycle idle = 0;
        Cycle asleep = 0;
    };

    void function_entered(FunctionId function, Cycle cycle) override;
    void interrupt_entered(int irq, Cycle cycle) override;
    void interrupt_left(int irq, Cycle cycle) override;
    void waited(WaitKind kind, Cycle cycles, Cycle end) override;
    void register_accessed(RegisterAccess& access) override;
    void restarted(Cycle cycle) override;

    void add_timers(const Device& device);
    void cross_boundary(std::size_t index, Cycle cycle);
    void measure(const Mark& start, const Mark& end);
    void count_frame(Candidate& candidate, const Mark& end);
    void choose_timer();
    Cycle rate_budget() const;
    Cycle cycles_in(Time time) const;

    Cpu& cpu_;
    const Clock& clock_;
    std::optional<double> rate_;
    bool is_automatic_;
    CallMeter calls_;
    DisplayWait display_wait_;
    std::vector<Candidate> candidates_;
    std::optional<std::size_t> source_;
    Cycle idle_ = 0;
    Mark now_;  // These two are members so that a frame allocates nothing.
    Frame frame_;
    std::vector<FrameWatcher> frame_watchers_;
    std::vector<BoundaryWatcher> boundary_watchers_;
    Subscriptions subscriptions_;
};

}  // namespace boardless
