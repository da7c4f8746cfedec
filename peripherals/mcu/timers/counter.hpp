#pragma once

#include <cstdint>
#include <utility>

#include "peripherals/core/time.hpp"

namespace boardless {

/// A counter that runs 0, 1, ... `period`, 0. From above the period it runs on to `top` and wraps there.
struct CountSequence {
    std::uint64_t count = 0;
    std::uint64_t period = 0xFFFF;
    std::uint64_t top = 0xFFFF;

    /// The number of steps, at least 1, after which the count is next `value`; kNever if it never will be.
    std::uint64_t steps_to(std::uint64_t value) const {
        const std::uint64_t last = count > period ? top : period;
        if (value > count && value <= last) {
            return value - count;
        }
        return value <= period ? last - count + 1 + value : kNever;
    }

    void step(std::uint64_t steps) {
        const std::uint64_t to_zero = (count > period ? top : period) - count + 1;
        count = steps < to_zero ? count + steps : (steps - to_zero) % (period + 1);
    }
};

/// One timer of 16 or 32 bits with its prescaler. It works out its count when asked. Follows DS70205D.
class Counter {
public:
    enum class Source { Off, Fcy, GatedFcy, Pin };

    const CountSequence& sequence() const { return sequence_; }
    Cycle ratio() const { return Cycle{1} << shift_; }

    /// Runs up to and including `cycle`. Everything else acts at the cycle last given here.
    void advance(Cycle cycle);

    /// Clears the prescaler, as any write to TxCON does. Some timers lose the first edge of their pin.
    void configure(Source source, unsigned ratio_shift, bool loses_first_edge);
    /// Sets the count, period and width as one change.
    void load(const CountSequence& sequence);
    void clear_prescaler() { phase_ = 0; }
    void set_halted(bool halted) { halted_ = halted; }
    void set_pin(bool level);
    /// Counts rising edges of the timer's clock input in bulk.
    void count_edges(std::uint64_t edges);

    bool take_flag();
    void drop_flags();
    /// Raises now a flag that is due in the next cycle.
    void hasten_flag() { flag_ |= std::exchange(flag_next_cycle_, false); }
    Cycle next_flag() const;
    Cycle next_tick() const { return counts_cycles() ? at_ + ratio() - phase_ : kNever; }
    /// The number of edges for count_edges() that bring the count to the period; kNever if none do.
    std::uint64_t edges_to_match() const;

private:
    bool counts_cycles() const { return !halted_ && (source_ == Source::Fcy || (source_ == Source::GatedFcy && pin_)); }
    bool flags_matches() const { return (source_ == Source::Fcy || source_ == Source::Pin) && sequence_.period != 0; }
    bool is_matched() const { return flags_matches() && sequence_.count == sequence_.period; }
    std::uint64_t pulses_to_match() const;
    void prescale(std::uint64_t pulses);

    CountSequence sequence_;
    Cycle at_ = 0;
    std::uint64_t phase_ = 0;
    unsigned shift_ = 0;
    Source source_ = Source::Off;
    bool halted_ = false;
    bool pin_ = false;
    bool skips_edge_ = false;
    bool flag_ = false;
    bool flag_next_cycle_ = false;
};

}  // namespace boardless
