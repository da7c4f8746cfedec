#include "sim/support/quantities.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "sim/support/names.hpp"

namespace boardless {
namespace {

struct Unit {
    std::string_view name;
    std::uint64_t size;
};

constexpr std::array<Unit, 6> kTimeUnits{{{"s", kSecond},
                                          {"ms", kMillisecond},
                                          {"us", kMicrosecond},
                                          {"ns", kNanosecond},
                                          {"\u00B5s", kMicrosecond},
                                          {"\u03BCs", kMicrosecond}}};
constexpr std::array<Unit, 3> kFrequencyUnits{{{"hz", 1}, {"khz", 1'000}, {"mhz", 1'000'000}}};

/// Works in whole numbers, so that "7.37 MHz" is exact.
std::optional<std::uint64_t> parse_quantity(std::string_view text, std::span<const Unit> units, std::uint64_t limit) {
    text = trimmed(text);
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789."));
    const auto unit = std::ranges::find(units, to_lower(trimmed(text.substr(digits.size()))), &Unit::name);
    if (unit == units.end() || digits.empty() || digits == "." || std::ranges::count(digits, '.') > 1) {
        return std::nullopt;
    }
    const std::size_t point = std::min(digits.find('.'), digits.size());
    std::uint64_t value = 0;
    for (const char digit : digits.substr(0, point)) {
        value = value * 10 + static_cast<unsigned>(digit - '0');
        if (value > limit / unit->size) {
            return std::nullopt;
        }
    }
    value *= unit->size;
    std::uint64_t place = unit->size;
    for (const char digit : digits.substr(std::min(point + 1, digits.size()))) {
        place /= 10;
        value += place * static_cast<unsigned>(digit - '0');
    }
    return value;
}

}  // namespace

std::optional<Time> parse_duration(std::string_view text) {
    return parse_quantity(text, kTimeUnits, kSecond * 100 * 24 * 3600);
}

std::optional<std::uint64_t> parse_frequency(std::string_view text) {
    return parse_quantity(text, kFrequencyUnits, 1'000'000'000);
}

std::string format_duration(Time time) {
    const auto* const nanoseconds = kTimeUnits.begin() + 3;
    const Unit& unit = *std::find_if(kTimeUnits.begin(), nanoseconds, [&](const Unit& u) { return time >= u.size; });
    // Adding the unit keeps the fraction's leading zeros.
    std::string fraction = std::to_string(time % unit.size + unit.size).substr(1);
    fraction.erase(fraction.find_last_not_of('0') + 1);
    return fmt::format("{}{}{}{}", time / unit.size, fraction.empty() ? "" : ".", fraction, unit.name);
}

}  // namespace boardless
