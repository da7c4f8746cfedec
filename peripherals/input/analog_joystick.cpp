#include "peripherals/input/analog_joystick.hpp"

#include "peripherals/input/switch.hpp"

namespace boardless {
namespace {

class Axis {
public:
    Axis(const PartSetup& setup, Bench& bench, const char* name, const char* towards_low, const char* towards_high)
        : wiper_({bench.pin(setup, name)}, setup.id),
          position_{.name = name, .minimum = -1},
          low_{.name = towards_low},
          high_{.name = towards_high} {
        update_wiper(0);
    }

    void list_controls(std::vector<Control>& controls) const {
        controls.insert(controls.end(), {position_, low_, high_});
    }

    void set_control(std::string_view name, double value, Time time) {
        if (name == position_.name) {
            position_.value = value;
            low_.value = high_.value = 0;
        } else if (name == low_.name || name == high_.name) {
            (name == low_.name ? low_ : high_).value = Control::is_on(value) ? 1 : 0;
            position_.value = high_.value - low_.value;
        } else {
            return;
        }
        update_wiper(time);
    }

private:
    void update_wiper(Time time) {
        const Pin& pin = wiper_.pins().front();
        pin.net->set_volts(pin.line, (position_.value + 1) / 2 * PortNet::kSupplyVolts);
        // For a digital input, the wiper is a resistor to the nearer rail.
        wiper_.pull_down(position_.value > 0 ? 0 : 1, time);
        wiper_.pull_up(1, time);
    }

    PinBus wiper_;
    Control position_;
    Control low_;
    Control high_;
};

class AnalogJoystick final : public Part {
public:
    AnalogJoystick(const PartSetup& setup, Bench& bench, const ContactMaker& contact_maker)
        : Part(setup.id, setup.type), x_(setup, bench, "x", "left", "right"), y_(setup, bench, "y", "up", "down") {
        if (setup.has_pin("fire")) {
            fire_.emplace(setup, "fire", bench, contact_maker);
        }
    }

    std::vector<Control> controls() const override {
        std::vector<Control> controls;
        x_.list_controls(controls);
        y_.list_controls(controls);
        if (fire_) {
            controls.push_back({.name = "fire", .value = fire_->pressed() ? 1.0 : 0.0});
        }
        return controls;
    }

    void set_control(std::string_view name, double value, Time time) override {
        x_.set_control(name, value, time);
        y_.set_control(name, value, time);
        if (name == "fire" && fire_) {
            fire_->set_pressed(Control::is_on(value), time);
        }
    }

private:
    Axis x_;
    Axis y_;
    std::optional<Switch> fire_;
};

}  // namespace

PartType analog_joystick_type(ContactMaker contact_maker) {
    return {.name = "analog-joystick",
            .pins = {{"x"}, {"y"}, {"fire", 1, false}},
            .settings = Switch::settings(),
            .make = [contact_maker = std::move(contact_maker)](const PartSetup& setup, Bench& bench) {
                return std::make_unique<AnalogJoystick>(setup, bench, contact_maker);
            }};
}

}  // namespace boardless
