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
    /// May be called at any time.
    void end();
    void settle(Cycle /*cycle*/, Time /*time*/) override { end(); }

    // False, with nothing done, if the change breaks the terms.
    bool hold_data_change(Cycle cycle) {
        if (cycle - fell_ < least_.hold) {
            return false;
        }
        data_moved_ = cycle;
        return true;
    }
    bool hold_edge(Cycle cycle) { return rose_ <= fell_ ? hold_rise(cycle) : hold_fall(cycle); }

private:
    struct Intervals {
        Cycle hold, low, high, setup, period;
    };

    bool hold_rise(Cycle cycle) {
        if (cycle - fell_ < least_.low) {
            return false;
        }
        rose_ = cycle;
        return true;
    }
    bool hold_fall(Cycle cycle) {
        if (cycle - rose_ < least_.high || cycle - fell_ < least_.period || cycle - data_moved_ < least_.setup ||
            count_ == levels_.size()) {
            return false;
        }
        fell_ = cycle;
        levels_[count_++] = data_word_->value;
        return true;
    }
    OutputLatch* sole_driver_of(const LineRange& lines) const;

    LateOutput& late_;
    std::vector<OutputLatch*> latches_;

    StrobeTaker* taker_ = nullptr;  // Null between bursts.
    OutputLatch* strobe_ = nullptr;
    OutputLatch* data_ = nullptr;
    const Register* data_word_ = nullptr;
    Intervals least_{};
    Cycle fell_ = 0;
    Cycle rose_ = 0;        // 0 until it has.
    Cycle data_moved_ = 0;  // Likewise.
    std::size_t count_ = 0;
    std::array<std::uint16_t, 1024> levels_{};
};

}  // namespace boardless
