#include "peripherals/input/switch.hpp"

namespace boardless {

Switch::Switch(Part& part, const PinPort& port, Control control, const PartSetup& setup,
               const ContactMaker& contact_maker)
    : part_(part),
      port_(port),
      control_(std::move(control)),
      pull_(setup.text("pull")),
      noise_(part.bench().seed, part.id() + "." + port.basename()),
      bounce_(setup.duration("bounce")),
      contact_(contact_maker(part.bench().timeline, [this, level = pull_ == "down" ? 1U : 0U](bool closed, Time time) {
          line_->drive(closed ? 1 : 0, level, time);
      })) {}

void Switch::connect() {
    if (port_.is_wired()) {
        line_.emplace(std::vector{port_.pin()}, part_.id());
        line_->pull_up(pull_ == "up" ? 1 : 0, 0);
        line_->pull_down(pull_ == "down" ? 1 : 0, 0);
        part_.add_control(control_, [this](Time time) { move(part_.find_control(control_.name)->is_on(), time); });
    }
}

std::vector<SettingSpec> Switch::settings() {
    return {SettingSpec::choice("pull", {"up", "none", "down"}), SettingSpec::duration("bounce", 0)};
}

void Switch::move(bool pressed, Time time) {
    if (pressed != pressed_) {
        pressed_ = pressed;
        contact_->move(pressed, bounce_times(noise_, bounce_), time);
    }
}

}  // namespace boardless
