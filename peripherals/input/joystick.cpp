#include "peripherals/input/joystick.hpp"

#include "peripherals/input/switch.hpp"

namespace boardless {
namespace {

struct SwitchSpec {
    std::string control;
    PinSpec pin;
};

class SwitchSet final : public Part {
public:
    SwitchSet(const PartSetup& setup, Bench& bench, const std::vector<SwitchSpec>& specs, const ContactMaker& maker)
        : Part(setup.id, setup.type) {
        for (const SwitchSpec& spec : specs) {
            if (setup.has_pin(spec.pin.name)) {
                switches_.emplace_back(spec.control, std::make_unique<Switch>(setup, spec.pin.name, bench, maker));
            }
        }
    }

    std::vector<Control> controls() const override {
        std::vector<Control> controls;
        for (const auto& [name, its_switch] : switches_) {
            controls.push_back({.name = name, .value = its_switch->pressed() ? 1.0 : 0.0});
        }
        return controls;
    }

    void set_control(std::string_view name, double value, Time time) override {
        for (const auto& [its_name, its_switch] : switches_) {
            if (its_name == name) {
                its_switch->set_pressed(Control::is_on(value), time);
            }
        }
    }

private:
    std::vector<std::pair<std::string, std::unique_ptr<Switch>>> switches_;
};

PartType switch_set_type(std::string name, const std::vector<SwitchSpec>& specs, ContactMaker maker) {
    PartType type{.name = std::move(name), .settings = Switch::settings()};
    for (const SwitchSpec& spec : specs) {
        type.pins.push_back(spec.pin);
    }
    type.make = [specs, maker = std::move(maker)](const PartSetup& setup, Bench& bench) {
        return std::make_unique<SwitchSet>(setup, bench, specs, maker);
    };
    return type;
}

}  // namespace

PartType joystick_type(ContactMaker contact_maker) {
    return switch_set_type(
        "joystick",
        {{"up", {"up"}}, {"down", {"down"}}, {"left", {"left"}}, {"right", {"right"}}, {"fire", {"fire", 1, false}}},
        std::move(contact_maker));
}

PartType button_type(ContactMaker contact_maker) {
    return switch_set_type("button", {{"pressed", {"out"}}}, std::move(contact_maker));
}

}  // namespace boardless
