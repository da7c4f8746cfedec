#include "peripherals/mcu/timers/counter.hpp"

#include <utility>

namespace boardless {

void Counter::advance(Cycle cycle) {
    if (cycle <= at_) {
        return;
    }
    const Cycle elapsed = cycle - std::exchange(at_, cycle);
    flag_ |= std::exchange(flag_next_cycle_, false);
    if (counts_cycles()) {
        flag_ |= pulses_to_match() < elapsed;
        prescale(elapsed);
        flag_next_cycle_ = phase_ == 0 && is_matched();
    }
}

void Counter::prescale(std::uint64_t pulses) {
    const std::uint64_t total = phase_ + pulses;
    phase_ = total & (ratio() - 1);
    sequence_.step(total >> shift_);
}

std::uint64_t Counter::pulses_to_match() const {
    return flags_matches() ? (sequence_.steps_to(sequence_.period) << shift_) - phase_ : kNever;
}

void Counter::configure(Source source, unsigned ratio_shift, bool loses_first_edge) {
    const bool was_matched = is_matched();
    if (source != source_) {
        skips_edge_ = loses_first_edge;
    }
    source_ = source;
    shift_ = ratio_shift;
    phase_ = 0;
    flag_next_cycle_ |= is_matched() && !was_matched;
}

void Counter::load(const CountSequence& sequence) {
    const bool was_matched = is_matched();
    sequence_ = sequence;
    flag_next_cycle_ |= is_matched() && !was_matched;
}

void Counter::set_pin(bool level) {
    if (std::exchange(pin_, level) == level) {
        return;
    }
    if (level) {
        count_edges(1);
    } else if (source_ == Source::GatedFcy && !halted_) {
        flag_next_cycle_ = true;
    }
}

void Counter::count_edges(std::uint64_t edges) {
    if (source_ != Source::Pin || halted_ || edges == 0) {
        return;
    }
    edges -= std::exchange(skips_edge_, false) ? 1 : 0;
    flag_next_cycle_ |= pulses_to_match() <= edges;
    prescale(edges);
}

std::uint64_t Counter::edges_to_match() const {
    return source_ != Source::Pin || halted_ || !flags_matches() ? kNever : pulses_to_match() + (skips_edge_ ? 1 : 0);
}

bool Counter::take_flag() {
    return std::exchange(flag_, false);
}

void Counter::drop_flags() {
    flag_ = flag_next_cycle_ = false;
}

Cycle Counter::next_flag() const {
    if (flag_next_cycle_) {
        return at_ + 1;
    }
    return counts_cycles() && flags_matches() ? at_ + pulses_to_match() + 1 : kNever;
}

}  // namespace boardless
