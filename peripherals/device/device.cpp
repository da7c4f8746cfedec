#include "peripherals/device/device.hpp"

#include <algorithm>
#include <stdexcept>

namespace boardless {
namespace {

template <typename Item, typename Predicate>
const Item* first(const std::vector<Item>& items, Predicate matches) {
    const auto found = std::ranges::find_if(items, matches);
    return found == items.end() ? nullptr : &*found;
}

template <typename Item, typename NameOf>
const Item* first_named(const std::vector<Item>& items, std::string_view names, NameOf name_of) {
    const std::size_t end = names.find('|');
    const auto found = std::ranges::find(items, names.substr(0, end), name_of);
    if (found != items.end()) {
        return &*found;
    }
    return end == std::string_view::npos ? nullptr : first_named(items, names.substr(end + 1), name_of);
}

/// The bits of a setting's value that are its own. Some fields are split, and have another between their ends.
unsigned own_bits(const std::vector<ConfigSetting>& config, const ConfigSetting& setting) {
    const RegisterField& outer = setting.field;
    unsigned bits = outer.mask();
    for (const ConfigSetting& other : config) {
        if (other.field.lsb > outer.lsb && other.field.lsb + other.field.width < outer.lsb + outer.width &&
            other.word == setting.word) {
            bits &= ~other.field.mask();
        }
    }
    return bits >> outer.lsb;
}

}  // namespace

std::vector<std::string_view> alternatives(std::string_view names) {
    std::vector<std::string_view> found;
    while (!names.empty()) {
        found.push_back(names.substr(0, names.find('|')));
        names.remove_prefix(std::min(found.back().size() + 1, names.size()));
    }
    return found;
}

const ProgramRegion* MemoryMap::find_region(ProgramRegion::Kind kind) const {
    return first(program, [&](const ProgramRegion& region) { return region.kind == kind; });
}

const ProgramRegion* MemoryMap::region_at(std::uint32_t program_address) const {
    return first(program, [&](const ProgramRegion& region) { return region.holds(program_address); });
}

const RegisterInfo* Device::find_register(std::string_view register_name) const {
    return first_named(registers, register_name, &RegisterInfo::name);
}

const RegisterInfo* Device::register_at(std::uint16_t address) const {
    return first(registers, [&](const RegisterInfo& entry) { return entry.address == address; });
}

const RegisterInfo* Device::find_register(RegisterRole role, int unit) const {
    return first(registers, [&](const RegisterInfo& entry) { return entry.role == role && entry.unit == unit; });
}

RegisterRole Device::role_at(std::uint16_t address) const {
    const RegisterInfo* info = register_at(address & ~1U);
    return info != nullptr ? info->role : RegisterRole::Other;
}

const VectorInfo* Device::find_vector(int irq) const {
    return first(vectors, [&](const VectorInfo& entry) { return entry.irq == irq; });
}

const VectorInfo* Device::find_vector(std::string_view flag) const {
    return first_named(vectors, flag, [](const VectorInfo& entry) -> const std::string& { return entry.flag.name; });
}

const PinInfo* Device::find_pin(std::string_view pin_or_function) const {
    return first(pins, [&](const PinInfo& pin) {
        return pin.name == pin_or_function || std::ranges::find(pin.functions, pin_or_function) != pin.functions.end();
    });
}

std::map<int, const PinInfo*> Device::numbered_pins(std::string_view stem) const {
    std::map<int, const PinInfo*> found;
    for (const PinInfo& pin : pins) {
        for (const std::string& function : pin.functions) {
            if (function.starts_with(stem) && function.size() > stem.size() &&
                function.find_first_not_of("0123456789", stem.size()) == std::string::npos) {
                found[std::stoi(function.substr(stem.size()))] = &pin;
            }
        }
    }
    return found;
}

const UnitInfo* Device::find_unit(std::string_view kind) const {
    return first(units, [&](const UnitInfo& unit) { return unit.kind == kind; });
}

const ConfigSetting* Device::find_setting(std::string_view field) const {
    return first_named(config, field,
                       [](const ConfigSetting& entry) -> const std::string& { return entry.field.name; });
}

std::string Device::config_choice(const ConfigWords& words, std::string_view field) const {
    const ConfigSetting* any = find_setting(field);
    if (any == nullptr) {
        return "";
    }
    const unsigned value = config_field(words, field);
    const unsigned bits = own_bits(config, *any);
    const ConfigSetting* chosen = first(config, [&](const ConfigSetting& entry) {
        return entry.field.name == any->field.name && (entry.value & bits) == value && !entry.choice.empty();
    });
    return chosen != nullptr ? chosen->choice : "";
}

unsigned Device::config_field(const ConfigWords& words, std::string_view field) const {
    const ConfigSetting* setting = find_setting(field);
    if (setting == nullptr) {
        throw std::logic_error(name + " has no configuration field " + std::string(field));
    }
    const auto word = words.find(setting->word);
    return (word == words.end() ? 0xFFFFU : word->second) >> setting->field.lsb & own_bits(config, *setting);
}

// A high half has an odd address, and the table lists its low half just before it.
bool Device::is_byte_wide(std::size_t index) const {
    const auto is_high_half = [&](std::size_t i) { return i < registers.size() && registers[i].address % 2 != 0; };
    return is_high_half(index) || is_high_half(index + 1);
}

}  // namespace boardless
