// From a Value to text and JSON.

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "sim/program/expression/value.hpp"

namespace boardless {
namespace {

using Style = Value::Style;

constexpr int kLongestText = 80;

bool is_printable(std::int64_t code) {
    return code >= ' ' && code <= '~';
}

/// The text that starts at `first`, and ends at a zero or after `count` characters.
std::string quoted_text(Value first, int count) {
    std::string text = "\"";
    for (; count > 0 && first.bits() != 0; --count, first.location.bit_address += 8) {
        if (text.size() > kLongestText) {
            return text + "…";
        }
        const auto code = static_cast<std::uint8_t>(first.bits());
        text += is_printable(code) && code != '\\' && code != '"' ? fmt::format("{:c}", code)
                                                                  : fmt::format("\\x{:02X}", code);
    }
    return text + '"';
}

std::string decimal_text(const Value& value) {
    if (value.type.kind() != Type::Kind::Float) {
        return value.type.kind() == Type::Kind::Signed ? std::to_string(value.integer()) : std::to_string(value.bits());
    }
    const double number = value.number();
    return std::isnan(number)        ? "nan"
           : value.type.bytes() == 4 ? fmt::format("{}", static_cast<float>(number))
                                     : fmt::format("{}", number);
}

std::string scalar_text(const Value& value, Style style) {
    const Type& type = value.type;
    if (style == Style::Plain || type.kind() == Type::Kind::Float) {
        return decimal_text(value);
    }
    const std::int64_t number = value.integer();
    if (type.kind() == Type::Kind::Pointer) {
        const bool is_text =
            value.has_parts() && type.target()->is_char() && number >= value.target->device().memory.ram_start;
        return fmt::format("0x{:04X}{}", number,
                           is_text ? " " + quoted_text(value.parts().front().value, INT32_MAX) : "");
    }
    if (style == Style::Hex) {
        return fmt::format("0x{:0{}X}", value.bits(), (type.bits() + 3) / 4);
    }
    for (const auto& [constant, its_number] : type.constants()) {
        if (its_number == number) {
            return constant;
        }
    }
    return decimal_text(value) + (type.is_char() && is_printable(number) ? fmt::format(" '{:c}'", number) : "");
}

}  // namespace

std::string Value::text(Style style) const {
    if (location.home == Location::Home::OptimisedOut) {
        return "<optimised out>";
    }
    if (type.is_scalar()) {
        return scalar_text(*this, style);
    }
    const bool is_array = type.kind() == Type::Kind::Array;
    const bool is_whole = style == Style::Plain;
    if (is_array && !is_whole && type.element().is_char()) {
        return quoted_text({target, name, type.element(), location}, type.count());
    }
    std::string list;
    for (const auto& [label, part] : parts(is_whole ? INT32_MAX : kLongestText)) {
        if (!is_whole && list.size() > 2 * std::size_t{kLongestText}) {
            list += ", …";
            break;
        }
        list += (list.empty() ? "" : ", ") + (is_array ? "" : label + ": ") + part.text(style);
    }
    return is_array ? "[" + list + "]" : "{" + list + "}";
}

nlohmann::ordered_json Value::json() const {
    using Json = nlohmann::ordered_json;
    if (type.kind() == Type::Kind::Float) {
        // By way of text, so that 0.1f is 0.1 and not 0.10000000149.
        return std::isfinite(number()) ? Json(parse_number(text()).value_or(0)) : Json(text());
    }
    if (type.is_scalar()) {
        return type.kind() == Type::Kind::Signed ? Json(integer()) : Json(bits());
    }
    Json result = type.kind() == Type::Kind::Array ? Json::array() : Json::object();
    for (const auto& [label, part] : parts()) {
        (result.is_array() ? result.emplace_back() : result[label]) = part.json();
    }
    return result;
}

}  // namespace boardless
