// Works out the fields of the configuration words from the header's macros.
#include <algorithm>
#include <bit>
#include <regex>

#include "sim/session/pack/chip_import.hpp"

namespace boardless::pack {
namespace {

using Macros = std::vector<VendorHeader::Macro>;

/// The bits in which a field's macros differ, or those that its only macro clears.
RegisterField field_of(const Macros& macros, const std::string& name) {
    unsigned varying = 0;
    for (const VendorHeader::Macro& macro : macros) {
        varying |= macro.mask ^ macros.front().mask;
    }
    if (macros.size() == 1) {
        varying = ~macros.front().mask & 0xFFFFU;
    }
    const int lsb = varying != 0 ? std::countr_zero(varying) : 0;
    return {name, lsb, static_cast<int>(std::bit_width(varying)) - lsb};
}

/// A macro is FIELD_CHOICE. Either may have underscores, but no choice starts with a digit: PLL_96MHZ_ON.
std::string field_name_of(const std::string& macro) {
    static const std::regex kField("[^_]*(_[0-9][^_]*(?=_))*");
    std::smatch found;
    std::regex_search(macro, found, kField);
    return found.str();
}

/// The dsPIC30F's macros do not start with their field's name. These are the names that `#pragma config` takes.
std::string dspic30f_field_name(const Macros& macros) {
    static const std::vector<std::pair<std::string_view, std::string>> kByMacro{
        {"XTL", "FPR"},        {"LPRC", "FOS"},          {"CSW_FSCM_ON", "FCKSMEN"}, {"WDTPSB_1", "FWPSB"},
        {"WDTPSA_1", "FWPSA"}, {"WDT_ON", "WDT"},        {"PWRT_OFF", "FPWRT"},      {"BORV45", "BODENV"},
        {"PBOR_ON", "BOREN"},  {"PWMxL_ACT_LO", "LPOL"}, {"PWMxH_ACT_LO", "HPOL"},   {"RST_PWMPIN", "PWMPIN"},
        {"MCLR_EN", "MCLRE"},  {"GWRP_ON", "GWRP"},      {"CODE_PROT_ON", "GCP"},    {"ICS_PGD", "ICS"}};
    std::string name;
    for (const auto& [macro, field] : kByMacro) {
        if (std::ranges::count(macros, macro, &VendorHeader::Macro::name) != 0) {
            name += field;
        }
    }
    return name == "FPRFOS" ? "FOSFPR" : name;
}

/// Spellings that other releases of XC16 have, and that firmware therefore uses.
void add_other_spellings(std::vector<ConfigSetting>& config) {
    static const std::vector<std::pair<std::regex, std::string>> kSpellings{
        {std::regex("BORV([0-9]+)"), "BORV_$1"},
        {std::regex("FNOSC_(LPRCDIVN|FRCDIV)"), "FNOSC_FRCDIVN"},
        {std::regex("PLLDIV_DIVIDE([0-9]+)"), "PLLDIV_DIV$1"}};
    const ConfigSetting setting = config.back();
    for (const auto& [pattern, other] : kSpellings) {
        if (std::regex_match(setting.macro, pattern)) {
            ConfigSetting& added = config.emplace_back(setting);
            added.macro = std::regex_replace(setting.macro, pattern, other);
            added.choice = added.macro.substr(setting.macro.size() - setting.choice.size());
        }
    }
}

void add_field(Device& device, const ConfigSetting& word, const Macros& macros) {
    const std::string dspic30f_name = device.family == "dsPIC30F" ? dspic30f_field_name(macros) : "";
    const RegisterField field =
        field_of(macros, dspic30f_name.empty() ? field_name_of(macros.front().name) : dspic30f_name);
    for (const VendorHeader::Macro& macro : macros) {
        ConfigSetting& setting = device.config.emplace_back(word);
        setting.field = field;
        setting.macro = macro.name;
        setting.mask = macro.mask;
        setting.value = static_cast<std::uint16_t>((macro.mask & field.mask()) >> field.lsb);
        if (!dspic30f_name.empty()) {
            setting.choice = macro.name;
        } else if (macro.name.starts_with(field.name + "_")) {
            setting.choice = macro.name.substr(field.name.size() + 1);
        }
        add_other_spellings(device.config);
    }
}

/// The dsPIC30F4011's motor pins, which part support 1.22 leaves out of its header.
void add_motor_pin_setting(Device& device) {
    const ConfigSetting* polarity = device.find_setting("HPOL");
    if (device.family == "dsPIC30F" && polarity != nullptr && device.find_setting("PWMPIN") == nullptr) {
        add_field(device, ConfigSetting(*polarity), {{"RST_PWMPIN", 0xFBFF}, {"RST_IOPIN", 0xFFFF}});
    }
}

}  // namespace

void add_configuration(Device& device, const VendorHeader& header, const VendorScript& script) {
    for (const VendorHeader::ConfigWord& word : header.config) {
        const auto region = script.regions.find(word.name);
        if (region == script.regions.end()) {
            continue;
        }
        const ConfigSetting whole{.word = word.name, .address = region->second.start, .field = {word.name, 0, 16}};
        if (word.fields.empty()) {
            device.config.push_back(whole);
        }
        for (const Macros& macros : word.fields) {
            add_field(device, whole, macros);
        }
    }
    add_motor_pin_setting(device);
}

}  // namespace boardless::pack
