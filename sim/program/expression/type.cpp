#include "sim/program/expression/type.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "sim/support/names.hpp"

namespace boardless {

std::uint64_t read_bits(std::span<const std::uint8_t> bytes, std::uint32_t first, int count) {
    std::uint64_t bits = 0;
    std::size_t at = first / 8;
    for (int shift = -static_cast<int>(first % 8); shift < std::min(count, 64) && at < bytes.size(); shift += 8, ++at) {
        bits |= shift < 0 ? bytes[at] >> -shift : std::uint64_t{bytes[at]} << shift;
    }
    return bits & low_ones(count);
}

Type Type::number(Kind kind, int bytes, int bit_width) {
    using enum TypeInfo::Kind;
    static const std::vector<TypeInfo> kNumbers{{Signed, "int", 2},       {Unsigned, "unsigned int", 2},
                                                {Signed, "char", 1},      {Unsigned, "unsigned char", 1},
                                                {Signed, "long", 4},      {Unsigned, "unsigned long", 4},
                                                {Signed, "long long", 8}, {Unsigned, "unsigned long long", 8},
                                                {Float, "float", 4},      {Float, "long double", 8},
                                                {Bool, "_Bool", 1}};
    const auto is_it = [&](const TypeInfo& info) { return info.kind == kind && info.bytes == bytes; };
    return {nullptr, *std::ranges::find_if(kNumbers, is_it), bit_width};
}

Type Type::void_pointer() {
    static const TypeInfo kVoidPointer{Kind::Pointer, "pointer", 2};
    return {nullptr, kVoidPointer, 0};
}

Type Type::pointer() const {
    Type result(program_, *info_, 0);
    result.indirections_ = indirections_ + 1;
    return result;
}

std::optional<Type> Type::target() const {
    if (indirections_ == 0) {
        return info_->target ? std::optional(Type(*program_, *info_->target)) : std::nullopt;
    }
    Type result = *this;
    --result.indirections_;
    return result;
}

std::string Type::name() const {
    constexpr int kMostStars = 8;  // Damaged debug information may have a pointer to itself.
    std::string suffix;
    Type type = *this;
    for (; type.kind() == Kind::Array; type = type.element()) {
        suffix += fmt::format("{}[{}]", suffix.empty() ? " " : "", type.count());
    }
    for (int stars = 0; type.kind() == Kind::Pointer; ++stars, type = *type.target()) {
        suffix.insert(0, " *");
        if (!type.target() || stars == kMostStars) {
            return "void" + suffix;
        }
    }
    const TypeInfo& info = *type.info_;
    return (!info.name.empty()          ? info.name
            : !info.typedefs.empty()    ? *info.typedefs.begin()
            : info.kind == Kind::Record ? "struct"
                                        : "enum") +
           suffix;
}

std::vector<Type::Member> Type::members() const {
    std::vector<Member> all;
    for (const MemberInfo& info : kind() == Kind::Record ? info_->members : std::span<const MemberInfo>()) {
        const Type type(*program_, info.type, info.bit_width);
        for (Member& member : info.name.empty() ? type.members() : std::vector{Member{info.name, type}}) {
            member.bit_offset += info.bit_offset;
            all.push_back(std::move(member));
        }
    }
    return all;
}

Type::Member Type::member(const std::string& name, const std::string& owner) const {
    if (kind() != Kind::Record) {
        throw ExpressionError(
            kind() == Kind::Pointer
                ? fmt::format("'{0}' is a pointer; write '{0}->{1}'", owner, name)
                : fmt::format("'{}' is not a struct or union, so it has no member '{}'", owner, name));
    }
    const std::vector<Member> all = members();
    const auto found = std::ranges::find(all, name, &Member::name);
    if (found == all.end()) {
        throw ExpressionError(
            fmt::format("'{}' has no member '{}'{}", owner, name, suggest_name(name, names_of(all, &Member::name))));
    }
    return *found;
}

const std::map<std::string, std::int64_t>& Type::constants() const {
    return (indirections_ == 0 ? info_ : void_pointer().info_)->values;
}

std::int64_t Type::to_integer(std::uint64_t stored) const {
    if (kind() == Kind::Float) {
        // C leaves the result undefined where it does not fit.
        const double real = to_real(stored);
        return real >= 0 && real < 0x1p64 ? static_cast<std::int64_t>(static_cast<std::uint64_t>(real))
               : std::abs(real) <= 0x1p63 ? static_cast<std::int64_t>(real)
                                          : 0;
    }
    const int unused = kind() == Kind::Signed ? std::clamp(64 - bits(), 0, 63) : 0;
    return static_cast<std::int64_t>(stored << unused) >> unused;
}

double Type::to_real(std::uint64_t stored) const {
    if (kind() == Kind::Float) {
        return bytes() == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(stored)) : std::bit_cast<double>(stored);
    }
    return kind() == Kind::Signed ? static_cast<double>(to_integer(stored)) : static_cast<double>(stored);
}

std::uint64_t Type::from_real(double real) const {
    return bytes() == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(real)) : std::bit_cast<std::uint64_t>(real);
}

}  // namespace boardless
