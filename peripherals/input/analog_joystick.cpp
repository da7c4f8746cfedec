#include "peripherals/input/analog_joystick.hpp"

namespace boardless {

void AnalogJoystick::end_of_elaboration() {
    using enum Control::Kind;
    add_axis(x, StickX, {"left", Left}, {"right", Right});
    add_axis(y, StickY, {"up", Up}, {"down", Down});
    fire_.connect();
}

void AnalogJoystick::add_axis(const PinPort& port, Control::Kind kind, const Control& low, const Control& high) {
    Axis& axis = axes_.emplace_back(Axis{Wiper(port.pin(), id(), bench().wiring.supply_volts())});
    const auto follow = [&axis](Time time) { axis.wiper.move((axis.position->value + 1) / 2, time); };
    const auto leaned = [&axis, follow](Time time) {
        axis.low->value = axis.high->value = 0;
        follow(time);
    };
    const auto pushed = [&axis, follow](Time time) {
        axis.position->value = axis.high->value - axis.low->value;
        follow(time);
    };
    axis.position = &add_control({.name = port.basename(), .kind = kind, .minimum = -1}, leaned);
    axis.low = &add_control(low, pushed);
    axis.high = &add_control(high, pushed);
    follow(0);
}

PartType analog_joystick_type(ContactMaker contact_maker) {
    return {.name = "analog-joystick",
            .pins = {{"x"}, {"y"}, {"fire", 1, false}},
            .settings = Switch::settings(),
            .construct = constructor_of<AnalogJoystick>(std::move(contact_maker))};
}

}  // namespace boardless
