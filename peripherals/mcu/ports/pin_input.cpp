#include "peripherals/mcu/ports/pin_input.hpp"

#include <utility>

namespace boardless {

PinInput::PinInput(PinMux& pins, std::string name, std::function<void(bool, Cycle)> on_edge)
    : chip_(pins.chip()), signal_(pins, std::move(name)), on_edge_(std::move(on_edge)) {
    signal_.on_rewired([this](Time time) {
        listen();
        look(time);
    });
}

void PinInput::enable(bool enabled, Time time) {
    if (enabled == enabled_) {
        return;
    }
    if (enabled) {
        // The pin may be one that the chip itself moves lazily, for want of a listener so far.
        chip_.settle(time);
        level_ = signal_.level();
    }
    enabled_ = enabled;
    listen();
}

void PinInput::listen() {
    const std::optional<PortPin> wanted = enabled_ ? signal_.pin() : std::nullopt;
    if (wanted == watched_pin_) {
        return;
    }
    if (watched_pin_) {
        watched_pin_->port->net().unlisten(*this);
    }
    watched_pin_ = wanted;
    if (watched_pin_) {
        watched_pin_->port->net().listen(*this, watched_pin_->mask());
        chip_.events.make_urgent();
    }
}

void PinInput::look(Time time) {
    if (enabled_ && signal_.level() != level_) {
        const Cycle cycle = chip_.events.advance_to(time);
        level_ = !level_;
        if (!chip_.resetting) {
            on_edge_(level_, cycle);
        }
    }
}

}  // namespace boardless
