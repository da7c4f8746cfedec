#include "peripherals/mcu/ports/pin_remapping.hpp"

#include <fmt/format.h>

namespace boardless {

PinRemapping::PinRemapping(const sc_core::sc_module_name& name, const UnitInfo& unit, PinMux& pins)
    : Peripheral(name, pins.chip(), "pin remapping") {
    for (const RegisterInfo& info : chip().device.registers) {
        if (info.name.starts_with("RPINR") || info.name.starts_with("RPOR")) {
            declare_choices(info, unit, pins);
        }
    }
    for (const auto& [signal_name, number] : unit.settings) {
        for (PinSignal* signal : pins.signals_named(signal_name)) {
            if (!signal->pin()) {
                signal->make_remappable(fmt::format("write {} to the RPnR field of its pin", number));
                outputs_.push_back({signal, static_cast<unsigned>(unit.integer(signal_name))});
            }
        }
    }
}

void PinRemapping::declare_choices(const RegisterInfo& info, const UnitInfo& unit, const PinMux& pins) {
    Register& word = declare(info.name);
    word.on_write = [this, &word](RegisterAccess& access) { write(word, access); };
    for (const RegisterField& field : info.fields) {
        const std::string name = field.name.substr(0, field.name.size() - 1);  // "U1RX" of "U1RXR".
        if (field.width == 1) {
            continue;
        }
        if (info.name.starts_with("RPOR")) {
            output_pins_.push_back({name, Field(word, field)});
        } else if (!unit.settings.contains(name)) {
            for (PinSignal* signal : pins.signals_named(name)) {
                inputs_.push_back({signal, Field(word, field)});
                signal->make_remappable("write its pin's RP number to " + inputs_.back().pin_number.label());
            }
        }
    }
}

void PinRemapping::write(Register& word, const RegisterAccess& access) {
    if (!locked_) {
        word.store(access);
        route(access.time);
    } else if (((word.value ^ access.value) & access.mask & word.writable) != 0) {
        report(Severity::Warning, DiagnosticCode::LostData, access.time, [&] {
            return fmt::format(
                "{} ignores this write, because {} is set; {}", word.name(), locked_.label(),
                chip().config_choice("IOL1WAY") == "ON"
                    ? "route all pins before locking them, or set IOL1WAY = OFF in the configuration words"
                    : "clear it first with __builtin_write_OSCCONL()");
        });
    }
}

void PinRemapping::route(Time time) {
    for (const auto& [signal, pin_number] : inputs_) {
        signal->route_to(fmt::format("RP{}", pin_number.get()), time);
    }
    for (const Output& output : outputs_) {
        const auto is_chosen = [&](const OutputPin& pin) { return pin.output_number.get() == output.number; };
        const auto first = std::ranges::find_if(output_pins_, is_chosen);
        output.signal->route_to(first != output_pins_.end() ? first->function : "", time);
        if (std::ranges::count_if(output_pins_, is_chosen) > 1) {
            unmodelled().report("an output on several pins", "only " + first->function + " gets it", time);
        }
    }
}

}  // namespace boardless
