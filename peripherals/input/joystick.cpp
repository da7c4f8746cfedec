#include "peripherals/input/joystick.hpp"

namespace boardless {

Joystick::Joystick(const sc_core::sc_module_name& name, const Bench& bench, const PartSetup& setup,
                   const ContactMaker& maker)
    : SwitchSet(name, bench, setup) {
    using enum Control::Kind;
    for (const auto& [port, kind] :
         {std::pair(&up, Up), {&down, Down}, {&left, Left}, {&right, Right}, {&fire, Fire}}) {
        switches_.emplace_back(*this, *port, Control{port->basename(), kind}, setup, maker);
    }
}

Button::Button(const sc_core::sc_module_name& name, const Bench& bench, const PartSetup& setup,
               const ContactMaker& maker)
    : SwitchSet(name, bench, setup) {
    switches_.emplace_back(*this, out, Control{"pressed"}, setup, maker);
}

PartType joystick_type(ContactMaker contact_maker) {
    return {.name = "joystick",
            .pins = {{"up"}, {"down"}, {"left"}, {"right"}, {"fire", 1, false}},
            .settings = Switch::settings(),
            .construct = constructor_of<Joystick>(std::move(contact_maker))};
}

PartType button_type(ContactMaker contact_maker) {
    return {.name = "button",
            .pins = {{"out"}},
            .settings = Switch::settings(),
            .construct = constructor_of<Button>(std::move(contact_maker))};
}

}  // namespace boardless
