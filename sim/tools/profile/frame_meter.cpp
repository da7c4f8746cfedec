#include "sim/tools/profile/frame_meter.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace boardless {

ProfileSetup usable_profile_setup(const Board& board) {
    const ProfileSetup& setup = board.project().profile;
    return board.engine().program().missing_symbols.empty() ? setup : ProfileSetup{.rate = setup.rate};
}

FrameMeter::FrameMeter(Board& board, const ProfileSetup& setup)
    : board_(board),
      cpu_(board.cpu()),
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

Cycle FrameMeter::rate_budget() const {
    constexpr double kLargest = 1e18;
    return rate_ ? static_cast<Cycle>(std::clamp(clock_.frequency().hertz() / *rate_, 1.0, kLargest)) : 0;
}

Cycle FrameMeter::cycles_in(Time time) const {
    return std::llround(to_seconds(time) * clock_.frequency().hertz());
}

FrameTally FrameMeter::tally() const {
    FrameTally tally = source_ ? candidates_[*source_].tally : FrameTally();
    if (std::optional<Frame> frame = frame_under_way()) {
        tally.add(*frame);
    }
    return tally;
}

FrameSummary FrameMeter::summary() const {
    FrameSummary summary = tally().summary(is_automatic_);
    summary.budget = summary.count > 0 ? summary.budget : rate_budget();
    return summary;
}

std::optional<Frame> FrameMeter::frame_under_way() const {
    if (!source_ || !candidates_[*source_].is_open) {
        return std::nullopt;
    }
    Mark now;
    set_mark(now, cpu_.cycle(), board_.now());
    Frame frame{.is_partial = true};
    measure(candidates_[*source_].start, now, frame);
    return frame;
}

void FrameMeter::start_over() {
    for (Candidate& candidate : candidates_) {
        candidate.tally = {};
        if (candidate.start.time < board_.now()) {
            set_mark(candidate.start, cpu_.cycle(), board_.now());
            candidate.starts_at_boundary = false;
        }
    }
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

void FrameMeter::restarted(Cycle cycle) {
    display_wait_.restarted();
    cut_short(cycle, clock_.time_of(cycle));
}

void FrameMeter::cross_boundary(std::size_t index, Cycle cycle) {
    set_mark(now_, cycle, clock_.time_of(cycle));
    Candidate& candidate = candidates_[index];
    bool counts = false;
    if (candidate.is_open) {
        measure(candidate.start, now_, frame_);
        frame_.is_partial = !candidate.starts_at_boundary;
        counts = candidate.tally.add(frame_);
        if (candidate.rhythm && !frame_.is_partial) {
            candidate.rhythm->interval_ended(frame_.end - frame_.start);
        }
    }
    candidate.is_open = true;
    candidate.starts_at_boundary = true;
    std::swap(candidate.start, now_);
    if (candidate.rhythm) {
        candidate.rhythm->interval_started();
        choose_timer();
    }
    tell_watchers(index, cycle, counts ? &frame_ : nullptr);
}

void FrameMeter::cut_short(Cycle cycle, Time time) {
    set_mark(now_, cycle, time);
    for (std::size_t index = 0; index < candidates_.size(); ++index) {
        if (Candidate& candidate = candidates_[index]; std::exchange(candidate.is_open, false)) {
            measure(candidate.start, now_, frame_);
            frame_.is_partial = true;
            tell_watchers(index, cycle, candidate.tally.add(frame_) ? &frame_ : nullptr);
        }
    }
}

void FrameMeter::tell_watchers(std::size_t index, Cycle cycle, const Frame* ended) const {
    boundary_watchers_.notify(index, cycle, ended);
    if (ended != nullptr && source_ == index) {
        frame_watchers_.notify(*ended);
    }
}

void FrameMeter::set_mark(Mark& mark, Cycle cycle, Time time) const {
    mark.cycle = cycle;
    mark.time = time;
    mark.clock_changes = clock_.changes();
    mark.asleep = clock_.time_stopped(time);
    mark.idle = idle_;
    mark.display_wait = display_wait_.total();
    calls_.read_totals(cycle, mark.watched);
}

void FrameMeter::measure(const Mark& start, const Mark& end, Frame& frame) const {
    const Cycle span = end.cycle - start.cycle;
    frame.start = start.time;
    frame.end = std::max(start.time, end.time);  // The CPU may have begun the frame ahead of the board's time.
    frame.idle = std::min(span, end.idle - start.idle);
    // A wait is known only at the transfer that ends it, which may lie just past a boundary.
    frame.display_wait = std::min(span - frame.idle, end.display_wait - start.display_wait);
    frame.computing = span - frame.idle - frame.display_wait;
    // No cycles pass in Sleep, and a slow clock gives few, but the frame has taken that time.
    const bool has_one_clock = end.clock_changes == start.clock_changes;
    frame.asleep = has_one_clock ? 0 : cycles_in(end.asleep - std::min(end.asleep, start.asleep));
    frame.interval = has_one_clock ? span : cycles_in(frame.end - frame.start);
    frame.budget = rate_budget();
    frame.watched = end.watched;
    for (std::size_t index = 0; index < start.watched.size(); ++index) {
        WatchedCost& cost = frame.watched[index];
        cost.calls -= std::min(cost.calls, start.watched[index].calls);
        cost.cycles -= start.watched[index].cycles;
        cost.exclusive -= std::min(cost.exclusive, start.watched[index].exclusive);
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
