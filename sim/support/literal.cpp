#include "sim/support/literal.hpp"

#include <algorithm>
#include <charconv>

namespace boardless {

const Literal* Literal::find(std::string_view key) const {
    const auto found = std::ranges::find(keys, key);
    return found == keys.end() ? nullptr : &items[found - keys.begin()];
}

std::optional<std::uint64_t> parse_digits(std::string_view digits, int base) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number, base);
    return error == std::errc() && end == digits.end() ? std::optional(number) : std::nullopt;
}

std::optional<Integer> parse_integer(std::string_view text) {
    const bool has_minus = text.starts_with('-');
    text.remove_prefix(has_minus || text.starts_with('+') ? 1 : 0);
    const int base = text.starts_with("0x") || text.starts_with("0X")   ? 16
                     : text.starts_with("0b") || text.starts_with("0B") ? 2
                                                                        : 10;
    const std::optional<std::uint64_t> magnitude = parse_digits(text.substr(base == 10 ? 0 : 2), base);
    return magnitude ? std::optional(Integer{has_minus && *magnitude != 0, *magnitude, base != 10}) : std::nullopt;
}

std::optional<double> parse_number(std::string_view text) {
    if (const std::optional<Integer> integer = parse_integer(text)) {
        return static_cast<double>(integer->magnitude) * (integer->negative ? -1 : 1);
    }
    if (text.starts_with('+')) {
        text.remove_prefix(1);
    }
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

}  // namespace boardless
