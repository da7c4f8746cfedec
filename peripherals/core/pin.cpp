#include "peripherals/core/pin.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

namespace boardless {

void report_floating_pin(FindingSink& findings, std::string_view part_id, std::string_view role, Pin pin, Time time) {
    const auto describe = [&] {
        const std::string& cause = pin.net->facts(pin.line).why_undriven;
        return fmt::format("{}: {} ({}) has no driver during a transfer{}", part_id, role, pin.name(),
                           cause.empty() ? "; make that pin an output (clear its TRIS bit), or tie it to VDD or GND"
                                         : ", because " + cause);
    };
    findings.report(
        {.code = DiagnosticCode::FloatingInput, .subject = pin.name(), .time = time, .describe = std::cref(describe)});
}

PinBus::PinBus(std::vector<Pin> pins, const std::string& owner) : pins_(std::move(pins)) {
    for (std::size_t bit = 0; bit < pins_.size(); ++bit) {
        const Pin& pin = pins_[bit];
        const int shift = static_cast<int>(bit) - pin.line;
        auto run =
            std::ranges::find_if(runs_, [&](const Run& each) { return each.net == pin.net && each.shift == shift; });
        run = run != runs_.end() ? run : runs_.insert(run, {pin.net, {}, shift});
        const std::uint32_t lines = run->lines.levels() | pin.mask();
        run->lines = {lines, lines};
        if (std::ranges::none_of(drivers_, [&](const auto& driver) { return driver.first == pin.net; })) {
            drivers_.emplace_back(pin.net, pin.net->add_driver(owner));
        }
    }
}

void PinBus::drive(std::uint32_t driven, std::uint32_t levels, Time time) {
    for (const auto& [net, driver] : drivers_) {
        net->drive(driver, scatter(net, driven), scatter(net, levels), time);
    }
}

void PinBus::pull_up(std::uint32_t pulled, Time time) {
    for (const auto& [net, driver] : drivers_) {
        net->pull_up(driver, scatter(net, pulled), time);
    }
}

void PinBus::pull_down(std::uint32_t pulled, Time time) {
    for (const auto& [net, driver] : drivers_) {
        net->pull_down(driver, scatter(net, pulled), time);
    }
}

void PinBus::relay(std::uint32_t high, std::uint32_t low, Time time) {
    for (const auto& [net, driver] : drivers_) {
        net->relay(driver, scatter(net, high), scatter(net, low), time);
    }
}

void PinBus::listen(PinListener& listener) const {
    for (const auto& [net, driver] : drivers_) {
        net->listen(listener, scatter(net, ~0U));
    }
}

void PinBus::add_live_driver(LiveDriver& driver, std::uint32_t bits) const {
    for (const auto& [net, id] : drivers_) {
        net->add_live_driver(driver, scatter(net, bits));
    }
}

LineMask PinBus::scatter(const PortNet* net, std::uint32_t bits) const {
    LineMask lines = 0;
    for (const Run& run : runs_) {
        if (run.net == net) {
            lines |= std::rotr(bits, run.shift) & run.lines.levels();
        }
    }
    return lines;
}

}  // namespace boardless
