#include "sim/engine/source/compiler/parse/config_words.hpp"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

#include "sim/support/input_error.hpp"
#include "sim/support/names.hpp"

namespace boardless::compiler {
namespace {

constexpr std::uint16_t kErased = 0xFFFF;

/// The oscillator's and the watchdog's settings. A wrong value of another is only warned of.
bool changes_behaviour(const ConfigSetting& setting) {
    return setting.word.starts_with("FOSC") || setting.word == "FWDT" ||
           std::ranges::count(alternatives("FNOSC|POSCMOD|FCKSM|PLLDIV|FWDTEN"), setting.field.name) != 0;
}

std::optional<unsigned> read_value(const Device& device, const RegisterField& field, llvm::StringRef value,
                                   std::vector<std::string>& choices) {
    for (const ConfigSetting& setting : device.config) {
        if (setting.field.name == field.name && !setting.choice.empty()) {
            if (value.equals_insensitive(setting.choice)) {
                return setting.value;
            }
            choices.push_back(setting.choice);
        }
    }
    if (unsigned number = 0; llvm::to_integer(value, number) && number >> field.width == 0) {
        return number;
    }
    return std::nullopt;
}

void apply_setting(const SourcePlace& place, const std::string& key, const std::string& value, const Device& device,
                   ConfigWords& words, Messages& warnings) {
    const auto setting = std::ranges::find_if(
        device.config, [&](const ConfigSetting& known) { return known.field.name == key || known.word == key; });
    if (setting == device.config.end()) {
        warnings.push_back(
            warning_at(place, fmt::format("the configuration setting {} is not known, and is ignored", key)));
        return;
    }
    const RegisterField field = setting->field.name == key ? setting->field : RegisterField{key, 0, 16};
    std::vector<std::string> choices;
    if (const auto number = read_value(device, field, value, choices)) {
        std::uint16_t& word = words.try_emplace(setting->word, kErased).first->second;
        word = static_cast<std::uint16_t>((word & ~field.mask()) | *number << field.lsb);
        return;
    }
    const std::string problem =
        fmt::format("'{}' is no value of the configuration setting {}{}", value, key, suggest_name(value, choices));
    if (changes_behaviour(*setting)) {
        throw InputError(place, problem);
    }
    warnings.push_back(warning_at(place, problem));
}

}  // namespace

void apply_config_pragma(const Message& pragma, const Device& device, ConfigWords& words, Messages& warnings) {
    const SourcePlace place{pragma.place.file, pragma.place.line};
    llvm::SmallVector<llvm::StringRef> items;
    llvm::SplitString(pragma.text, items, " ,");
    for (std::size_t i = 0; i < items.size(); i += 3) {
        if (i + 2 >= items.size() || items[i + 1] != "=") {
            throw InputError(place, "write this as '#pragma config SETTING = VALUE'");
        }
        apply_setting(place, items[i].upper(), items[i + 2].str(), device, words, warnings);
    }
}

}  // namespace boardless::compiler
