#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "peripherals/core/port_net.hpp"

namespace boardless {

/// One line of a net.
struct Pin {
    PortNet* net = nullptr;
    int line = 0;

    LineMask mask() const { return static_cast<LineMask>(1U << line); }
    bool level() const { return (net->levels() & mask()) != 0; }
    bool floats() const { return (net->floating() & mask()) != 0; }
    const std::string& name() const { return net->line_name(line); }
    bool operator==(const Pin&) const = default;
};

/// Raises `floating-input`: the part `part_id` has sampled its pin `role` while nothing drives it.
void report_floating_pin(FindingSink& findings, std::string_view part_id, std::string_view role, Pin pin, Time time);

/// Up to 32 pins, lowest bit first, read and driven as one value wherever they are wired.
class PinBus {
public:
    /// Makes `owner` a driver of the pins' nets, at first driving nothing.
    PinBus(std::vector<Pin> pins, const std::string& owner);

    const std::vector<Pin>& pins() const { return pins_; }
    BusState state() const {
        BusState state;
        for (const Run& run : runs_) {
            state.add(run.net->state(), run.lines, run.shift);
        }
        return state;
    }
    std::uint32_t levels() const { return state().levels(); }
    std::uint32_t floating() const { return state().floating(); }

    /// Drives the `driven` bits to `levels` and lets go of the others.
    void drive(std::uint32_t driven, std::uint32_t levels, Time time);
    void pull_up(std::uint32_t pulled, Time time);
    void pull_down(std::uint32_t pulled, Time time);
    void relay(std::uint32_t high, std::uint32_t low, Time time);
    void listen(PinListener& listener) const;
    void add_live_driver(LiveDriver& driver, std::uint32_t bits = ~0U) const;

private:
    /// The pins of one net whose bits all lie `shift` above their lines, or below if it is negative.
    struct Run {
        PortNet* net;
        BusState lines;
        int shift;
    };

    LineMask scatter(const PortNet* net, std::uint32_t bits) const;

    std::vector<Pin> pins_;
    std::vector<Run> runs_;
    std::vector<std::pair<PortNet*, PortNet::DriverId>> drivers_;
};

/// A whole SPI word, most significant bit first. A master hands one over only once it has finished, and only if no
/// other pin moved meanwhile and every listener of its clock and output takes words; otherwise it sends the edges.
struct SerialWord {
    Pin clock;
    Pin output;
    Pin input;
    Time start = 0;     ///< When the first bit goes out.
    Time bit_time = 0;  ///< Each bit is valid at its middle, on the sampling edge.
    int bits = 8;
    std::uint16_t data = 0;
    bool clock_idles_high = false;
    bool sampled_on_rise = true;
};

}  // namespace boardless
