#pragma once

#include <array>

#include "peripherals/mcu/timers/counter.hpp"
#include "peripherals/mcu/timers/timer_core.hpp"

namespace boardless {

/// The built-in TimerCore. In 32-bit mode the even counter is widened and the odd one rests.
class CounterPair final : public TimerCore {
public:
    void reset(Cycle cycle) override;
    std::uint16_t read(int half, Word word, Cycle cycle) override;
    void write(int half, Word word, std::uint16_t value, Cycle cycle) override;
    void set_pin(int half, bool level, Cycle cycle) override;
    void set_halted(int half, bool halted, Cycle cycle) override;
    bool take_flag(int half, Cycle cycle) override;
    Cycle next_flag(int half, Cycle cycle) override;
    TimerProgress progress(int half, Cycle cycle) override;

    /// The even counter, run up to `cycle`. Timer1 is the even half of a pair whose odd half is never used.
    Counter& even_counter(Cycle cycle);

private:
    bool is_wide() const;
    void advance(Cycle cycle);
    std::uint16_t get(int half, std::uint64_t CountSequence::* member) const;
    void put(int half, std::uint64_t CountSequence::* member, std::uint16_t value);
    void write_control(int half, std::uint16_t value);
    void configure(int half);
    void apply_halts();

    std::array<Counter, 2> counters_;
    std::array<std::uint16_t, 2> controls_{};
    std::array<bool, 2> halted_{};
    std::uint16_t hold_ = 0;
};

}  // namespace boardless
