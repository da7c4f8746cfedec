#include "sim/tools/profile/frame_meter.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace boardless {

ProfileSetup usable_profile_setup(const Board& board) {
    const ProfileSetup& setup = board.project().profile;
    return board.engine().program().missing_symbols.empty() ? setup : ProfileSetup{.rate = setup.rate};
}

FrameMeter::FrameMeter(Board& board, const ProfileSetup& setup)
    : cpu_(board.cpu()),
      clock_(board.clock()),
      rate_(setup.rate),
      is_automatic_(!setup.frame),
      calls_(cpu_),
      display_wait_(clock_) {
    const auto functions = setup.frame ? functions_named(cpu_.program(), *setup.frame) : std::vector<FunctionId>{};
    for (const PlacedName& name : setup.watch) {
        calls_.watch(name);
    }
    subscriptions_.push_back(cpu_.add_observer(*this));
    for (const FunctionId function : functions) {
        subscriptions_.push_back(cpu_.watch_function(*this, function));
    }
    if (setup.frame) {
        candidates_.push_back({.name = setup.frame->name});
        source_ = 0;
    } else {
        add_timers(board.device());
    }
    for (const auto& part : board.parts()) {
        if (Display* display = part->display()) {
            subscriptions_.push_back(
                display->watch_bus([this](const BusTransfer& transfer) { display_wait_.transferred(transfer); }));
        }
    }
}

void FrameMeter::add_timers(const Device& device) {
    std::set<std::uint16_t> registers;
    for (const VectorInfo& vector : device.vectors) {
        const auto rhythm = TimerRhythm::of(device, vector);
        if (!rhythm) {
            continue;
        }
        for (const std::string& handler : {vector.handler, vector.alternate_handler(), std::string(kDefaultHandler)}) {
            if (!cpu_.program().find_functions(handler).empty()) {
                candidates_.push_back({.name = handler, .irq = vector.irq, .rhythm = rhythm});
                const auto addresses = rhythm->registers();
                registers.insert(addresses.begin(), addresses.end());
                break;
            }
        }
    }
    for (const std::uint16_t address : registers) {
        subscriptions_.push_back(cpu_.watch_register(*this, address));
    }
}

const Distribution& FrameMeter::costs() const {
    static const Distribution kNone;
    return source_ ? candidates_[*source_].costs : kNone;
}

Cycle FrameMeter::rate_budget() const {
    constexpr double kLargest = 1e18;
    return static_cast<Cycle>(std::min(clock_.frequency().hertz() / *rate_, kLargest));
}

Cycle FrameMeter::cycles_in(Time time) const {
    return std::llround(to_seconds(time) * clock_.frequency().hertz());
}

Cycle FrameMeter::budget() const {
    if (count() == 0) {
        return rate_ ? rate_budget() : 0;
    }
    const Candidate& candidate = candidates_[*source_];
    return rate_ ? candidate.rate_budget : candidate.intervals.percentile(50);
}

FrameSummary FrameMeter::summary() const {
    FrameSummary summary{.count = count(), .budget = budget()};
    if (summary.count > 0) {
        const Candidate& candidate = candidates_[*source_];
        summary.mean = candidate.costs.mean();
        summary.p99 = candidate.costs.percentile(99);
        summary.max = candidate.costs.max();
        summary.over_budget = rate_ ? candidate.over_rate_budget : candidate.costs.count_above(summary.budget);
        summary.computing = candidate.costs.total() - candidate.display_wait;
        summary.display_wait = candidate.display_wait;
        summary.idle = candidate.idle;
        summary.asleep = candidate.asleep;
    }
    return summary;
}

Cycle FrameMeter::open_cost(Cycle now) const {
    if (!source_ || !candidates_[*source_].is_open) {
        return 0;
    }
    const Mark& start = candidates_[*source_].start;
    return now - std::min(now, start.cycle + idle_ - start.idle);
}

void FrameMeter::function_entered(FunctionId /*function*/, Cycle cycle) {
    cross_boundary(0, cycle);
}

void FrameMeter::interrupt_entered(int irq, Cycle cycle) {
    display_wait_.interrupt_entered(cycle);
    for (std::size_t index = 0; is_automatic_ && index < candidates_.size(); ++index) {
        if (candidates_[index].irq == irq) {
            cross_boundary(index, cycle);
        }
    }
}

void FrameMeter::interrupt_left(int /*irq*/, Cycle cycle) {
    display_wait_.interrupt_left(cycle);
}

void FrameMeter::waited(WaitKind kind, Cycle cycles, Cycle end) {
    if (kind == WaitKind::Halted || kind == WaitKind::Event) {
        idle_ += cycles;
        display_wait_.idled(cycles);
    } else if (kind == WaitKind::Delay) {
        display_wait_.delayed(cycles);
    } else {
        display_wait_.polled(cycles, end);
    }
}

void FrameMeter::register_accessed(RegisterAccess& access) {
    if (access.is_write) {
        for (Candidate& candidate : candidates_) {
            candidate.rhythm->register_written(access);
        }
    }
}

void FrameMeter::restarted(Cycle /*cycle*/) {
    display_wait_.restarted();
    for (Candidate& candidate : candidates_) {
        candidate.is_open = false;
    }
}

void FrameMeter::cross_boundary(std::size_t index, Cycle cycle) {
    now_.cycle = cycle;
    now_.time = clock_.time_of(cycle);
    now_.clock_changes = clock_.changes();
    now_.asleep = clock_.time_stopped(now_.time);
    now_.idle = idle_;
    now_.display_wait = display_wait_.total();
    now_.watched.resize(calls_.stats().size());
    for (std::size_t function = 0; function < now_.watched.size(); ++function) {
        now_.watched[function] = calls_.busy_cycles(function, cycle);
    }

    Candidate& candidate = candidates_[index];
    const bool has_ended = candidate.is_open;
    if (has_ended) {
        measure(candidate.start, now_);
        count_frame(candidate, now_);
    }
    candidate.is_open = true;
    std::swap(candidate.start, now_);
    if (candidate.rhythm) {
        candidate.rhythm->interval_started();
        choose_timer();
    }

    for (const BoundaryWatcher& watcher : boundary_watchers_) {
        watcher(index, cycle, has_ended ? &frame_ : nullptr);
    }
    if (has_ended && source_ == index) {
        for (const FrameWatcher& watcher : frame_watchers_) {
            watcher(frame_);
        }
    }
}

void FrameMeter::measure(const Mark& start, const Mark& end) {
    const Cycle span = end.cycle - start.cycle;
    frame_.start = start.time;
    frame_.end = end.time;
    frame_.idle = std::min(span, end.idle - start.idle);
    // A wait is known only at the transfer that ends it, which may lie just past a boundary.
    frame_.display_wait = std::min(span - frame_.idle, end.display_wait - start.display_wait);
    frame_.computing = span - frame_.idle - frame_.display_wait;
    frame_.watched = end.watched;
    for (std::size_t function = 0; function < start.watched.size(); ++function) {
        frame_.watched[function] -= std::min(frame_.watched[function], start.watched[function]);
    }
}

void FrameMeter::count_frame(Candidate& candidate, const Mark& end) {
    candidate.costs.add(frame_.cost());
    candidate.display_wait += frame_.display_wait;
    candidate.idle += frame_.idle;
    candidate.asleep += cycles_in(end.asleep - candidate.start.asleep);
    frame_.number = candidate.costs.count();
    if (rate_) {
        candidate.rate_budget = rate_budget();
        candidate.over_rate_budget += frame_.cost() > candidate.rate_budget ? 1 : 0;
    } else if (end.clock_changes == candidate.start.clock_changes) {
        candidate.intervals.add(end.cycle - candidate.start.cycle);
    } else {
        // No cycles pass in Sleep, but the frame could have used that time.
        candidate.intervals.add(cycles_in(frame_.end - frame_.start));
    }
    if (candidate.rhythm) {
        candidate.rhythm->interval_ended(frame_.end - frame_.start);
    }
}

void FrameMeter::choose_timer() {
    // Jitter must not swap two timers of one period back and forth.
    constexpr Time kLeadDivisor = 100;
    Time to_beat = source_ ? candidates_[*source_].rhythm->period() : 0;
    if (to_beat == 0) {
        source_.reset();
    }
    for (std::size_t index = 0; index < candidates_.size(); ++index) {
        if (const Time period = candidates_[index].rhythm->period(); period > to_beat + to_beat / kLeadDivisor) {
            source_ = index;
            to_beat = period;
        }
    }
}

}  // namespace boardless
