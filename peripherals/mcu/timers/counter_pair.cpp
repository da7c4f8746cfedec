#include "peripherals/mcu/timers/counter_pair.hpp"

#include <algorithm>

namespace boardless {
namespace {

// TxCON has this layout throughout the 16-bit families.
constexpr std::uint16_t kOn = 1U << 15;
constexpr std::uint16_t kGated = 1U << 6;
constexpr int kPrescalerLsb = 4;
constexpr std::uint16_t kWide = 1U << 3;
constexpr std::uint16_t kPinClock = 1U << 1;

constexpr int kWordBits = 16;
constexpr std::uint64_t kWordTop = 0xFFFF;

Counter::Source source_of(std::uint16_t control) {
    if ((control & kOn) == 0) {
        return Counter::Source::Off;
    }
    if ((control & kPinClock) != 0) {
        return Counter::Source::Pin;
    }
    return (control & kGated) != 0 ? Counter::Source::GatedFcy : Counter::Source::Fcy;
}

}  // namespace

bool CounterPair::is_wide() const {
    return (controls_[0] & kWide) != 0;
}

void CounterPair::advance(Cycle cycle) {
    counters_[0].advance(cycle);
    counters_[1].advance(cycle);
}

Counter& CounterPair::even_counter(Cycle cycle) {
    advance(cycle);
    return counters_[0];
}

void CounterPair::reset(Cycle cycle) {
    advance(cycle);
    halted_ = {};
    for (const int half : {0, 1}) {
        write_control(half, 0);
        put(half, &CountSequence::period, kWordTop);
    }
    counters_[0].drop_flags();
    counters_[1].drop_flags();
}

std::uint16_t CounterPair::get(int half, std::uint64_t CountSequence::* member) const {
    return static_cast<std::uint16_t>(is_wide() ? counters_[0].sequence().*member >> (kWordBits * half)
                                                : counters_[half].sequence().*member);
}

void CounterPair::put(int half, std::uint64_t CountSequence::* member, std::uint16_t value) {
    Counter& counter = counters_[is_wide() ? 0 : half];
    const int shift = is_wide() ? kWordBits * half : 0;
    CountSequence sequence = counter.sequence();
    sequence.*member = (sequence.*member & ~(kWordTop << shift)) | std::uint64_t{value} << shift;
    if (is_wide() && half == 0 && member == &CountSequence::count) {
        sequence.count = std::uint64_t{hold_} << kWordBits | value;
    }
    counter.load(sequence);
}

std::uint16_t CounterPair::read(int half, Word word, Cycle cycle) {
    advance(cycle);
    switch (word) {
        case Word::Count:
            if (is_wide() && half == 0) {
                hold_ = get(1, &CountSequence::count);
            }
            return get(half, &CountSequence::count);
        case Word::Period:
            return get(half, &CountSequence::period);
        case Word::Control:
            return controls_[half];
        case Word::Hold:
            break;
    }
    return hold_;
}

void CounterPair::write(int half, Word word, std::uint16_t value, Cycle cycle) {
    advance(cycle);
    switch (word) {
        case Word::Count:
            put(half, &CountSequence::count, value);
            counters_[half].clear_prescaler();
            break;
        case Word::Period:
            put(half, &CountSequence::period, value);
            break;
        case Word::Control:
            write_control(half, value);
            break;
        case Word::Hold:
            hold_ = value;
            break;
    }
}

void CounterPair::write_control(int half, std::uint16_t value) {
    const bool changes_width = half == 0 && ((controls_[0] ^ value) & kWide) != 0;
    if (changes_width) {
        const CountSequence even{get(0, &CountSequence::count), get(0, &CountSequence::period)};
        const CountSequence odd{get(1, &CountSequence::count), get(1, &CountSequence::period)};
        const CountSequence joined{odd.count << kWordBits | even.count, odd.period << kWordBits | even.period,
                                   kWordTop << kWordBits | kWordTop};
        for (Counter& counter : counters_) {
            counter.configure(Counter::Source::Off, 0, false);
        }
        counters_[0].load(is_wide() ? even : joined);
        counters_[1].load(odd);
    }
    controls_[half] = value;
    configure(half);
    if (changes_width) {
        configure(1);
    }
    apply_halts();
}

void CounterPair::configure(int half) {
    constexpr std::array<unsigned, 4> kRatioShifts{0, 3, 6, 8};
    const std::uint16_t control = half == 1 && is_wide() ? 0 : controls_[half];
    counters_[half].configure(source_of(control), kRatioShifts[control >> kPrescalerLsb & 3], half == 0);
}

void CounterPair::set_pin(int half, bool level, Cycle cycle) {
    advance(cycle);
    counters_[half].set_pin(level);
}

void CounterPair::set_halted(int half, bool halted, Cycle cycle) {
    advance(cycle);
    halted_[half] = halted;
    apply_halts();
}

void CounterPair::apply_halts() {
    counters_[0].set_halted(halted_[0] || (is_wide() && halted_[1]));
    counters_[1].set_halted(halted_[1]);
}

// In 32-bit mode both counters' flags are the odd timer's: it may have matched just before the mode began.
bool CounterPair::take_flag(int half, Cycle cycle) {
    advance(cycle);
    if (!is_wide()) {
        return counters_[half].take_flag();
    }
    if (half == 0) {
        return false;
    }
    const bool odd_flag = counters_[1].take_flag();
    return counters_[0].take_flag() || odd_flag;
}

Cycle CounterPair::next_flag(int half, Cycle cycle) {
    advance(cycle);
    if (!is_wide()) {
        return counters_[half].next_flag();
    }
    return half == 0 ? kNever : std::min(counters_[0].next_flag(), counters_[1].next_flag());
}

TimerProgress CounterPair::progress(int half, Cycle cycle) {
    advance(cycle);
    const Counter& counter = counters_[is_wide() ? 0 : half];
    return {get(half, &CountSequence::count), get(half, &CountSequence::period), counter.next_tick(), counter.ratio()};
}

}  // namespace boardless
