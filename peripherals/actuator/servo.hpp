#pragma once

#include <optional>

#include "peripherals/core/part.hpp"
#include "peripherals/core/part_type.hpp"

namespace boardless {

PartType servo_type();

/// A hobby servo. Its readout `angle` starts in the middle, and follows each pulse at once.
///
///     in  ->  high for a time from `min_pulse` to `max_pulse`
class Servo final : public Part, private PinListener {
public:
    PinPort in{"in"};

    Servo(const sc_core::sc_module_name& name, const Bench& bench,
          const PartSetup& setup = servo_type().default_setup());

    std::vector<Readout> readouts(Time /*now*/) const override {
        return {{.name = "angle", .value = angle_, .maximum = degrees_, .unit = "°"}};
    }
    void conclude(Time time) override;

private:
    void end_of_elaboration() override;
    void pins_changed(PortNet& net, LineMask changed, Time time) override;

    Time min_pulse_;
    Time max_pulse_;
    double degrees_;
    double angle_;
    std::optional<Time> rose_;
    std::optional<Time> ignored_pulse_;
    bool has_moved_ = false;
};

}  // namespace boardless
