#include "peripherals/mcu/base/register_file.hpp"

#include <stdexcept>

namespace boardless {

RegisterFile::RegisterFile(const Device& device)
    : device_(device), gap_(device.memory.ram_start / 2), words_(gap_ + 1) {
    for (const RegisterInfo& info : device.registers) {
        Register& word = at(info.address);
        // Of several names for one register, the one with the most fields speaks for it.
        if (word.info == nullptr || word.info->fields.size() < info.fields.size()) {
            word.describe(info);
        }
    }
}

Register& RegisterFile::named(std::string_view name) {
    const RegisterInfo* info = device_.find_register(name);
    if (info == nullptr) {
        throw std::logic_error(device_.name + " has no register " + std::string(name));
    }
    return at(info->address);
}

std::optional<Field> RegisterFile::find_field(std::string_view name) {
    // From the top: the fields that are looked up this way, those of PMDn, are at the end.
    for (auto info = device_.registers.rbegin(); info != device_.registers.rend(); ++info) {
        if (const RegisterField* field = info->find_field(name)) {
            return Field(at(info->address), *field);
        }
    }
    return std::nullopt;
}

Register& RegisterFile::make_absent() {
    static const RegisterInfo kAbsent;
    return absent_.emplace_back(Register{.info = &kAbsent});
}

void RegisterFile::reset(bool is_power_on) {
    for (Register& word : words_) {
        word.powered = true;
        if (word.info != nullptr && word.info->reset) {
            word.value = *word.info->reset;
        } else if (is_power_on) {
            word.value = 0;
        }
    }
}

}  // namespace boardless
