#pragma once

#include "peripherals/core/part.hpp"
#include "peripherals/core/part_type.hpp"
#include "peripherals/input/contact.hpp"

namespace boardless {

/// A switch on one pin of a part: to ground, or to the supply where its resistor pulls down.
class Switch {
public:
    Switch(Part& part, const PinPort& port, Control control, const PartSetup& setup, const ContactMaker& contact_maker);
    Switch(const Switch&) = delete;
    Switch& operator=(const Switch&) = delete;

    /// The keys `pull` and `bounce`.
    static std::vector<SettingSpec> settings();

    /// In end_of_elaboration(). If the pin is wired, joins its net and gives the part the control.
    void connect();

private:
    void move(bool pressed, Time time);

    Part& part_;
    const PinPort& port_;
    Control control_;
    std::string pull_;
    std::optional<PinBus> line_;
    Noise noise_;
    Time bounce_;
    std::unique_ptr<Contact> contact_;
    bool pressed_ = false;
};

}  // namespace boardless
