#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "sim/program/program.hpp"

namespace boardless {

/// An expression that is wrong or cannot be read, or a value that its type cannot hold. what() says what to change;
/// the caller knows the file and line.
class ExpressionError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

constexpr std::uint64_t low_ones(int count) {
    return count >= 64 ? UINT64_MAX : (std::uint64_t{1} << count) - 1;
}

/// Up to 64 bits of little-endian memory. Those past its end are 0.
std::uint64_t read_bits(std::span<const std::uint8_t> bytes, std::uint32_t first, int count);

/// A C type: one of a Program's, which must outlive it, or one that an operator makes.
class Type {
public:
    using Kind = TypeInfo::Kind;
    struct Member;

    Type() : Type(number(Kind::Signed, 2)) {}
    Type(const Program& program, TypeId id, int bit_width = 0) : Type(&program, program.types.at(id), bit_width) {}
    /// A type of C's own. It is a bit-field if `bit_width` is not 0.
    static Type number(Kind kind, int bytes, int bit_width = 0);
    static Type void_pointer();
    Type pointer() const;

    Kind kind() const { return indirections_ > 0 ? Kind::Pointer : info_->kind; }
    int bytes() const { return indirections_ > 0 ? 2 : info_->bytes; }
    int bits() const { return bit_width_ != 0 ? bit_width_ : 8 * bytes(); }
    bool is_scalar() const { return kind() != Kind::Array && kind() != Kind::Record; }
    bool is_integer() const { return kind() == Kind::Signed || kind() == Kind::Unsigned || kind() == Kind::Bool; }
    bool is_char() const { return is_integer() && info_->name == "char"; }
    /// As C writes it: "unsigned char [8]", "Point *".
    std::string name() const;

    // Of an array. The count is 0 if it is not known.
    int count() const { return kind() == Kind::Array ? info_->count : 0; }
    Type element() const { return {*program_, info_->element}; }
    /// Nothing unless it points to an object of a complete type.
    std::optional<Type> target() const;
    /// Of a struct or union, with those of its anonymous members.
    std::vector<Member> members() const;
    /// Throws ExpressionError, which calls the struct `owner`.
    Member member(const std::string& name, const std::string& owner) const;
    /// Of an enum.
    const std::map<std::string, std::int64_t>& constants() const;

    // Between a scalar's bits, as the chip stores them, and its value.
    std::int64_t to_integer(std::uint64_t stored) const;
    double to_real(std::uint64_t stored) const;
    std::uint64_t from_real(double real) const;  ///< Of a floating type.

private:
    Type(const Program* program, const TypeInfo& info, int bit_width)
        : program_(program), info_(&info), bit_width_(bit_width) {}

    const Program* program_;
    const TypeInfo* info_;
    int bit_width_;
    int indirections_ = 0;  // The stars that follow `info_`.
};

struct Type::Member {
    std::string name;
    Type type;
    int bit_offset = 0;
};

}  // namespace boardless
