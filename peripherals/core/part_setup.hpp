#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "peripherals/core/source_place.hpp"
#include "peripherals/core/time.hpp"

namespace boardless {

/// A Duration is a Time, a Frequency is in hertz, and Paths are absolute.
using SettingValue = std::variant<bool, std::int64_t, double, std::string, std::vector<std::string>>;

/// One `[parts.ID]` table, checked against its PartType and with every default filled in.
struct PartSetup {
    std::string id;
    std::string type;
    std::map<std::string, std::vector<std::string>> pins;  ///< Names for Wiring::line(), lowest bit first.
    std::map<std::string, SettingValue> settings;
    std::map<std::string, std::string>
        typed_names;    ///< For single pins, in capitals: what the file says, such as "SDA1".
    SourcePlace place;  ///< Of the table, for errors.

    bool has_pin(const std::string& name) const { return pins.contains(name); }
    bool flag(const std::string& key) const { return std::get<bool>(settings.at(key)); }
    std::int64_t number(const std::string& key) const { return std::get<std::int64_t>(settings.at(key)); }
    Time duration(const std::string& key) const { return static_cast<Time>(number(key)); }
    const std::string& text(const std::string& key) const { return std::get<std::string>(settings.at(key)); }
};

}  // namespace boardless
