#include "sim/program/program.hpp"

#include <set>

namespace boardless {

std::vector<FunctionId> Program::find_functions(std::string_view name) const {
    std::vector<FunctionId> found;
    for (FunctionId id = 0; id < functions.size(); ++id) {
        if (functions[id].name == name) {
            found.push_back(id);
        }
    }
    return found;
}

std::vector<std::string> Program::function_names() const {
    std::set<std::string> names;
    for (const FunctionInfo& function : functions) {
        names.insert(function.name);
    }
    return {names.begin(), names.end()};
}

void Program::add_registers(const Device& chip) {
    const auto add_type = [this](TypeInfo type) {
        types.push_back(std::move(type));
        return static_cast<TypeId>(types.size() - 1);
    };
    const TypeId word = add_type({.kind = TypeInfo::Kind::Unsigned, .name = "unsigned int", .bytes = 2});
    const TypeId byte = add_type({.kind = TypeInfo::Kind::Unsigned, .name = "unsigned char", .bytes = 1});
    for (std::size_t i = 0; i < chip.registers.size(); ++i) {
        const RegisterInfo& info = chip.registers[i];
        const TypeId whole = chip.is_byte_wide(i) ? byte : word;
        registers.push_back({.name = info.name, .address = info.address, .type = whole});
        if (!info.fields.empty()) {
            TypeInfo bits{.kind = TypeInfo::Kind::Record, .name = info.name + "BITS", .bytes = types[whole].bytes};
            for (const RegisterField& field : info.fields) {
                bits.members.push_back({field.name, word, field.lsb, field.width});
            }
            registers.push_back(
                {.name = info.name + "bits", .address = info.address, .type = add_type(std::move(bits))});
        }
    }
}

}  // namespace boardless
