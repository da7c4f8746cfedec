#include <algorithm>
#include "peripherals/bus/i2c_target.hpp"
#include "peripherals/display/modules/display_module.hpp"

namespace boardless {
namespace {

/// The pins that each of its buses needs.
std::vector<std::vector<std::string>> wirings_of(const ModuleSpec& spec) {
    using Pins = std::vector<std::string>;
    std::vector<Pins> wirings;
    if (spec.i2c_address != 0) {
        wirings.push_back({"sda", "scl"});
    }
    if (!spec.spi.empty()) {
        wirings.push_back(spec.has_rs ? Pins{"cs", "mosi", "sck"} : Pins{"cs", "dc", "mosi", "sck"});
    }
    if (!spec.parallel.empty()) {
        wirings.push_back(spec.has_rs ? Pins{"data", "rs", "e"} : Pins{"cs", "dc", "data", "e"});
    }
    return wirings;
}

std::vector<PinSpec> pins_of(const ModuleSpec& spec, const std::vector<std::vector<std::string>>& wirings) {
    std::vector<PinSpec> pins;
    for (const auto& wiring : wirings) {
        for (const std::string& name : wiring) {
            if (std::ranges::count(pins, name, &PinSpec::name) == 0) {
                const bool is_bus = name == "data";
                pins.push_back({name, is_bus ? 8 : 1, wirings.size() == 1, is_bus && spec.has_rs ? 4 : 0});
            }
        }
    }
    if (!spec.parallel.empty()) {
        pins.push_back({"rw", 1, false});
    }
    if (spec.technology == Display::Technology::ColorTft) {
        pins.push_back({"miso", 1, false});
    }
    if (spec.reset_pulse != 0) {
        pins.push_back({"reset", 1, false});
    }
    return pins;
}

}  // namespace

PartType module_type(const ModuleSpec& spec) {
    std::vector<SettingSpec> settings = spec.settings;
    if (spec.i2c_address != 0) {
        settings = I2cTarget::settings(spec.i2c_address, I2cTarget::Speed::Fast, std::move(settings));
    }
    if (spec.busy != 0) {
        settings.insert(
            settings.end(),
            {SettingSpec::duration("busy", spec.busy), SettingSpec::duration("busy_clear", spec.busy_clear),
             SettingSpec::duration("busy_at_start", spec.busy_at_start), SettingSpec::flag("drop_when_busy", false)});
    }
    if (!spec.parallel.empty()) {
        settings.push_back(SettingSpec::duration("tDHR", spec.read_hold));
    }
    for (const auto& rules : {spec.spi, spec.parallel, reset_rules(spec)}) {
        settings = with_limits(std::move(settings), rules);
    }
    const std::vector<std::vector<std::string>> wirings = wirings_of(spec);
    return {.name = spec.name,
            .pins = pins_of(spec, wirings),
            .settings = std::move(settings),
            .construct = constructor_of<DisplayModule>(&spec),
            .find_fault = spec.find_fault,
            .is_display = true,
            .wirings = wirings};
}

}  // namespace boardless
