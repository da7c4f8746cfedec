#include "sim/tools/profile/frame_tally.hpp"

namespace boardless {

bool FrameTally::add(Frame& frame) {
    highest_cost_ = std::max(highest_cost_, frame.cost());
    highest_cycles_.resize(frame.watched.size());
    for (std::size_t index = 0; index < frame.watched.size(); ++index) {
        highest_cycles_[index] = std::max(highest_cycles_[index], frame.watched[index].cycles);
    }
    const Time length = frame.end - frame.start;
    const bool is_over_budget = frame.budget != 0 && frame.load() > frame.budget;
    if (frame.is_partial && !is_over_budget) {
        // With no rate a hang is not late, but it still lowers the rate that was reached.
        if (frame.budget == 0 && totals_.count > 0) {
            duration_ += length - std::min(length, duration_ / totals_.count);
        }
        return false;
    }
    frame.number = ++totals_.count;
    totals_.partial += frame.is_partial ? 1 : 0;
    totals_.over_budget += is_over_budget ? 1 : 0;
    totals_.late += frame.is_late() ? 1 : 0;
    totals_.budget = frame.budget;
    totals_.computing += frame.computing;
    totals_.display_wait += frame.display_wait;
    totals_.idle += frame.idle;
    totals_.asleep += frame.asleep;
    duration_ += length;
    costs_.add(frame.cost());
    if (frame.budget == 0) {
        intervals_.add(frame.interval);
    }
    if (frame.number == 1 || frame.load() > worst_.load()) {
        worst_ = frame;
    }
    return true;
}

FrameSummary FrameTally::summary(bool has_jitter) const {
    FrameSummary summary = totals_;
    summary.rate = duration_ == 0 ? 0 : static_cast<double>(summary.count) / to_seconds(duration_);
    summary.mean = costs_.mean();
    summary.p99 = costs_.percentile(99);
    summary.max = costs_.max();
    if (intervals_.count() > 0) {
        summary.budget = intervals_.percentile(50);
        summary.tolerance = has_jitter ? summary.budget / 10 : 0;
        summary.over_budget = costs_.count_above(summary.budget + summary.tolerance);
    }
    return summary;
}

}  // namespace boardless
