#include "sim/apps/dap/debugger.hpp"

#include <algorithm>
#include <climits>

#include "sim/support/diagnostic_text.hpp"

namespace boardless {

BOARDLESS_MEMBERS(Depth, interrupts, frame, inlined)
BOARDLESS_MEMBERS(Moment, cycle, time, point, depth, diagnostic)
BOARDLESS_MEMBERS(Stop, cause, moment, text, breakpoints, writer)
BOARDLESS_MEMBERS(StepRequest, kind, by_instruction)

}  // namespace boardless

namespace boardless::dap {

BOARDLESS_MEMBERS(Debugger::State, is_held, seeks_entry, moment, earlier_cycle, step, errand, search_end, search_length,
                  found)

Debugger::Debugger(Run& run, History& history, const Breakpoints& breakpoints, std::function<void(const Stop&)> stopped)
    : run_(run),
      history_(history),
      breakpoints_(breakpoints),
      stopped_(std::move(stopped)),
      finder_(run.board(), [&run] { run.interrupt(); }) {
    history.carry(state_);
}

void Debugger::go(std::optional<StepRequest> step) {
    state_.is_held = false;
    state_.step = step;
    if (step && !session().program().missing_symbols.empty()) {
        state_.step->by_instruction = true;
    }
    follow_breakpoints();
}

void Debugger::go_to_entry() {
    state_.moment = {.depth = {0, INT_MAX}};
    state_.seeks_entry = true;
    go(StepRequest{StepRequest::Kind::Into});
}

void Debugger::follow_breakpoints() {
    finder_.begin({.breakpoints = breakpoints_, .step = state_.step, .origin = state_.moment});
}

void Debugger::pause(Stop::Cause cause, const std::string& text) {
    hold({cause, finder_.now(), text});
}

void Debugger::hold(const Stop& stop) {
    state_.is_held = true;
    state_.earlier_cycle = std::exchange(state_.moment, stop.moment).cycle;
    state_.step.reset();
    state_.errand = Errand::None;
    state_.seeks_entry = false;
    stopped_(stop);
}

void Debugger::examine() {
    if (state_.is_held) {
        return;
    }
    if (std::optional<Stop> stop = finder_.take()) {
        stop->cause = state_.seeks_entry && stop->cause == Stop::Cause::Step ? Stop::Cause::Entry : stop->cause;
        hold(*stop);
    } else if (run_.stop_reason() == StopReason::Fault && state_.moment.cycle != run_.board().cpu().cycle()) {
        const std::vector<Diagnostic>& all = run_.board().log().diagnostics();
        pause(Stop::Cause::Diagnostic,
              format_diagnostic(*std::ranges::find(all.rbegin(), all.rend(), Severity::Error, &Diagnostic::severity)));
    }
}

// A step back is most often short, and looking at every line is slow. So the search begins with a short stretch.
void Debugger::go_back(std::optional<StepRequest> step) {
    constexpr Cycle kFirstStretch = 200'000;
    go(step);
    state_.search_end = state_.moment;
    state_.search_length = step ? kFirstStretch : kNever;
    send_for(Errand::Search, state_.moment.cycle);
}

void Debugger::send_for(Errand errand, Cycle cycle) {
    state_.errand = errand;
    history_.go_back_before(cycle);
    pause(Stop::Cause::Pause, "the copy of the run that was kept for going back has gone");
}

bool Debugger::arrive() {
    if (state_.errand == Errand::Search) {
        search();
    } else if (state_.errand == Errand::Return) {
        finder_.begin({.end = state_.found.moment});
        replay_to(state_.found.moment);
        hold(state_.found);
    } else if (state_.errand == Errand::Start) {
        const Cycle came_from = state_.moment.cycle;
        for (go_to_entry(); !state_.is_held && !run_.ended(); examine()) {
            history_.replay_to(kNever);
        }
        state_.earlier_cycle = came_from;
    } else {
        look_away();
        return false;
    }
    return true;
}

std::optional<Stop> Debugger::replay_to(const Moment& end) {
    Board& board = run_.board();
    std::optional<Stop> last;
    // A stretch that ends before the stop goes on to the next stop point, which sees what its last line has changed.
    const Cycle last_cycle = state_.errand == Errand::Search ? state_.moment.cycle : end.cycle;
    for (Time before = kNever;
         !finder_.has_reached_end() && board.cpu().cycle() <= last_cycle && (board.now() != before || !run_.ended());) {
        before = board.now();
        // A loop's passes are skipped only as far as the board is asked to run.
        history_.replay_to(before < end.time ? end.time : before + std::max(kMicrosecond, before - end.time));
        if (const std::optional<Stop> stop = finder_.take();
            stop &&
            stop->writer.value_or(stop->moment).cycle < state_.moment.cycle + (stop->moment.diagnostic < 0 ? 1 : 0)) {
            last = stop;
        }
    }
    const std::optional<Stop> change = finder_.has_reached_end() ? std::nullopt : finder_.take_last_change();
    return change && change->writer && change->writer->cycle < state_.moment.cycle ? change : last;
}

void Debugger::search() {
    constexpr Cycle kGrowth = 32;
    const Moment end = state_.search_end;
    const Cycle from = std::max(run_.board().cpu().cycle(), end.cycle - std::min(end.cycle, state_.search_length));
    finder_.begin({.breakpoints = state_.step ? Breakpoints() : breakpoints_,
                   .step = state_.step,
                   .origin = state_.moment,
                   .end = end,
                   .steps_back_from = state_.step ? std::optional(from) : std::nullopt});
    const Moment start = finder_.now();
    std::optional<Stop> found = replay_to(end);
    if (finder_.step_back()) {
        found = Stop{Stop::Cause::Step, *finder_.step_back()};
    }
    if (found) {
        state_.found = *found;
        state_.found.moment = found->writer.value_or(found->moment);
        send_for(Errand::Return, state_.found.moment.cycle);
    } else if (from <= history_.first_cycle()) {
        send_for(Errand::Start, 0);
    } else {
        state_.search_end = {
            .cycle = from,
            .time = from == start.cycle
                        ? start.time
                        : start.time + (end.time - start.time) / (end.cycle - start.cycle) * (from - start.cycle)};
        state_.search_length = std::min(state_.search_length, kNever / kGrowth) * kGrowth;
        send_for(Errand::Search, from);
    }
}

}  // namespace boardless::dap
