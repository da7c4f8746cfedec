#include "sim/session/project/pin_names.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <optional>

#include "sim/support/names.hpp"

namespace boardless {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::size_t kWidestBus = 64;

/// "RD12" as "RD" and 12.
struct NumberedName {
    std::string stem;
    int number = 0;
};

std::optional<NumberedName> split_number(std::string_view name) {
    constexpr std::size_t kMostDigits = 4;
    const std::size_t start = name.find_last_not_of(kDigits) + 1;
    if (start == name.size() || name.size() - start > kMostDigits) {
        return std::nullopt;
    }
    return NumberedName{std::string(name.substr(0, start)), std::stoi(std::string(name.substr(start)))};
}

std::vector<std::string> expand_range(const TomlValue& item, const std::string& text) {
    const std::size_t dash = text.find('-');
    if (dash == std::string::npos || dash + 1 == text.size()) {
        return {text};
    }
    const std::optional<NumberedName> first = split_number(text.substr(0, dash));
    const std::optional<NumberedName> last = split_number(text.substr(dash + 1));
    // The end may leave out what the start has said: "RD0-7", "net:d0-d7".
    if (!first || !last ||
        !(last->stem.empty() || last->stem == first->stem || std::string(kNetPrefix) + last->stem == first->stem)) {
        item.fail(fmt::format(
            "'{}' is not a range within one port; write \"RD0-RD7\", or a list such as [\"RB0-RB3\", \"RD4-RD7\"]",
            item.text()));
    }
    std::vector<std::string> names;
    const int step = last->number < first->number ? -1 : 1;
    for (int number = first->number; number != last->number + step; number += step) {
        names.push_back(first->stem + std::to_string(number));
    }
    return names;
}

/// On a port that the chip has, the nearest pin by number; otherwise the nearest by spelling.
std::string suggest_pin(const std::string& name, const Device& device) {
    const std::optional<NumberedName> wanted = split_number(name);
    const PinInfo* nearest = nullptr;
    std::vector<std::string> names{"VDD", "GND"};
    for (const PinInfo& pin : device.pins) {
        names.push_back(pin.name);
        if (wanted && wanted->stem == std::string{'R', pin.port} &&
            (nearest == nullptr || std::abs(pin.line - wanted->number) < std::abs(nearest->line - wanted->number))) {
            nearest = &pin;
        }
    }
    if (nearest != nullptr) {
        return suggest_name(name, {nearest->name});
    }
    const std::string guess = nearest_name(name, names);
    return (are_alike(name, guess) ? suggest_name(name, {guess}) : "; name one such as \"RD0\".") +
           " A wire between parts is written \"net:NAME\"";
}

std::string resolve(const TomlValue& item, const std::string& lower_name, const Device& device) {
    if (lower_name.starts_with(kNetPrefix)) {
        if (lower_name == kNetPrefix || lower_name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_",
                                                                     kNetPrefix.size()) != std::string::npos) {
            item.fail(fmt::format("'{}' cannot name a wire; use letters, digits and _ after \"net:\"", item.text()));
        }
        return lower_name;
    }
    const std::string name = to_upper(lower_name);
    if (name == "VDD" || name == "GND") {
        return name;
    }
    if (name == "VCC" || name == "VSS") {
        return name == "VCC" ? "VDD" : "GND";
    }
    const PinInfo* pin = device.find_pin(name);
    if (pin == nullptr) {
        item.fail(fmt::format("the {} has no pin '{}'{}", device.name, name, suggest_pin(name, device)));
    }
    return pin->name;
}

}  // namespace

std::vector<std::string> read_lines(const TomlValue& value, const Device& device) {
    std::vector<std::string> lines;
    for (const TomlValue* item : value.items()) {
        std::string text = to_lower(item->text());
        std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\t'; });
        if (text.find(',') != std::string::npos) {
            item->fail("several pins go in a list, such as [\"RB0\", \"RD1-RD7\"]");
        }
        for (const std::string& name : expand_range(*item, text)) {
            lines.push_back(resolve(*item, name, device));
            if (lines.size() > kWidestBus) {
                value.fail(fmt::format("a bus has at most {} lines", kWidestBus));
            }
        }
    }
    if (lines.empty()) {
        value.fail("the list is empty; name a pin, or remove the key");
    }
    return lines;
}

}  // namespace boardless
