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
struct Pin;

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

    static SettingSpec flag(std::string key, bool fallback);
    static SettingSpec integer(std::string key, std::int64_t fallback, std::int64_t minimum, std::int64_t maximum);
    static SettingSpec duration(std::string key, Time fallback);
    /// The first choice is the default.
    static SettingSpec choice(std::string key, std::vector<std::string> choices);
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

    bool has_pin(const std::string& name) const { return pins.contains(name); }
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
    std::uint64_t seed = 1;    ///< For power-on contents and contact bounce.
    bool listen_only = false;  ///< Displays answer no reads: the lines come from a capture, which holds the answers.

    /// The line that a one-line pin of a part is wired to, or `otherwise` if the pin is left out.
    Pin pin(const PartSetup& setup, const std::string& name, const std::string& otherwise = "GND") const;
};

/// Describes a kind of part to the project reader, and makes one for a board.
struct PartType {
    std::string name;
    std::vector<PinSpec> pins;  ///< Empty if the part's own sources name its pins.
    std::vector<SettingSpec> settings;
    std::function<std::unique_ptr<Part>(const PartSetup&, Bench&)> make;
    /// Optional. Says what is wrong with pins and settings that are each valid but do not go together.
    std::function<std::optional<std::string>(const PartSetup&)> find_fault;

    /// No pins, and the default of every setting that has one.
    PartSetup default_setup(const std::string& id) const;
};

}  // namespace boardless
