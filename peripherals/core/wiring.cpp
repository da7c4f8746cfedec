#include "peripherals/core/wiring.hpp"

namespace boardless {

Wiring::Wiring(FindingSink& findings, double supply_volts) : context_{findings, supply_volts} {
    PortNet& supply = add_net("supply");
    const Pin ground = add_line(supply, 0, "GND").pin();
    const Pin vdd = add_line(supply, 1, "VDD").pin();
    supply.drive(supply.add_driver("the supply"), ground.mask() | vdd.mask(), vdd.mask(), 0);
}

PortNet& Wiring::add_port(const std::string& prefix, LineMask present) {
    PortNet& net = add_net(prefix);
    for (int line = 0; line < PortNet::kLines; ++line) {
        if ((present >> line & 1) != 0) {
            add_line(net, line, prefix + std::to_string(line));
        }
    }
    return net;
}

PinInterface& Wiring::line(const std::string& name) {
    if (const auto known = lines_.find(name); known != lines_.end()) {
        return known->second;
    }
    const int line = wire_count_++ % PortNet::kLines;
    if (line == 0) {
        wires_ = &add_net("wires" + std::to_string(nets_.size()));
    }
    return add_line(*wires_, line, name);
}

std::optional<Pin> Wiring::find(std::string_view name) const {
    const auto found = lines_.find(name);
    return found == lines_.end() ? std::nullopt : std::optional(found->second.pin());
}

void Wiring::set_supply(bool is_on, Time time) {
    is_powered_ = is_on;
    for (const auto& watcher : supply_watchers_) {
        watcher(time);
    }
}

PortNet& Wiring::add_net(const std::string& name) {
    return *nets_.emplace_back(std::make_unique<PortNet>(name.c_str(), context_));
}

Wiring::Line& Wiring::add_line(PortNet& net, int line, const std::string& name) {
    net.name_line(line, name);
    return lines_.try_emplace(name, Pin{&net, line}).first->second;
}

}  // namespace boardless
