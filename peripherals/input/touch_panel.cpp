#include "peripherals/input/touch_panel.hpp"

namespace boardless {
namespace {

constexpr int kFullReading = 4095;

}  // namespace

TouchPanel::TouchPanel(const sc_core::sc_module_name& name, const Bench& bench, const PartSetup& setup)
    : Part(name, bench, setup), finger_(*this, setup, [this](Time time) { update(time); }) {
    const auto share = [&](const char* key) { return static_cast<double>(setup.number(key)) / kFullReading; };
    axes_ = {{{share("left"), share("right")}, {share("top"), share("bottom")}}};
}

void TouchPanel::end_of_elaboration() {
    axes_[0].wiper.emplace(x.pin(), id(), bench().wiring.supply_volts());
    axes_[1].wiper.emplace(y.pin(), id(), bench().wiring.supply_volts());
    drives_.emplace(std::vector{drive_x.pin(), drive_y.pin()}, id());
    drives_->listen(*this);
    update(0);
}

void TouchPanel::update(Time time) {
    for (unsigned index = 0; index < axes_.size(); ++index) {
        Axis& axis = axes_.at(index);
        const bool is_measured = finger_.pressed.is_on() && drives_->state().driven_high() == 1U << index;
        const Control& place = index == 0 ? finger_.x : finger_.y;
        const double along = (place.value + 0.5) / (place.maximum + 1);
        axis.wiper->move(is_measured ? axis.first_edge + along * (axis.last_edge - axis.first_edge) : 0, time);
    }
}

PartType touch_panel_type() {
    const auto edge = [](const char* key, int reading) { return SettingSpec::integer(key, reading, 0, kFullReading); };
    return {.name = "touch-panel",
            .pins = {{"x"}, {"y"}, {"drive_x"}, {"drive_y"}},
            .settings = {SettingSpec::integer("width", 128, 2, 4096), SettingSpec::integer("height", 64, 2, 4096),
                         edge("left", 161), edge("right", 3688), edge("top", 3588), edge("bottom", 500)},
            .construct = constructor_of<TouchPanel>()};
}

}  // namespace boardless
