// A run of writes to one chip, taken at once. It leaves the bus as pins_changed() would have.

#include <algorithm>
#include <bit>

#include "peripherals/display/ks0108_bus.hpp"
#include "peripherals/display/ks0108_signals.hpp"

namespace boardless {

using namespace ks0108;

std::optional<StrobeTerms> Ks0108Bus::strobe_terms(Time time) const {
    const bool is_writing = now_.floating() == 0 && (now_.levels() & (kE | kRw | kReset)) == kReset;
    // These two only grow while their lines stand still.
    const bool is_set_up =
        !checks_.is_notable(kSetup, time - control_since_) && !checks_.is_notable(kDataSetup, time - data_since_);
    if (fell_ != time || !is_writing || !is_set_up || !std::has_single_bit(selected(now_)) || !watchers_.empty()) {
        return std::nullopt;
    }
    return StrobeTerms{.strobe = pins_.range(std::countr_zero(kE), 1),
                       .data = pins_.range(0, std::popcount(kData)),
                       .hold = checks_.notable_below(kDataHold),
                       .low = checks_.notable_below(kLow),
                       .high = checks_.notable_below(kHigh),
                       .setup = checks_.notable_below(kDataSetup),
                       .period = routine_period()};
}

Time Ks0108Bus::routine_period() const {
    return std::max(checks_.notable_below(kCycle), checks_.notable_below(kBusy));
}

void Ks0108Bus::take_strobes(const HeldStrobes& strobes) {
    Ks0108Controller& chip = *chips_[std::countr_zero(selected(now_))];
    const bool is_data = (now_.levels() & kRs) != 0;
    // The chip was ready for each write, so only the time of the last one matters.
    chip.write_many(is_data, strobes.bytes, routine_period(), strobes.fell);
    fell_ = control_latched_ = data_latched_ = last_write_ = strobes.fell;
    rose_ = strobes.rose.value_or(rose_);
    data_since_ = strobes.data_moved.value_or(data_since_);
    now_ = pins_.state();
    checking_ = (now_.levels() & kE) != 0;
}

}  // namespace boardless
