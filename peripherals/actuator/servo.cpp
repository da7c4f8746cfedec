#include "peripherals/actuator/servo.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace boardless {
namespace {

std::optional<std::string> find_servo_fault(const PartSetup& setup) {
    if (setup.duration("min_pulse") < setup.duration("max_pulse")) {
        return std::nullopt;
    }
    return "min_pulse must be shorter than max_pulse";
}

}  // namespace

Servo::Servo(const sc_core::sc_module_name& name, const Bench& bench, const PartSetup& setup)
    : Part(name, bench, setup),
      min_pulse_(setup.duration("min_pulse")),
      max_pulse_(setup.duration("max_pulse")),
      degrees_(static_cast<double>(setup.number("degrees"))),
      angle_(degrees_ / 2) {}

void Servo::end_of_elaboration() {
    in.pin().net->listen(*this, in.pin().mask());
}

void Servo::pins_changed(PortNet& /*net*/, LineMask /*changed*/, Time time) {
    const Pin pin = in.pin();
    const std::optional<Time> rose = rose_;
    rose_ = pin.level() && !pin.floats() ? std::optional(time) : std::nullopt;
    if (!rose || pin.floats()) {
        return;
    }
    const Time pulse = time - *rose;
    if (pulse < min_pulse_ / 3 || pulse > 3 * max_pulse_ / 2) {
        ignored_pulse_ = pulse;
        return;
    }
    const double share =
        to_seconds(std::clamp(pulse, min_pulse_, max_pulse_) - min_pulse_) / to_seconds(max_pulse_ - min_pulse_);
    angle_ = std::round(10 * share * degrees_) / 10;
    has_moved_ = true;
}

void Servo::conclude(Time time) {
    const auto describe = [this] {
        return fmt::format("{}: it has not moved, because its pulses last {:g} ms; it takes {:g} to {:g} ms", id(),
                           1e3 * to_seconds(*ignored_pulse_), 1e3 * to_seconds(min_pulse_),
                           1e3 * to_seconds(max_pulse_));
    };
    if (ignored_pulse_ && !has_moved_) {
        bench().findings.report({DiagnosticCode::BusTiming, id(), time, describe, Severity::Note});
    }
}

PartType servo_type() {
    return {.name = "servo",
            .pins = {{"in"}},
            .settings = {SettingSpec::duration("min_pulse", kMillisecond),
                         SettingSpec::duration("max_pulse", 2 * kMillisecond),
                         SettingSpec::integer("degrees", 180, 1, 3600)},
            .construct = constructor_of<Servo>(),
            .find_fault = find_servo_fault};
}

}  // namespace boardless
