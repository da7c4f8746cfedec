#pragma once

#include <deque>
#include "peripherals/core/part.hpp"
#include "peripherals/core/part_type.hpp"
#include "peripherals/core/pin.hpp"
#include "peripherals/core/pin_port.hpp"
#include "peripherals/core/speaker.hpp"

namespace boardless {

PartType buzzer_type();

/// A piezo disc or a small loudspeaker. Not modelled: a buzzer that makes its own tone, and resonance.
///
///     in  ->  the membrane is out while this is high
class Buzzer final : public Part, public Speaker, private PinListener {
public:
    PinPort in{"in"};

    Buzzer(const sc_core::sc_module_name& name, const Bench& bench,
           const PartSetup& setup = buzzer_type().default_setup())
        : Part(name, bench, setup) {}

    Speaker* speaker() override { return this; }
    std::vector<Readout> readouts(Time now) const override {
        return {{.name = "tone", .kind = Readout::Kind::Tone, .value = hertz(now), .unit = "Hz"}};
    }
    double hertz(Time now) const override;

private:
    void end_of_elaboration() override;
    void pins_changed(PortNet& net, LineMask changed, Time time) override;

    bool is_out_ = false;
    std::deque<Time> rises_;  // The latest of the present tone.
};

}  // namespace boardless
