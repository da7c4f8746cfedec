#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "peripherals/core/pin_port.hpp"

namespace boardless {

/// All the lines of a board by name: the MCU's pins ("RD0"), "VDD", "GND", and wires between parts.
class Wiring {
public:
    Wiring(FindingSink& findings, double supply_volts);

    /// Adds the lines `prefix`0 to `prefix`15 that are in `present`.
    PortNet& add_port(const std::string& prefix, LineMask present);
    /// The line of that name, for a port to be bound to. A new name makes a new wire.
    PinInterface& line(const std::string& name);
    Pin wire(const std::string& name) { return line(name).pin(); }
    Pin ground() { return wire("GND"); }
    Pin supply() { return wire("VDD"); }
    std::optional<Pin> find(std::string_view name) const;
    const std::vector<std::unique_ptr<PortNet>>& nets() const { return nets_; }

    double supply_volts() const { return context_.supply_volts; }
    bool is_powered() const { return is_powered_; }
    /// Takes the supply away or brings it back, in no time. Pins that move in between mean nothing to the parts.
    void set_supply(bool is_on, Time time);
    /// `watcher` hears of both, for as long as the wiring lasts. Watchers are called in the order they joined.
    void watch_supply(std::function<void(Time)> watcher) { supply_watchers_.push_back(std::move(watcher)); }

    DeferredEdges& deferred_edges() { return context_.deferred_edges; }

    /// A part on an I2C bus. Only messages use this.
    struct I2cStation {
        Pin data;
        std::string part;
        unsigned address = 0;
    };
    std::vector<I2cStation> i2c_stations;

private:
    class Line : public PinInterface {
    public:
        explicit Line(Pin pin) : pin_(pin) {}
        Pin pin() const override { return pin_; }

    private:
        Pin pin_;
    };

    PortNet& add_net(const std::string& name);
    Line& add_line(PortNet& net, int line, const std::string& name);

    NetContext context_;
    std::vector<std::unique_ptr<PortNet>> nets_;
    std::map<std::string, Line, std::less<>> lines_;
    PortNet* wires_ = nullptr;
    int wire_count_ = 0;
    bool is_powered_ = true;
    std::vector<std::function<void(Time)>> supply_watchers_;
};

}  // namespace boardless
