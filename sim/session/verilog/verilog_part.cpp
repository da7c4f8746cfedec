#include "sim/session/verilog/verilog_part.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <list>

#include "peripherals/core/part.hpp"
#include "sim/session/verilog/design_abi.hpp"
#include "sim/session/verilog/verilate.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/names.hpp"

namespace boardless {
namespace {

using Direction = DesignPort::Direction;

constexpr int kWidestPort = 32;
constexpr std::int64_t kFastestClock = 100'000'000;

std::uint32_t get(const DesignPort& port) {
    std::uint32_t value = 0;
    std::memcpy(&value, port.value, std::min(port.bytes, sizeof value));
    return value;
}

void set(const DesignPort& port, std::uint32_t value) {
    std::memcpy(port.value, &value, std::min(port.bytes, sizeof value));
}

class VerilogPart final : public Part, private PinListener {
public:
    VerilogPart(const sc_core::sc_module_name& name, const Bench& bench, const PartSetup& setup)
        : Part(name, bench, setup),
          library_(verilate(setup)),
          design_(make_design()),
          ports_(design_->ports()),
          clock_hertz_(setup.number("clock")),
          next_edge_(bench.timeline, [this](Time due) { clock_edge(due); }) {
        if (clock_hertz_ != 0) {
            clock_ = &require_port(setup, setup.text("clock_port"), 1);
            if (clock_->direction != Direction::In || setup.pins.contains(clock_->name)) {
                throw error(setup,
                            fmt::format("the clock needs '{}' to be an input that no pin is wired to", clock_->name));
            }
            next_edge_.set(time_of_edge(1));
        }
        for (const auto& [pin, lines] : setup.pins) {
            const DesignPort& port = require_port(setup, pin, lines.size());
            (port.direction == Direction::In ? inputs_ : outputs_).emplace_back(port, find_port(pin + "_oe"));
        }
        for (const DesignPort& port : ports_) {
            if (port.direction == Direction::In && &port != clock_ && !setup.pins.contains(port.name)) {
                throw error(setup,
                            fmt::format("input '{}' is not wired; give it a pin, \"VDD\" or \"GND\"", port.name));
            }
        }
    }

private:
    struct Connection {
        Connection(const DesignPort& its_port, const DesignPort* its_enable)
            : port(its_port), enable(its_enable), ports(port.name.c_str(), port.width) {}

        const DesignPort& port;
        const DesignPort* enable;
        PinPorts ports;
        std::optional<PinBus> pins;
    };

    Design* make_design() const { return reinterpret_cast<Design* (*)()>(library_->symbol(kMakeDesignSymbol))(); }

    static InputError error(const PartSetup& setup, const std::string& message) {
        return {setup.place, fmt::format("parts.{}: {}", setup.id, message)};
    }

    const DesignPort* find_port(const std::string& name) const {
        const auto found = std::ranges::find(ports_, name, &DesignPort::name);
        return found == ports_.end() ? nullptr : &*found;
    }

    const DesignPort& require_port(const PartSetup& setup, const std::string& name, std::size_t width) const {
        const DesignPort* port = find_port(name);
        if (port == nullptr) {
            throw error(setup, fmt::format("{} has no port '{}'{}", setup.text("top"), name,
                                           suggest_name(name, names_of(ports_, &DesignPort::name))));
        }
        if (port->direction == Direction::InOut) {
            throw error(
                setup,
                fmt::format("'{0}' is an inout; use an input, and an output with an enable such as '{0}_oe'", name));
        }
        if (port->width > kWidestPort) {
            throw error(setup, fmt::format("'{}' is wider than {} bits; split it", name, kWidestPort));
        }
        if (static_cast<std::size_t>(port->width) != width) {
            throw error(setup,
                        fmt::format("'{}' has {} bits; wire as many lines to it, not {}", name, port->width, width));
        }
        return *port;
    }

    void connect(Connection& connection) const {
        std::vector<Pin> pins;
        for (const PinPort& port : connection.ports) {
            pins.push_back(port.pin());
        }
        connection.pins.emplace(pins, id());
    }

    void end_of_elaboration() override {
        for (Connection& input : inputs_) {
            connect(input);
            input.pins->listen(*this);
        }
        for (Connection& output : outputs_) {
            connect(output);
        }
        follow_inputs(0);
        bench().wiring.watch_supply([this](Time time) { follow_inputs(time); });
    }

    void lose_power(Time time) override {
        design_.reset();
        design_.reset(make_design());
        std::ranges::copy(design_->ports(), ports_.begin());  // In place, because the connections refer to them.
        has_ended_ = false;
        started_ = time;
        edges_ = 0;
        next_edge_.set(clock_ != nullptr ? time_of_edge(1) : kNever);
    }

    void pins_changed(PortNet& /*net*/, LineMask /*changed*/, Time time) override { follow_inputs(time); }

    Time time_of_edge(std::uint64_t edge) const {
        return started_ + static_cast<Time>(Wide{edge} * kSecond / (2 * clock_hertz_));
    }

    void clock_edge(Time time) {
        set(*clock_, ++edges_ % 2);
        next_edge_.set(time_of_edge(edges_ + 1));
        follow_inputs(time);
    }

    void follow_inputs(Time time) {
        if (has_ended_ || !bench().wiring.is_powered()) {
            return;
        }
        for (const Connection& input : inputs_) {
            set(input.port, input.pins->levels());
        }
        try {
            design_->settle();
        } catch (const std::runtime_error& reason) {
            end(reason.what(), time);
            return;
        }
        for (Connection& output : outputs_) {
            std::uint32_t driven = ~0U;
            if (output.enable != nullptr) {
                driven = output.enable->width == 1 ? 0U - get(*output.enable) : get(*output.enable);
            }
            output.pins->drive(driven, get(output.port), time);
        }
    }

    void end(const std::string& reason, Time time) {
        has_ended_ = true;
        next_edge_.cancel();
        bench().findings.report(
            {.code = DiagnosticCode::VerilogStopped, .subject = id(), .time = time, .describe = [&] {
                 return fmt::format("the design of '{}' has stopped, and its outputs stay as they are: {}", id(),
                                    reason);
             }});
    }

    std::shared_ptr<const SharedLibrary> library_;
    std::unique_ptr<Design> design_;
    std::vector<DesignPort> ports_;
    std::list<Connection> inputs_;
    std::list<Connection> outputs_;
    const DesignPort* clock_ = nullptr;
    std::uint64_t clock_hertz_;
    Time started_ = 0;
    std::uint64_t edges_ = 0;
    Alarm next_edge_;
    bool has_ended_ = false;
};

}  // namespace

PartType verilog_type() {
    using Kind = SettingSpec::Kind;
    return {
        .name = "verilog",
        .settings = {{.key = "sources", .kind = Kind::Paths},
                     {.key = "top", .kind = Kind::Text},
                     {.key = "clock", .kind = Kind::Frequency, .fallback = std::int64_t{0}, .maximum = kFastestClock},
                     {.key = "clock_port", .kind = Kind::Text, .fallback = std::string("clk")}},
        .construct = constructor_of<VerilogPart>()};
}

}  // namespace boardless
