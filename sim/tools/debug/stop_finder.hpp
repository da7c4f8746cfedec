#pragma once

#include <compare>
#include <optional>
#include "sim/engine/parked_tasks.hpp"
#include "sim/program/expression/expression.hpp"
#include "sim/session/board/board.hpp"
#include "sim/tools/debug/breakpoints.hpp"
#include "sim/tools/debug/quick_conditions.hpp"

namespace boardless {

/// How deep in calls the firmware is.
struct Depth {
    int interrupts = 0;
    int frame = 0;
    int inlined = 0;

    auto operator<=>(const Depth&) const = default;
};

/// A point in a run that a replay of the run reaches again.
struct Moment {
    static constexpr StopPointId kBetweenStopPoints = UINT32_MAX;

    Cycle cycle = 0;
    Time time = 0;
    StopPointId point = kBetweenStopPoints;
    Depth depth;
    int diagnostic = -1;  ///< The index of the diagnostic that is raised there, if any.
    TaskId task = 0;
};

struct Stop {
    enum class Cause { Entry, Step, Pause, Jump, Breakpoint, FunctionBreakpoint, DataBreakpoint, Diagnostic };

    Cause cause = Cause::Step;
    Moment moment;
    std::string text;
    std::vector<int> breakpoints;
    std::optional<Moment> writer;  ///< For a data breakpoint: before the code that made the change.
};

struct StepRequest {
    enum class Kind { Over, Into, Out };
    Kind kind = Kind::Over;
    bool by_instruction = false;
};

/// Watches a running CPU for what a debugger wants to stop at. It pauses the CPU there, and its owner calls take()
/// whenever that has stopped. Needs Probes::Steps, and must not outlive the board.
class StopFinder final : private StopPointListener, private CpuObserver {
public:
    explicit StopFinder(Board& board);
    ~StopFinder() override;

    /// What to look for from here on. All of it may be left out.
    struct Search {
        Breakpoints breakpoints;
        std::optional<StepRequest> step;  ///< From `origin`.
        Moment origin;
        std::optional<Moment> end;
        /// From that cycle on, remember the last place to which a step back from `origin` would lead.
        std::optional<Cycle> steps_back_from;
    };
    void begin(Search search);

    /// Nothing if the board has stopped for another reason, or if a condition does not hold.
    std::optional<Stop> take();
    /// The same for a change of data that no stop point has followed yet.
    std::optional<Stop> take_last_change();
    bool has_reached_end() const { return has_reached_end_; }
    const std::optional<Moment>& step_back() const { return step_back_; }
    /// The present moment, where the CPU is not at a stop point.
    Moment now() const;

private:
    struct Watched {
        Watchpoint watchpoint;
        std::optional<Expression> expression;      ///< Only where the watched object can move.
        std::optional<std::uint32_t> bit_address;  ///< Nothing while a pointer or an index leads nowhere.
        std::span<const std::uint8_t> bytes;
        std::vector<std::uint8_t> before;  ///< Empty until it has been read.
    };

    void reached(StopPointId point, Cycle cycle) override;
    void interrupt_entered(int irq, Cycle cycle) override;
    void interrupt_left(int irq, Cycle cycle) override;
    void task_switched(TaskId task, bool is_fresh, Cycle cycle) override;
    void restarted(Cycle cycle) override;
    void register_accessed(RegisterAccess& access) override;
    void note_diagnostic(const Diagnostic& diagnostic);

    void list_steady_words();
    /// Brings `previous_` up to the last stop point that the CPU has passed in silence.
    void note_passed();
    void locate(Watched& watched);
    bool may_have_changed() const;
    void look_for_changes(bool rereads_registers);
    bool counts_as_line(const StopPoint& point) const;
    bool is_origins_line(const Moment& moment) const;
    bool ends_step(const Moment& here);
    bool holds(const std::string& condition, Stop& stop);

    Board& board_;
    Cpu& cpu_;
    Debuggee& debuggee_;

    const std::vector<StopPoint>& stop_points_ = debuggee_.stop_points();
    const Clock& clock_ = board_.clock();
    QuickConditions conditions_{board_};

    Search search_;
    std::vector<bool> is_armed_;
    std::vector<Watched> watched_;
    std::vector<std::uint16_t> steady_words_;  ///< All of `watched_`, if the CPU can look at them by itself.
    std::vector<std::pair<Stop, std::string>> candidates_;  ///< Each with its condition.
    std::optional<Moment> previous_;
    std::vector<std::optional<Moment>> interrupted_;
    ParkedTasks<std::vector<std::optional<Moment>>> parked_;  ///< The `interrupted_` of other tasks.
    std::optional<Moment> step_back_;
    bool has_reached_end_ = false;
    Subscriptions subscriptions_;
    Subscriptions register_watches_;  ///< Of the present search.
};

}  // namespace boardless
