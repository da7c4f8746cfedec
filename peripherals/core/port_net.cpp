#include "peripherals/core/port_net.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace boardless {

PortNet::PortNet(const char* name, FindingSink& findings) : sc_prim_channel(name), findings_(findings) {}

PortNet::DriverId PortNet::add_driver(std::string owner) {
    drivers_.emplace_back();
    owners_.push_back(std::move(owner));
    return drivers_.size() - 1;
}

void PortNet::drive(DriverId driver, LineMask driven, LineMask levels, Time time) {
    Driver& state = drivers_[driver];
    const LineMask high = driven & levels;
    const LineMask low = driven & ~levels;
    if (high != state.high || low != state.low) {
        state.high = high;
        state.low = low;
        resolve(time);
    }
}

void PortNet::pull_up(DriverId driver, LineMask pulled, Time time) {
    drivers_[driver].pulled_up = pulled;
    resolve(time);
}

void PortNet::pull_down(DriverId driver, LineMask pulled, Time time) {
    drivers_[driver].pulled_down = pulled;
    resolve(time);
}

void PortNet::drive_silently(DriverId driver, LineMask lines, LineMask levels) {
    Driver& state = drivers_[driver];
    state.high = (state.high & ~lines) | (lines & levels);
    state.low = (state.low & ~lines) | (lines & ~levels);
    levels_ = (levels_ & ~lines) | (lines & levels);
}

double PortNet::volts(int line) const {
    return volts_.at(line).value_or((levels_ >> line & 1) != 0 ? kSupplyVolts : 0.0);
}

void PortNet::listen(PinListener& listener, LineMask lines) {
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
}

void PortNet::add_live_driver(LiveDriver& driver, LineMask lines) {
    live_drivers_.emplace_back(&driver, lines);
}

Time PortNet::prepare_read(LineMask lines, Time time) {
    Time steady_until = kNever;
    for (const auto& [driver, its_lines] : live_drivers_) {
        if ((its_lines & lines) != 0) {
            steady_until = std::min(steady_until, driver->lines_read(*this, its_lines & lines, time));
        }
    }
    return steady_until;
}

void PortNet::resolve(Time time) {
    Driver all;
    for (const Driver& driver : drivers_) {
        all.high |= driver.high;
        all.low |= driver.low;
        all.pulled_up |= driver.pulled_up;
        all.pulled_down |= driver.pulled_down;
    }
    const LineMask floating = ~(all.high | all.low | all.pulled_up | all.pulled_down);
    const LineMask levels = ((all.high | (all.pulled_up & ~all.pulled_down)) & ~all.low) | (levels_ & floating);
    const LineMask new_conflicts = all.high & all.low & ~conflicts_;
    unannounced_ |= (levels ^ levels_) | (floating ^ floating_);
    levels_ = levels;
    floating_ = floating;
    conflicts_ = all.high & all.low;
    if (new_conflicts != 0) [[unlikely]] {
        report_conflict(new_conflicts, time);
    }
    if (announcing_) {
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
    const auto owner = [&](LineMask Driver::* level) {
        const auto found = std::ranges::find_if(drivers_, [&](const Driver& d) { return (d.*level >> line & 1) != 0; });
        return owners_[found - drivers_.begin()];
    };
    findings_.report({.code = "pin-contention", .subject = basename(), .time = time, .describe = [&] {
                          return fmt::format("{} drives {} high while {} drives it low; let only one of them drive it",
                                             owner(&Driver::high), line_names_[line], owner(&Driver::low));
                      }});
}

}  // namespace boardless
