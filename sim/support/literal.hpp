#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace boardless {

/// A value as the user wrote it. What it means depends on the C type that it meets.
struct Literal {
    enum class Kind { Scalar, List, Record };
    Kind kind = Kind::Scalar;
    std::string text;               ///< Scalar: a number, an enum constant, a character, or text for a char array.
    std::vector<Literal> items;     ///< List and Record.
    std::vector<std::string> keys;  ///< Record: one for each item.
    int line = 0;                   ///< Where it stands in its file; for an item of a Record, where its key does.
    bool is_quoted = false;         ///< Makes digits text, for a char or an array of them.

    static Literal scalar(std::string text) { return {Kind::Scalar, std::move(text), {}, {}}; }
    bool is_blank() const { return kind == Kind::Scalar && text.empty(); }
    /// The item of a Record under `key`, or null.
    const Literal* find(std::string_view key) const;
};

struct Integer {
    bool negative = false;
    std::uint64_t magnitude = 0;
    bool is_pattern = false;  ///< Written in hex or binary, so it may stand for the bits of a signed value.
};

/// Nothing unless all of `digits` is a number in that base, with no sign or prefix.
std::optional<std::uint64_t> parse_digits(std::string_view digits, int base = 10);
/// Decimal, `0x` or `0b`, with an optional sign.
std::optional<Integer> parse_integer(std::string_view text);
/// An integer as above, or a decimal fraction with an optional exponent.
std::optional<double> parse_number(std::string_view text);

}  // namespace boardless
