#include "peripherals/mcu/ports/strobe_burst.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "peripherals/mcu/ports/output_latch.hpp"

namespace boardless {

std::optional<StrobeBurst::Lines> StrobeBurst::claim(const LineRange& range) const {
    const auto found = std::ranges::find(latches_, range.net, &OutputLatch::net);
    if (found == latches_.end() || !(*found)->can_flip(range.mask) || range.net->count_listeners(range.mask) != 1) {
        return std::nullopt;
    }
    Register& word = (*found)->word();
    return Lines{word.info->address, range.mask, &word.value, *found};
}

void StrobeBurst::begin(StrobeTaker& taker, Cycle cycle, Time time) {
    const std::optional<StrobeTerms> terms = taker.strobe_terms(time);
    if (!terms) {
        return;
    }
    const std::optional<Lines> strobe = claim(terms->strobe);
    const std::optional<Lines> data = claim(terms->data);
    if (!strobe || !data) {
        return;
    }
    const auto cycles = [&](Time least) { return chip().clock.cycles_lasting(least); };
    least_ = {cycles(terms->hold), cycles(terms->low), cycles(terms->high), cycles(terms->setup),
              cycles(terms->period)};
    taker_ = &taker;
    strobe_ = *strobe;
    data_ = *data;
    fell_ = cycle;
    rose_ = data_moved_ = count_ = 0;
    chip().agenda.hurry();  // Held writes do not run the events before them, so those must end the burst.
    late_.hold(*this);
}

void StrobeBurst::end() {
    if (taker_ == nullptr) {
        return;
    }
    late_.release();
    std::array<std::uint8_t, kMostWrites> bytes;
    const int first_line = std::countr_zero(data_.lines);
    std::ranges::transform(std::span(latched_).first(count_), bytes.begin(),
                           [=](unsigned levels) { return levels >> first_line; });
    for (const Lines& held : {std::exchange(strobe_, {}), std::exchange(data_, {})}) {
        held.latch->drive_silently(held.lines);
    }
    const Clock& clock = chip().clock;
    const auto time_if_any = [&](Cycle cycle) {
        return cycle != 0 ? std::optional(clock.time_of(cycle)) : std::nullopt;
    };
    std::exchange(taker_, nullptr)
        ->take_strobes(
            {std::span(bytes).first(count_), clock.time_of(fell_), time_if_any(rose_), time_if_any(data_moved_)});
}

}  // namespace boardless
