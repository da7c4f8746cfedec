#include "sim/program/expression/literals.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/support/names.hpp"

namespace boardless {
namespace {

std::optional<Value> real_literal(std::string text, const Type& double_type) {
    const bool has_suffix = text.ends_with('f') || text.ends_with('l');
    const Type type = has_suffix ? Type::number(Type::Kind::Float, text.ends_with('f') ? 4 : 8) : double_type;
    text.resize(text.size() - (has_suffix ? 1 : 0));
    const std::optional<double> number = parse_number(text);
    return number ? std::optional(Value::computed(type, type.from_real(*number))) : std::nullopt;
}

std::optional<Value> integer_literal(std::string_view text) {
    const std::string_view suffix = text.substr(text.find_last_not_of("ul") + 1);
    const int base = text.starts_with("0x") ? 16 : text.starts_with("0b") ? 2 : text.starts_with('0') ? 8 : 10;
    text.remove_suffix(suffix.size());
    const std::optional<std::uint64_t> number = parse_digits(text.substr(base == 16 || base == 2 ? 2 : 0), base);
    const auto longs = std::ranges::count(suffix, 'l');
    const bool is_unsigned = std::ssize(suffix) > longs;
    if (!number || longs > 2 || std::ssize(suffix) > longs + 1) {
        return std::nullopt;
    }
    // It takes the first type that holds it. A decimal with no U skips the unsigned ones.
    int bits = 16 << longs;
    while (bits < 64 && *number > low_ones(is_unsigned || base != 10 ? bits : bits - 1)) {
        bits *= 2;
    }
    const bool is_signed = !is_unsigned && *number <= low_ones(bits - 1);
    return Value::computed(Type::number(is_signed ? Type::Kind::Signed : Type::Kind::Unsigned, bits / 8), *number);
}

}  // namespace

Value number_literal(const std::string& token, const Type& double_type) {
    const std::string text = to_lower(token);
    const bool is_real = !text.starts_with("0x") && text.find_first_of(".e") != std::string::npos;
    const std::optional<Value> value = is_real ? real_literal(text, double_type) : integer_literal(text);
    return value ? *value : throw ExpressionError(fmt::format("'{}' is no number that C can hold", token));
}

Value character_literal(const std::string& token) {
    constexpr std::string_view kEscapes = "abfnrtv\\'\"?";
    constexpr std::string_view kEscaped = "\a\b\f\n\r\t\v\\'\"?";
    const std::string inner = token.size() > 2 && token.ends_with('\'') ? token.substr(1, token.size() - 2) : "";
    std::optional<std::uint64_t> code;
    if (!inner.starts_with('\\')) {
        code =
            inner.size() == 1 ? std::optional<std::uint64_t>(static_cast<unsigned char>(inner.front())) : std::nullopt;
    } else if (const std::size_t escape = kEscapes.find(inner.back());
               inner.size() == 2 && escape != std::string_view::npos) {
        code = kEscaped[escape];
    } else {
        code = inner.starts_with("\\x") ? parse_digits(inner.substr(2), 16) : parse_digits(inner.substr(1), 8);
    }
    if (!code || *code > UINT8_MAX) {
        throw ExpressionError(fmt::format("{} is not one character, such as 'a', '\\n' or '\\x7F'", token));
    }
    return Value::computed(Type(), static_cast<std::uint16_t>(static_cast<std::int8_t>(*code)));
}

}  // namespace boardless
