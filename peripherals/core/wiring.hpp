#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "peripherals/core/pin.hpp"

namespace boardless {

/// All the lines of a board by name: the MCU's pins ("RD0"), "VDD", "GND", and wires between parts.
class Wiring {
public:
    explicit Wiring(FindingSink& findings);

    /// Adds the lines `prefix`0 to `prefix`15 that are in `present`.
    PortNet& add_port(const std::string& prefix, LineMask present);
    /// The line of that name; a new name makes a new wire.
    Pin wire(const std::string& name);
    std::optional<Pin> find(std::string_view name) const;
    const std::vector<std::unique_ptr<PortNet>>& nets() const { return nets_; }

private:
    PortNet& add_net(const std::string& name);
    Pin add_line(PortNet& net, int line, const std::string& name);

    FindingSink& findings_;
    std::vector<std::unique_ptr<PortNet>> nets_;
    std::map<std::string, Pin, std::less<>> pins_;
    PortNet* wires_ = nullptr;
    int wire_count_ = 0;
};

}  // namespace boardless
