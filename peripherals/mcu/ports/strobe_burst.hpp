#pragma once

#include <array>
#include <vector>

#include "peripherals/core/strobes.hpp"
#include "peripherals/mcu/ports/late_output.hpp"

namespace boardless {

class OutputLatch;

/// Holds back the edges of a bit-banged parallel bus while the firmware keeps to a part's StrobeTerms, and hands the
/// part the result when anything else happens.
class StrobeBurst : public Peripheral {
public:
    StrobeBurst(const sc_core::sc_module_name& name, ChipContext& chip, LateOutput& late)
        : Peripheral(name, chip, "the ports"), late_(late) {}

    void add(OutputLatch& latch) { latches_.push_back(&latch); }
    /// Does nothing unless the part has terms, and is alone with the ports on its lines.
    BOARDLESS_RARE void begin(StrobeTaker& taker, Cycle cycle, Time time);
    /// May be called at any time. Whoever plans an event that will read a pin must call it, unless the event is urgent.
    void end();
    /// From now on, because somebody must see every write.
    void forbid() {
        end();
        latches_.clear();
    }
    void settle(Cycle /*cycle*/, Time /*time*/) override { end(); }

    /// Those of the latch's lines that its net may not have up to date.
    LineMask held_lines(const OutputLatch& latch) const {
        return (&latch == strobe_.latch ? strobe_.lines : 0) | (&latch == data_.latch ? data_.lines : 0);
    }

    /// Takes a write to the register at `address` if it belongs to the burst. It then moves no pin yet, so nothing can
    /// come of it. False, with nothing done, for any other. No two writes may share a cycle.
    [[gnu::always_inline]] bool hold_write(unsigned address, unsigned mask, unsigned value, Cycle cycle) {
        if (address == strobe_.address) [[likely]] {
            const unsigned flips = strobe_.flips(mask, value);
            if (flips == strobe_.lines) [[likely]] {
                return (value & flips) != 0 ? hold_rise(cycle) : hold_fall(cycle);
            }
        }
        return address == data_.address && hold_data(data_.flips(mask, value), cycle);
    }

private:
    static constexpr std::size_t kMostWrites = 1024;

    /// Some lines of one port. Between bursts it has none, and no register has its address.
    struct Lines {
        unsigned address = ~0U;
        unsigned lines = 0;
        std::uint16_t* levels = nullptr;
        OutputLatch* latch = nullptr;

        unsigned flips(unsigned mask, unsigned value) const { return (*levels ^ value) & mask; }
    };
    struct Intervals {
        Cycle hold, low, high, setup, period;
    };

    bool hold_data(unsigned flips, Cycle cycle) {
        if (flips == 0) [[unlikely]] {
            return true;
        }
        if ((flips & ~data_.lines) != 0 || cycle - fell_ < least_.hold) [[unlikely]] {
            return false;
        }
        *data_.levels ^= flips;
        data_moved_ = cycle;
        return true;
    }
    bool hold_rise(Cycle cycle) {
        if (cycle - fell_ < least_.low) [[unlikely]] {
            return false;
        }
        *strobe_.levels ^= strobe_.lines;
        rose_ = cycle;
        return true;
    }
    bool hold_fall(Cycle cycle) {
        if (cycle - rose_ < least_.high || cycle - fell_ < least_.period || cycle - data_moved_ < least_.setup ||
            count_ == latched_.size()) [[unlikely]] {
            return false;
        }
        latched_[count_++] = *data_.levels;
        *strobe_.levels ^= strobe_.lines;
        fell_ = cycle;
        return true;
    }
    std::optional<Lines> claim(const LineRange& range) const;

    LateOutput& late_;
    std::vector<OutputLatch*> latches_;

    StrobeTaker* taker_ = nullptr;  // Null between bursts.
    Lines strobe_;
    Lines data_;
    Intervals least_{};
    Cycle fell_ = 0;
    Cycle rose_ = 0;        // 0 until it has.
    Cycle data_moved_ = 0;  // Likewise.
    std::size_t count_ = 0;
    std::array<std::uint16_t, kMostWrites> latched_{};  // The data's whole port, at each fall.
};

}  // namespace boardless
