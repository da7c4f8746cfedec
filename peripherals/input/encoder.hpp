#pragma once

#include "peripherals/input/switch.hpp"

namespace boardless {

PartType encoder_type(ContactMaker contact_maker = make_contact);

/// A rotary encoder with detents. Each press of `clockwise` or `counterclockwise` turns it by one, after those that
/// are still to come. The readout `position` counts the detents at which it has come to rest.
///
///     a, b      <-  contacts to ground, open at a detent. Clockwise, a closes first
///     [switch]  <-  the control `pressed`
class Encoder final : public Part {
public:
    PinPort a{"a"};
    PinPort b{"b"};
    PinPort push{"switch"};

    Encoder(const sc_core::sc_module_name& name, const Bench& bench, const PartSetup& setup,
            const ContactMaker& contact_maker);

    std::vector<Readout> readouts(Time now) const override;

private:
    void end_of_elaboration() override;
    void add_direction(const std::string& name, int direction);
    void make_edge(Time time);

    Switch switch_;
    bool is_pulled_up_;
    Time bounce_;
    Time edge_interval_;
    Noise noise_;
    std::vector<PinBus> lines_;
    std::vector<std::unique_ptr<Contact>> contacts_;
    std::deque<int> turns_;  // Each 1 or -1. The first is under way.
    int edges_made_ = 0;     // Of that one.
    int position_ = 0;
    Alarm alarm_;
};

}  // namespace boardless
