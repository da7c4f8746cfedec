#pragma once

#include <elfutils/libdw.h>

#include <map>
#include <optional>

#include "sim/program/program.hpp"

namespace boardless {

// An entry's attributes, or those of the declaration that it stands for.
std::string name_of(Dwarf_Die& entry);
std::optional<Dwarf_Word> number_of(Dwarf_Die& entry, unsigned attribute);

template <typename Visit>
void for_each_child(Dwarf_Die& parent, Visit visit) {
    Dwarf_Die child;
    for (int status = dwarf_child(&parent, &child); status == 0; status = dwarf_siblingof(&child, &child)) {
        visit(child);
    }
}

/// Turns DWARF's types into a Program's. It drops any member that would lie outside its struct.
class DwarfTypes {
public:
    explicit DwarfTypes(std::vector<TypeInfo>& types) : types_(types) {}

    /// The type of a variable or member. Nothing if it is incomplete or makes no sense.
    std::optional<TypeId> type_of(Dwarf_Die& entry, int depth = 0);
    /// Gives the pointers their targets. That comes last, since a struct may point to itself.
    void follow_pointers();

private:
    std::optional<TypeId> convert(Dwarf_Die& type, int depth);
    std::optional<TypeId> array_of(Dwarf_Die& type, int depth);
    void add_member(Dwarf_Die& member, TypeInfo& record, int depth);
    TypeId add(TypeInfo type);

    std::vector<TypeInfo>& types_;
    std::map<Dwarf_Off, std::optional<TypeId>> known_;
    std::vector<std::pair<TypeId, Dwarf_Die>> pointers_;
};

}  // namespace boardless
