#pragma once

#include "peripherals/core/part_type.hpp"
#include "peripherals/core/pin.hpp"
#include "peripherals/input/contact.hpp"

namespace boardless {

/// A switch on one pin of a part: to ground, or to the supply where its resistor pulls down.
class Switch {
public:
    Switch(const PartSetup& setup, const std::string& pin, Bench& bench, const ContactMaker& contact_maker);
    Switch(const Switch&) = delete;
    Switch& operator=(const Switch&) = delete;

    /// The keys `pull` and `bounce`.
    static std::vector<SettingSpec> settings();

    bool pressed() const { return pressed_; }
    void set_pressed(bool pressed, Time time);

private:
    PinBus line_;
    Noise noise_;
    Time bounce_;
    std::unique_ptr<Contact> contact_;
    bool pressed_ = false;
};

}  // namespace boardless
