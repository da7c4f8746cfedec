#include "sim/tools/debug/run_stopper.hpp"

#include <algorithm>

#include "sim/support/diagnostic_text.hpp"

namespace boardless {

RunStopper::RunStopper(Run& run) : run_(run), finder_(run.board()) {}

void RunStopper::begin(const StopFinder::Search& search) {
    origin_ = search.origin;
    end_ = search.end;
    stop_.reset();
    has_jumped_ = false;
    finder_.begin(search);
}

void RunStopper::tick() {
    if (run_.is_replaying() && !is_own_replay_ && !has_jumped_) {
        begin({});
        has_jumped_ = true;
    }
    const std::optional<Stop> stop = finder_.take();
    if (end_) {
        keep_if_before_origin(stop);
    } else if (!stop_) {
        stop_ = stop;
    }
}

void RunStopper::keep_if_before_origin(const std::optional<Stop>& stop) {
    if (stop && stop->writer.value_or(stop->moment).cycle < origin_.cycle + (stop->moment.diagnostic < 0 ? 1 : 0)) {
        stop_ = stop;
    }
}

// A stretch that ends before the origin goes on to the next stop point, which sees what its last line has changed.
bool RunStopper::holds() const {
    return end_ ? finder_.has_reached_end() || run_.board().cpu().cycle() > origin_.cycle : stop_.has_value();
}

bool RunStopper::replay() {
    const Time before = run_.board().now();
    const Time end = end_ ? end_->time : kNever;
    is_own_replay_ = true;
    // A loop's passes are skipped only as far as the board is asked to run.
    run_.replay_to(before < end ? end : before + std::max(kMicrosecond, before - end));
    is_own_replay_ = false;
    if (!holds() && (run_.board().now() != before || !run_.has_ended())) {
        return false;
    }
    if (end_ && !finder_.has_reached_end()) {
        const std::optional<Stop> change = finder_.take_last_change();
        stop_ = change && change->writer && change->writer->cycle < origin_.cycle ? change : stop_;
    }
    if (finder_.step_back()) {
        stop_ = Stop{Stop::Cause::Step, *finder_.step_back()};
    }
    return true;
}

std::optional<Stop> RunStopper::take_stop() {
    if (std::exchange(has_jumped_, false)) {
        stop_ = {Stop::Cause::Jump, now()};
    } else if (const Diagnostic* error = run_.fault();
               error != nullptr && !stop_ && !end_ && origin_.cycle != now().cycle) {
        stop_ = {Stop::Cause::Diagnostic, now(), format_diagnostic(*error)};
    }
    origin_ = stop_ ? now() : origin_;
    return std::exchange(stop_, std::nullopt);
}

}  // namespace boardless
