#include "peripherals/mcu/ports/change_notification.hpp"

#include <map>

namespace boardless {

ChangeNotification::ChangeNotification(const sc_core::sc_module_name& name, const UnitInfo& unit, PinMux& pins,
                                       InterruptController& interrupts)
    : Peripheral(name, pins.chip(), "change notification"), interrupt_(interrupts.connect("CNIF|IOCIF", *this)) {
    Register* const no_flags = &chip().registers.make_absent();
    if (unit.text("variant") == "numbered") {
        for (const auto& [number, pin] : pins.numbered_pins("CN")) {
            const std::string word = std::to_string(number / PortNet::kLines + 1);
            Register* const enables = setting("CNEN" + word);
            add(pins, {pin, static_cast<std::uint16_t>(1U << number % PortNet::kLines), enables, enables,
                       setting("CNPU" + word), setting("CNPD" + word), no_flags});
        }
        declare_unknown_pins(pins);
        return;
    }
    const bool has_edges = unit.text("variant") == "edges";
    for (const PinInfo& info : chip().device.pins) {
        const PortPin pin = *pins.find(info.name);
        const auto of_port = [&](const char* stem) { return setting(stem + std::string(1, info.port)); };
        add(pins, {pin, pin.mask(), of_port(has_edges ? "IOCP" : "CNEN"), of_port(has_edges ? "IOCN" : "CNEN"),
                   of_port("CNPU"), of_port("CNPD"), has_edges ? of_port("IOCF") : no_flags});
    }
    if (has_edges) {
        switched_on_ = setting("PADCON")->field("IOCON");
        flagged_ports_.on_read = [this](RegisterAccess& access) {
            access.value = 0;
            for (std::size_t i = 0; i < channels_.size(); ++i) {
                access.value |= channels_[i].flags->value != 0 ? 1U << (chip().device.pins[i].port - 'A') : 0;
            }
        };
    }
}

// The pins of a chip from a pack are taken from a relative, which may have fewer.
void ChangeNotification::declare_unknown_pins(const PinMux& pins) {
    const std::map<int, PortPin> known = pins.numbered_pins("CN");
    for (int number = 0; has_register("CNEN" + std::to_string(number / PortNet::kLines + 1)); ++number) {
        const std::string name = "CN" + std::to_string(number);
        const std::string word = std::to_string(number / PortNet::kLines + 1);
        if (!known.contains(number)) {
            unmodelled().declare({}, {{"the input " + name,
                                       {declare("CNEN" + word).field_if_present(name + "IE"),
                                        declare_if_present("CNPU" + word).field_if_present(name + "PUE")},
                                       "it is on no pin that is known"}});
        }
    }
}

Register* ChangeNotification::setting(const std::string& name) {
    Register& word = declare_if_present(name);
    word.on_write = [this, &word](RegisterAccess& access) {
        word.store(access);
        apply(access.time);
    };
    return &word;
}

void ChangeNotification::add(PinMux& pins, const Channel& channel) {
    channels_.push_back(channel);
    inputs_.emplace_back(pins, channel.pin.name(),
                         [this, channel](bool level, Cycle cycle) { take_edge(channel, level, cycle); });
}

void ChangeNotification::reset(Cycle /*cycle*/) {
    apply(chip().events.reached());
}

bool ChangeNotification::is_watched(const Channel& channel) const {
    return ((channel.on_rise->value | channel.on_fall->value) & channel.mask) != 0 &&
           (switched_on_ || !switched_on_.is_present());
}

void ChangeNotification::apply(Time time) {
    struct Pulls {
        Port* port = nullptr;
        LineMask up = 0;
        LineMask down = 0;
    };
    std::map<std::string, Pulls> pulled;  // By name, for an order that is the same in every run.
    for (std::size_t i = 0; i < channels_.size(); ++i) {
        const Channel& channel = channels_[i];
        inputs_[i].enable(is_watched(channel), time);
        Pulls& pulls = pulled[channel.pin.port->basename()];
        pulls.port = channel.pin.port;
        pulls.up |= (channel.pull_ups->value & channel.mask) != 0 ? channel.pin.mask() : 0;
        pulls.down |= (channel.pull_downs->value & channel.mask) != 0 ? channel.pin.mask() : 0;
    }
    for (const auto& [name, pulls] : pulled) {
        pulls.port->pull_up(pulls.up, time);
        pulls.port->pull_down(pulls.down, time);
    }
}

void ChangeNotification::take_edge(const Channel& channel, bool level, Cycle cycle) {
    if (((level ? channel.on_rise : channel.on_fall)->value & channel.mask) != 0) {
        channel.flags->value |= channel.mask;
        interrupt_.raise(cycle);
    }
}

Reason ChangeNotification::why_no_interrupt(int /*irq*/) const {
    Reason reason = switched_on_.is_present() && !switched_on_
                        ? why_off(switched_on_)
                        : "no change notification pin is enabled; set its bit in " + channels_.front().on_rise->name() +
                              " or the like";
    for (std::size_t i = 0; i < channels_.size() && reason; ++i) {
        if (is_watched(channels_[i])) {
            reason = channels_[i].pin.why_no_edge();
        }
    }
    return reason;
}

Reason ChangeNotification::why_frozen(const Register& word, std::uint16_t mask) const {
    const bool is_flag = &word == &flagged_ports_ || std::ranges::count(channels_, &word, &Channel::flags) != 0;
    return is_flag ? why_no_interrupt(0) : Peripheral::why_frozen(word, mask);
}

}  // namespace boardless
