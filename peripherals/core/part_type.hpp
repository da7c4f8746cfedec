#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "peripherals/core/finding.hpp"
#include "peripherals/core/part.hpp"

namespace boardless {

class Timeline;
class Wiring;

/// A Duration is a Time, a Frequency is in hertz, and Paths are absolute.
using SettingValue = std::variant<bool, std::int64_t, std::string, std::vector<std::string>>;

struct SettingSpec {
    enum class Kind { Flag, Integer, Duration, Frequency, Choice, Text, Paths };
    std::string key;
    Kind kind = Kind::Flag;
    std::optional<SettingValue> fallback;  ///< Without one, the key is required.
    std::vector<std::string> choices;
    std::int64_t minimum = 0;
    std::int64_t maximum = INT64_MAX;
};

struct PinSpec {
    std::string name;
    int width = 1;
    bool required = true;
};

/// One `[parts.ID]` table, checked against its PartType and with every default filled in.
struct PartSetup {
    std::string id;
    std::string type;
    std::map<std::string, std::vector<std::string>> pins;  ///< Names for Wiring::wire(), lowest bit first.
    std::map<std::string, SettingValue> settings;
    std::string file;  ///< Where the table stands, for errors.
    int line = 0;

    bool flag(const std::string& key) const { return std::get<bool>(settings.at(key)); }
    std::int64_t number(const std::string& key) const { return std::get<std::int64_t>(settings.at(key)); }
    Time duration(const std::string& key) const { return static_cast<Time>(number(key)); }
    const std::string& text(const std::string& key) const { return std::get<std::string>(settings.at(key)); }
};

/// What every model on a board shares.
struct Bench {
    Timeline& timeline;
    Wiring& wiring;
    FindingSink& findings;
    std::uint64_t seed = 1;  ///< For power-on contents and contact bounce.
};

/// Describes a kind of part to the project reader, and makes one for a board.
struct PartType {
    std::string name;
    std::vector<PinSpec> pins;  ///< Empty if the part's own sources name its pins.
    std::vector<SettingSpec> settings;
    std::function<std::unique_ptr<Part>(const PartSetup&, Bench&)> make;
};

}  // namespace boardless
