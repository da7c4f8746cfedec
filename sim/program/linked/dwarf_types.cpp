#include "sim/program/linked/dwarf_types.hpp"

#include <dwarf.h>

#include <algorithm>

namespace boardless {
namespace {

using Kind = TypeInfo::Kind;

constexpr Dwarf_Word kLargestObject = 0x10000;
constexpr int kDeepestType = 64;

std::optional<TypeInfo> scalar_of(Dwarf_Die& type, int bytes) {
    const Dwarf_Word encoding = number_of(type, DW_AT_encoding).value_or(DW_ATE_unsigned);
    TypeInfo info{.kind = encoding == DW_ATE_float                                      ? Kind::Float
                          : encoding == DW_ATE_boolean                                  ? Kind::Bool
                          : encoding == DW_ATE_signed || encoding == DW_ATE_signed_char ? Kind::Signed
                                                                                        : Kind::Unsigned,
                  .name = name_of(type),
                  .bytes = bytes};
    if (dwarf_tag(&type) == DW_TAG_pointer_type) {
        info = {.kind = Kind::Pointer, .name = "pointer", .bytes = bytes != 0 ? bytes : 2};
    }
    for_each_child(type, [&](Dwarf_Die& constant) {
        Dwarf_Attribute attribute;
        if (Dwarf_Sword value = 0; dwarf_formsdata(dwarf_attr(&constant, DW_AT_const_value, &attribute), &value) == 0) {
            info.values[name_of(constant)] = value;
            info.kind = value < 0 ? Kind::Signed : info.kind;
        }
    });
    const bool is_valid = info.kind == Kind::Float ? bytes == 4 || bytes == 8 : info.bytes >= 1 && info.bytes <= 8;
    return is_valid ? std::optional(info) : std::nullopt;
}

/// A member's offset in bytes, which DWARF 2 gives as a location expression of one operation.
Dwarf_Word offset_of(Dwarf_Die& member) {
    Dwarf_Attribute attribute;
    Dwarf_Op* steps = nullptr;
    std::size_t count = 0;
    const bool is_given =
        dwarf_getlocation(dwarf_attr(&member, DW_AT_data_member_location, &attribute), &steps, &count) == 0;
    return is_given && count == 1 ? steps->number : 0;
}

}  // namespace

std::string name_of(Dwarf_Die& entry) {
    const char* name = dwarf_diename(&entry);
    return name != nullptr ? name : "";
}

std::optional<Dwarf_Word> number_of(Dwarf_Die& entry, unsigned attribute) {
    Dwarf_Attribute found;
    Dwarf_Word number = 0;
    return dwarf_formudata(dwarf_attr_integrate(&entry, attribute, &found), &number) == 0 ? std::optional(number)
                                                                                          : std::nullopt;
}

std::optional<TypeId> DwarfTypes::type_of(Dwarf_Die& entry, int depth) {
    Dwarf_Attribute attribute;
    Dwarf_Die type;
    if (depth > kDeepestType ||
        dwarf_formref_die(dwarf_attr_integrate(&entry, DW_AT_type, &attribute), &type) == nullptr) {
        return std::nullopt;
    }
    const auto [place, is_new] = known_.try_emplace(dwarf_dieoffset(&type));
    if (is_new) {
        place->second = convert(type, depth + 1);
    }
    return place->second;
}

std::optional<TypeId> DwarfTypes::convert(Dwarf_Die& type, int depth) {
    const int bytes = static_cast<int>(std::min(number_of(type, DW_AT_byte_size).value_or(0), kLargestObject));
    switch (dwarf_tag(&type)) {
        case DW_TAG_base_type:
        case DW_TAG_pointer_type:
        case DW_TAG_enumeration_type: {
            const std::optional<TypeInfo> scalar = scalar_of(type, bytes);
            if (scalar && scalar->kind == Kind::Pointer) {
                pointers_.emplace_back(types_.size(), type);
            }
            return scalar ? std::optional(add(*scalar)) : std::nullopt;
        }
        case DW_TAG_array_type:
            return array_of(type, depth);
        case DW_TAG_structure_type:
        case DW_TAG_union_type: {
            TypeInfo record{.kind = Kind::Record, .name = name_of(type), .bytes = bytes};
            for_each_child(type, [&](Dwarf_Die& member) { add_member(member, record, depth); });
            return bytes > 0 ? std::optional(add(std::move(record))) : std::nullopt;
        }
        case DW_TAG_subroutine_type:
            return std::nullopt;
        case DW_TAG_typedef: {
            const std::optional<TypeId> named = type_of(type, depth);
            if (named) {
                types_[*named].typedefs.insert(name_of(type));
            }
            return named;
        }
        default:
            return type_of(type, depth);  // A qualifier.
    }
}

std::optional<TypeId> DwarfTypes::array_of(Dwarf_Die& type, int depth) {
    std::vector<Dwarf_Word> counts;
    for_each_child(type,
                   [&](Dwarf_Die& range) { counts.push_back(number_of(range, DW_AT_upper_bound).value_or(-1) + 1); });
    std::optional<TypeId> element = type_of(type, depth);
    for (; !counts.empty(); counts.pop_back()) {
        const Dwarf_Word count = counts.back();
        if (!element || count == 0 || count > kLargestObject / types_[*element].bytes || counts.size() > kDeepestType) {
            return std::nullopt;
        }
        element = add({.kind = Kind::Array,
                       .bytes = types_[*element].bytes * static_cast<int>(count),
                       .element = *element,
                       .count = static_cast<int>(count)});
    }
    return element;
}

void DwarfTypes::add_member(Dwarf_Die& member, TypeInfo& record, int depth) {
    const std::optional<TypeId> type = dwarf_tag(&member) == DW_TAG_member ? type_of(member, depth) : std::nullopt;
    if (!type) {
        return;
    }
    const Dwarf_Word type_bits = 8 * static_cast<Dwarf_Word>(types_[*type].bytes);
    const Dwarf_Word width = number_of(member, DW_AT_bit_size).value_or(0);
    Dwarf_Word first = 8 * offset_of(member);
    if (width != 0) {
        // A bit-field's offset counts from the top bit of the word that holds it.
        first += 8 * number_of(member, DW_AT_byte_size).value_or(type_bits / 8) -
                 number_of(member, DW_AT_bit_offset).value_or(0) - width;
    }
    const Dwarf_Word room = 8 * static_cast<Dwarf_Word>(record.bytes);
    const bool is_valid = width == 0 || (width <= type_bits && types_[*type].kind <= Kind::Bool);
    if (is_valid && first < room && (width != 0 ? width : type_bits) <= room - first) {
        record.members.push_back({name_of(member), *type, static_cast<int>(first), static_cast<int>(width)});
    }
}

void DwarfTypes::follow_pointers() {
    while (!pointers_.empty()) {
        auto [pointer, entry] = pointers_.back();
        pointers_.pop_back();
        const std::optional<TypeId> target = type_of(entry);
        types_[pointer].target = target;
    }
}

TypeId DwarfTypes::add(TypeInfo type) {
    types_.push_back(std::move(type));
    return static_cast<TypeId>(types_.size() - 1);
}

}  // namespace boardless
