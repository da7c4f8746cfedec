#pragma once

#include "peripherals/mcu/base/peripheral.hpp"

namespace boardless {

/// Knows which peripheral, if any, is holding back pin changes. It must send them before any other pin moves.
class LateOutput {
public:
    explicit LateOutput(ChipContext& chip)
        : chip_(chip), before_others_(chip.bench.timeline, [this](Time time) {
              chip_.agenda.reach(time);
              flush(time);
          }) {}

    const Peripheral* holder() const { return holder_; }
    /// Its settle() must call release().
    void hold(Peripheral& holder) {
        holder_ = &holder;
        before_others_.set(chip_.bench.timeline.next_due());
    }
    void release() { holder_ = nullptr; }

    void flush(Time time) {
        if (holder_ != nullptr) [[unlikely]] {
            settle_holder(time);
        }
    }

private:
    BOARDLESS_RARE void settle_holder(Time time) { holder_->settle(chip_.clock.cycle_at(time), time); }

    ChipContext& chip_;
    Peripheral* holder_ = nullptr;
    Alarm before_others_;  // Rings just before the next alarm of anything else, which might move a pin.
};

}  // namespace boardless
