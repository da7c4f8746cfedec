#include "peripherals/input/switch.hpp"

namespace boardless {

Switch::Switch(const PartSetup& setup, const std::string& pin, Bench& bench, const ContactMaker& contact_maker)
    : line_({bench.pin(setup, pin)}, setup.id),
      noise_(bench.seed, setup.id + "." + pin),
      bounce_(setup.duration("bounce")) {
    const std::string& pull = setup.text("pull");
    if (pull == "up") {
        line_.pull_up(1, 0);
    } else if (pull == "down") {
        line_.pull_down(1, 0);
    }
    contact_ = contact_maker(bench.timeline, [this, level = pull == "down" ? 1U : 0U](bool closed, Time time) {
        line_.drive(closed ? 1 : 0, level, time);
    });
}

std::vector<SettingSpec> Switch::settings() {
    return {SettingSpec::choice("pull", {"up", "none", "down"}), SettingSpec::duration("bounce", 0)};
}

void Switch::set_pressed(bool pressed, Time time) {
    if (pressed != pressed_) {
        pressed_ = pressed;
        contact_->move(pressed, bounce_times(noise_, bounce_), time);
    }
}

}  // namespace boardless
