// Microchip's headers say which port pins exist. Their other functions come from pinouts.tsv.
#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <set>

#include "peripherals/device/device_tables.hpp"
#include "sim/session/pack/chip_import.hpp"

namespace boardless::pack {
namespace {

constexpr int kPortLines = 16;

bool has_field(const Device& device, const std::string& registers, const std::string& field) {
    return std::ranges::any_of(alternatives(registers), [&](std::string_view name) {
        const RegisterInfo* info = device.find_register(name);
        return info != nullptr && info->find_field(field) != nullptr;
    });
}

bool has_bit(const RegisterInfo* info, int line) {
    return info != nullptr && std::ranges::any_of(info->fields, [&](const RegisterField& field) {
               return (field.mask() >> line & 1) != 0;
           });
}

/// A relative's pinout also lists functions of units that this chip lacks.
bool has_function(const Device& device, const PinInfo& pin, const std::string& function) {
    static const std::regex kNumbered("(AN|CN|OC|IC|INT|A?SDA|A?SCL|SCK|SDI|SDO|SS|U|T)([0-9]+)[A-Z]*");
    std::smatch parts;
    if (!std::regex_match(function, parts, kNumbered)) {
        return !function.starts_with("PM") || device.find_unit("pmp") != nullptr;
    }
    const std::string stem = parts[1];
    const std::string number = parts[2];
    if (stem == "AN") {
        const RegisterInfo* selects = device.find_register(fmt::format("ANSEL{0}|ANS{0}", pin.port));
        return selects != nullptr ? has_bit(selects, pin.line)
                                  : has_field(device, "AD1PCFGL|AD1PCFGH|AD1PCFG|ADPCFG", "PCFG|PCFG" + number);
    }
    if (stem == "CN") {
        return has_field(device, "CNEN1|CNEN2", function + "IE");
    }
    static const std::map<std::string, std::string> kUnits{{"OC", "oc"},   {"IC", "ic"},    {"INT", "int"},
                                                           {"U", "uart"},  {"T", "timer"},  {"SDA", "i2c"},
                                                           {"SCL", "i2c"}, {"ASDA", "i2c"}, {"ASCL", "i2c"}};
    const std::string kind = kUnits.contains(stem) ? kUnits.at(stem) : "spi";
    const bool is_remappable = has_field(device, "RPINR0|RPINR1|RPINR2|RPINR3|RPINR4", function + "R") ||
                               (kind == "spi" && has_field(device, "RPINR20|RPINR22", "SDI" + number + "R"));
    return !is_remappable && std::ranges::any_of(device.units, [&](const UnitInfo& unit) {
        return unit.kind == kind && unit.number == std::stoi(number);
    });
}

void add_port_pins(Device& device) {
    for (char port = 'A'; port <= 'K'; ++port) {
        const RegisterInfo* direction = device.find_register(fmt::format("TRIS{}", port));
        if (device.find_register(fmt::format("LAT{}", port)) == nullptr ||
            device.find_register(fmt::format("PORT{}", port)) == nullptr) {
            continue;
        }
        const RegisterInfo* inputs = device.find_register(fmt::format("PORT{}", port));
        for (int line = 0; line < kPortLines && direction != nullptr; ++line) {
            if (has_bit(direction, line) || has_bit(inputs, line)) {
                device.pins.push_back({fmt::format("R{}{}", port, line), port, line});
            }
        }
    }
}

/// On the E cores, a pin's remapping number follows from its port and line.
void number_remappable_pins(Device& device) {
    constexpr int kLastRegular = 127;
    for (PinInfo& pin : device.pins) {
        const int number = (pin.port - 'A' + 1) * kPortLines + pin.line;
        if (number <= kLastRegular) {
            pin.functions.push_back(fmt::format("RP{}", number));
        }
    }
}

}  // namespace

std::string add_pins(Device& device) {
    add_port_pins(device);
    if (device.family.ends_with('E')) {
        number_remappable_pins(device);
    }

    std::string source;
    bool fits = false;
    std::set<std::string> given;
    for (const TableRow& row : rows_of(
#include "pinouts.tsv.inc"
             )) {
        if (row.at(0) == "chips") {
            fits = std::regex_match(part_number(device.name), std::regex(row.at(1)));
            source = fits && source.empty() && row.size() > 2 ? row[2] : source;
        } else if (const auto pin = std::ranges::find(device.pins, row[0], &PinInfo::name);
                   fits && pin != device.pins.end()) {
            for (const std::string& function : split_list(row.at(1), ' ')) {
                if (has_function(device, *pin, function) && given.insert(function).second) {
                    pin->functions.push_back(function);
                }
            }
        }
    }
    if (device.numbered_pins("RP").empty()) {
        std::erase_if(device.units, [](const UnitInfo& unit) { return unit.kind == "pps"; });
    }
    if (device.numbered_pins("CN").empty()) {
        std::erase_if(device.units,
                      [](const UnitInfo& unit) { return unit.kind == "cn" && unit.text("variant") == "numbered"; });
    }
    return source;
}

}  // namespace boardless::pack
