#include "peripherals/input/potentiometer.hpp"

namespace boardless {

Potentiometer::Potentiometer(const sc_core::sc_module_name& name, const Bench& bench, const PartSetup& setup)
    : Part(name, bench, setup),
      position_(add_control(
          {.name = "position", .kind = Control::Kind::Slider, .value = std::get<double>(setup.settings.at("position"))},
          [this](Time time) { wiper_->move(position_.value, time); })) {}

void Potentiometer::end_of_elaboration() {
    wiper_.emplace(out.pin(), id(), bench().wiring.supply_volts());
    wiper_->move(position_.value, 0);
}

PartType potentiometer_type() {
    return {.name = "potentiometer",
            .pins = {{"out"}},
            .settings = {{.key = "position", .kind = SettingSpec::Kind::Fraction, .fallback = 0.0}},
            .construct = constructor_of<Potentiometer>()};
}

}  // namespace boardless
