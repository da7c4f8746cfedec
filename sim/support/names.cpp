#include "sim/support/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

namespace boardless {
namespace {

constexpr std::size_t kLongestCompared = 128;

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
        }
    }
    return row.back();
}

}  // namespace

std::string to_lower(std::string_view text) {
    std::string result(text);
    std::ranges::transform(result, result.begin(), [](unsigned char c) { return std::tolower(c); });
    return result;
}

std::string to_upper(std::string_view text) {
    std::string result(text);
    std::ranges::transform(result, result.begin(), [](unsigned char c) { return std::toupper(c); });
    return result;
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view kBlanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
    return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::string macro_name(std::string_view definition) {
    return std::string(definition.substr(0, definition.find_first_of("=(")));
}

std::string nearest_name(std::string_view name, const std::vector<std::string>& choices) {
    const std::string wanted = to_lower(name.substr(0, kLongestCompared));
    const auto nearest = std::ranges::min_element(
        choices, {}, [&](const std::string& choice) { return edit_distance(wanted, to_lower(choice)); });
    return nearest == choices.end() ? std::string() : *nearest;
}

bool are_alike(std::string_view name, std::string_view other) {
    constexpr std::size_t kEditsOfASwap = 2;
    name = name.substr(0, kLongestCompared);
    return edit_distance(to_lower(name), to_lower(other)) <=
           std::max(kEditsOfASwap, std::max(name.size(), other.size()) / 2);
}

std::string suggest_name(std::string_view name, const std::vector<std::string>& choices) {
    constexpr std::size_t kMostListedBesideAGuess = 10;
    constexpr std::size_t kMostListed = 24;
    if (choices.empty()) {
        return "; there is none to choose from";
    }
    const std::string nearest = nearest_name(name, choices);
    if (choices.size() > 1 && !are_alike(name, nearest)) {
        return choices.size() <= kMostListed ? fmt::format("; the choices are {}", fmt::join(choices, ", "))
                                             : "; none has a name like it";
    }
    std::string text = fmt::format("; did you mean '{}'?", nearest);
    if (choices.size() > 1 && choices.size() <= kMostListedBesideAGuess) {
        text += fmt::format(" The choices are {}", fmt::join(choices, ", "));
    }
    return text;
}

}  // namespace boardless
