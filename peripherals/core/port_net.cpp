#include "peripherals/core/port_net.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace boardless {

PortNet::PortNet(const char* name, NetContext& context) : sc_prim_channel(name), context_(context) {}

PortNet::DriverId PortNet::add_driver(std::string owner, std::function<std::string(int)> part_on) {
    drivers_.push_back({std::move(owner), std::move(part_on)});
    drives_.push_back(0);
    return drivers_.size() - 1;
}

void PortNet::pull_up(DriverId driver, LineMask pulled, Time time) {
    drivers_[driver].pulled_up = pulled;
    resolve_pulls(time);
}

void PortNet::pull_down(DriverId driver, LineMask pulled, Time time) {
    drivers_[driver].pulled_down = pulled;
    resolve_pulls(time);
}

void PortNet::relay(DriverId driver, LineMask high, LineMask low, Time time) {
    Driver& own = drivers_[driver];
    if (own.relayed_high != high || own.relayed_low != low) {
        own.relayed_high = high;
        own.relayed_low = low;
        resolve_pulls(time);
    }
}

LineMask PortNet::driven_to(bool level) const {
    LineMask lines = 0;
    for (const std::uint32_t drive : drives_) {
        lines |= level ? drive : drive >> kLines;
    }
    return lines;
}

LineMask PortNet::pulled_to(bool level) const {
    LineMask lines = 0;
    for (const Driver& driver : drivers_) {
        lines |= level ? driver.pulled_up : driver.pulled_down;
    }
    return lines;
}

double PortNet::volts(int line) const {
    return volts_.at(line).value_or((levels() >> line & 1) != 0 ? context_.supply_volts : 0.0);
}

void PortNet::listen(PinListener& listener, LineMask lines) {
    listened_ |= lines;
    for (Subscription& subscription : subscriptions_) {
        if (subscription.listener == &listener) {
            subscription.lines |= lines;
            return;
        }
    }
    subscriptions_.push_back({&listener, lines});
}

void PortNet::unlisten(PinListener& listener) {
    std::erase_if(subscriptions_, [&](const Subscription& entry) { return entry.listener == &listener; });
    listened_ = 0;
    for (const Subscription& subscription : subscriptions_) {
        listened_ |= subscription.lines;
    }
}

std::size_t PortNet::count_listeners(LineMask lines) const {
    return std::ranges::count_if(subscriptions_, [&](const Subscription& entry) { return (entry.lines & lines) != 0; });
}

void PortNet::add_live_driver(LiveDriver& driver, LineMask lines) {
    live_drivers_.emplace_back(&driver, lines);
    live_lines_ |= lines;
}

Time PortNet::ask_live_drivers(LineMask lines, Time time) {
    Time steady_until = kNever;
    for (const auto& [driver, its_lines] : live_drivers_) {
        if ((its_lines & lines) != 0) {
            steady_until = std::min(steady_until, driver->lines_read(*this, its_lines & lines, time));
        }
    }
    return steady_until;
}

LineMask PortNet::lines_with_answer() const {
    LineMask lines = 0;
    for (const auto& [driver, its_lines] : live_drivers_) {
        lines |= driver->has_answered() ? its_lines : 0;
    }
    return lines;
}

void PortNet::change(DriverId driver, std::uint32_t concerned, std::uint32_t drive, Time time) {
    context_.deferred_edges.flush(time);
    const std::uint32_t moved = (drives_[driver] ^ drive) & concerned;
    drives_[driver] ^= moved;
    if (const unsigned flipped = moved & kAllLines; flipped == moved >> kLines) {
        follow_flip(flipped, time);
    } else {
        resolve(time);
    }
}

void PortNet::flip(DriverId driver, unsigned lines, Time time) {
    context_.deferred_edges.flush(time);
    drives_[driver] ^= both_ways(lines);
    follow_flip(lines, time);
}

// Most changes only turn over lines that nobody else drives, and leave the rest of the net as it is.
[[gnu::always_inline]] inline void PortNet::follow_flip(unsigned lines, Time time) {
    if ((lines & shared_) != 0) [[unlikely]] {
        return resolve(time);
    }
    state_.flip(lines);
    announce(lines, time);
}

void PortNet::resolve_pulls(Time time) {
    context_.deferred_edges.flush(time);
    unsigned up = 0;
    unsigned down = 0;
    unsigned high = 0;
    unsigned low = 0;
    for (const Driver& driver : drivers_) {
        up |= driver.pulled_up | driver.relayed_high;
        down |= driver.pulled_down;
        high |= driver.relayed_high;
        low |= driver.relayed_low;
    }
    pulled_ = up | down | low;
    pulled_high_ = ((up & ~down) | high) & ~low;
    resolve(time);
}

void PortNet::resolve(Time time) {
    std::uint32_t all = 0;
    std::uint32_t twice = 0;
    for (const std::uint32_t drive : drives_) {
        twice |= all & (drive | std::rotl(drive, kLines));
        all |= drive;
    }
    shared_ = (twice | twice >> kLines) & kAllLines;
    const unsigned high = all & kAllLines;
    const unsigned low = all >> kLines;
    const unsigned floating = ~(high | low | pulled_) & kAllLines;
    const BusState state(((high | pulled_high_) & ~low) | (state_.levels() & floating), floating);
    const unsigned new_conflicts = high & low & ~conflicts_;
    const unsigned changed = state.changed_from(std::exchange(state_, state));
    conflicts_ = high & low;
    if (new_conflicts != 0) [[unlikely]] {
        report_conflict(new_conflicts, time);
    }
    announce(changed, time);
}

[[gnu::always_inline]] inline void PortNet::announce(unsigned lines, Time time) {
    unannounced_ |= lines & listened_;
    if (announcing_ || unannounced_ == 0) {
        return;
    }

    // What a listener drives in answer goes out in a further round. The limit ends a loop of parts that never settles.
    constexpr int kMostRounds = 64;
    announcing_ = true;
    for (int round = 0; unannounced_ != 0 && round < kMostRounds; ++round) {
        const LineMask changed = std::exchange(unannounced_, 0);
        for (const Subscription& subscription : subscriptions_) {
            if ((subscription.lines & changed) != 0) {
                subscription.listener->pins_changed(*this, subscription.lines & changed, time);
            }
        }
    }
    announcing_ = false;
}

void PortNet::report_conflict(LineMask lines, Time time) {
    const int line = std::countr_zero(lines);
    const auto owner = [&](LineMask level) {
        const std::uint32_t wanted = pack(1U << line, level);
        const auto found = std::ranges::find_if(drives_, [&](std::uint32_t drive) { return (drive & wanted) != 0; });
        const Driver& driver = drivers_[found - drives_.begin()];
        const std::string part = driver.part_on ? driver.part_on(line) : "";
        return part.empty() ? driver.owner : driver.owner + "'s " + part;
    };
    context_.findings.report(
        {.code = DiagnosticCode::PinContention, .subject = basename(), .time = time, .describe = [&] {
             return fmt::format("{} drives {} high while {} drives it low; let only one of them drive it", owner(lines),
                                line_names_[line], owner(0));
         }});
}

}  // namespace boardless
