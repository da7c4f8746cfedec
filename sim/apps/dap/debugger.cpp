#include "sim/apps/dap/debugger.hpp"

#include <algorithm>
#include <climits>

#include "sim/support/signals.hpp"

namespace boardless::dap {

using Search = StopFinder::Search;

void Debugger::go(std::optional<StepRequest> step) {
    is_held_ = false;
    step_ = step;
    if (step && !program_.missing_symbols.empty()) {
        step_->by_instruction = true;
    }
    follow_breakpoints();
}

void Debugger::go_to_entry() {
    moment_ = {.depth = {0, INT_MAX}};
    seeks_entry_ = true;
    go(StepRequest{StepRequest::Kind::Into});
}

void Debugger::follow_breakpoints() {
    run_.ask(&RunStopper::begin, Search{.breakpoints = breakpoints_, .step = step_, .origin = moment_});
}

void Debugger::pause() {
    hold({Stop::Cause::Pause, run_.ask(&RunStopper::now)});
}

void Debugger::hold(const Stop& stop) {
    Stop told = stop;
    if (std::exchange(seeks_entry_, false) && stop.cause == Stop::Cause::Step) {
        told.cause = Stop::Cause::Entry;
    }
    is_held_ = true;
    earlier_cycle_ = std::exchange(moment_, stop.moment).cycle;
    step_.reset();
    stopped_(told);
}

void Debugger::examine() {
    if (const std::optional<Stop> stop = run_.ask(&RunStopper::take_stop)) {
        hold(*stop);
    }
}

void Debugger::go_back(std::optional<StepRequest> step) {
    go(step);
    RunProcess present = run_.go_back_before(moment_.cycle);
    if (const std::optional<Stop> stop = search_back()) {
        hold(*stop);
    } else {
        run_.return_to(std::move(present));
        is_held_ = true;
    }
}

/// False if Ctrl-C comes first.
bool Debugger::replay() {
    while (!stop_requested() && !run_.ask(&RunStopper::replay)) {
    }
    return !stop_requested();
}

// A step back is most often short, and looking at every line is slow. So the search begins with a short stretch.
std::optional<Stop> Debugger::search_back() {
    constexpr Cycle kFirstStretch = 200'000;
    constexpr Cycle kGrowth = 32;
    Moment end = moment_;
    for (Cycle length = step_ ? kFirstStretch : kNever;; length = std::min(length, kNever / kGrowth) * kGrowth) {
        const Moment start = run_.ask(&RunStopper::now);
        const Cycle from = std::max(start.cycle, end.cycle - std::min(end.cycle, length));
        run_.ask(&RunStopper::begin, Search{.breakpoints = step_ ? Breakpoints() : breakpoints_,
                                            .step = step_,
                                            .origin = moment_,
                                            .end = end,
                                            .steps_back_from = step_ ? std::optional(from) : std::nullopt});
        if (!replay()) {
            return std::nullopt;
        }
        if (const std::optional<Stop> found = run_.ask(&RunStopper::take_stop)) {
            return arrive_at(*found);
        }
        if (from <= run_.first_cycle()) {
            return arrive_at_entry();
        }
        const Time cycle_time = from == start.cycle ? 0 : (end.time - start.time) / (end.cycle - start.cycle);
        end = {.cycle = from, .time = start.time + cycle_time * (from - start.cycle)};
        run_.go_back_before(from);
    }
}

std::optional<Stop> Debugger::arrive_at(Stop stop) {
    stop.moment = stop.writer.value_or(stop.moment);
    run_.go_back_before(stop.moment.cycle);
    run_.ask(&RunStopper::begin, Search{.origin = stop.moment, .end = stop.moment});
    return replay() ? std::optional(stop) : std::nullopt;
}

std::optional<Stop> Debugger::arrive_at_entry() {
    const Moment came_from = moment_;
    run_.go_back_before(0);
    go_to_entry();
    moment_ = came_from;
    if (!replay()) {
        return std::nullopt;
    }
    return run_.ask(&RunStopper::take_stop).value_or(Stop{Stop::Cause::Entry, run_.ask(&RunStopper::now)});
}

}  // namespace boardless::dap
