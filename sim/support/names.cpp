#include "sim/support/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

namespace boardless {
namespace {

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

std::string nearest_name(std::string_view name, const std::vector<std::string>& choices) {
    constexpr std::size_t kLongestCompared = 128;
    const std::string wanted = to_lower(name.substr(0, kLongestCompared));
    const auto nearest = std::ranges::min_element(
        choices, {}, [&](const std::string& choice) { return edit_distance(wanted, to_lower(choice)); });
    return nearest == choices.end() ? std::string() : *nearest;
}

std::string suggest_name(std::string_view name, const std::vector<std::string>& choices) {
    constexpr std::size_t kMostListed = 10;
    if (choices.empty()) {
        return "; there is none to choose from";
    }
    std::string text = fmt::format("; did you mean '{}'?", nearest_name(name, choices));
    if (choices.size() > 1 && choices.size() <= kMostListed) {
        text += fmt::format(" The choices are {}", fmt::join(choices, ", "));
    }
    return text;
}

}  // namespace boardless
