#include "peripherals/mcu/ports/strobe_burst.hpp"

#include <algorithm>
#include <utility>

#include "peripherals/mcu/ports/output_latch.hpp"

namespace boardless {

OutputLatch* StrobeBurst::sole_driver_of(const LineRange& lines) const {
    const auto found = std::ranges::find(latches_, lines.net, &OutputLatch::net);
    const bool is_alone =
        found != latches_.end() && (*found)->can_flip(lines.mask) && lines.net->count_listeners(lines.mask) == 1;
    return is_alone ? *found : nullptr;
}

void StrobeBurst::begin(StrobeTaker& taker, Cycle cycle, Time time) {
    const std::optional<StrobeTerms> terms = taker.strobe_terms(time);
    if (!terms) {
        return;
    }
    strobe_ = sole_driver_of(terms->strobe);
    data_ = sole_driver_of(terms->data);
    if (strobe_ == nullptr || data_ == nullptr) {
        return;
    }
    // Every interval takes a cycle, so that the order of the edges can be told from their cycles.
    const auto cycles = [&](Time least) { return std::max<Cycle>(chip().clock.cycles_lasting(least), 1); };
    least_ = {cycles(terms->hold), cycles(terms->low), cycles(terms->high), cycles(terms->setup),
              cycles(terms->period)};
    taker_ = &taker;
    data_word_ = &data_->word();
    fell_ = cycle;
    rose_ = data_moved_ = count_ = 0;
    strobe_->hold_strobe(terms->strobe.mask);
    data_->hold_data(terms->data.mask);
    late_.hold(*this);
}

void StrobeBurst::end() {
    if (taker_ == nullptr) {
        return;
    }
    late_.release();
    strobe_->let_go();
    data_->let_go();
    const Clock& clock = chip().clock;
    const auto time_if_any = [&](Cycle cycle) {
        return cycle != 0 ? std::optional(clock.time_of(cycle)) : std::nullopt;
    };
    std::exchange(taker_, nullptr)
        ->take_strobes(
            {std::span(levels_).first(count_), clock.time_of(fell_), time_if_any(rose_), time_if_any(data_moved_)});
}

}  // namespace boardless
