// Microchip's headers give no reset values, so these follow from the registers' names.
#include <regex>

#include "sim/session/pack/chip_import.hpp"

namespace boardless::pack {
namespace {

std::uint16_t existing_bits(const RegisterInfo& info) {
    std::uint16_t bits = info.fields.empty() ? 0xFFFF : 0;
    for (const RegisterField& field : info.fields) {
        bits |= field.mask();
    }
    return bits;
}

struct ResetRule {
    std::regex registers;
    std::optional<std::uint16_t> value;  ///< Nothing for a register that keeps what it holds.
};

/// As in the data sheets DS70286C, DS39881E and DS70283K. Any other register starts at 0.
std::vector<ResetRule> reset_rules(const Device& device) {
    const auto rule = [](const char* pattern, std::optional<std::uint16_t> value) {
        return ResetRule{std::regex(pattern), value};
    };
    const bool divides_by_two = device.find_register("PLLFBD") == nullptr &&
                                device.find_register("OSCDIV") == nullptr && device.family.starts_with("PIC24F");
    return {
        rule("(LAT|PORT)[A-K]|TMR.*|OSCCON[LH]?|SPLIM|RCFGCAL|RTC.*|AL(CFG|RM|M).*|(TIME|DATE)[LH]", std::nullopt),
        rule("PR[0-9]|TRIS[A-K]|ANS(EL)?[A-K]", 0xFFFF),
        rule("IPC[0-9]+", 0x4444),
        rule("RPINR[0-9]+", is_newer_family(device) ? 0 : 0xFFFF),
        rule("WREG15", device.memory.ram_start),
        rule("CORCON", 0x0020),
        rule("INTCON2", device.find_register("INTCON2")->find_field("GIE") != nullptr ? 0x8000 : 0),
        rule("DS[RW]PAG|OSCDIV", 0x0001),
        rule("U[0-9]STA", 0x0110),
        rule("I2C[0-9]?CON[L1]?", 0x1000),
        rule("I2C[0-9]?TRN", 0x00FF),
        rule("RCON", 0x0003),
        rule("CLKDIV", divides_by_two                              ? 0x3100
                       : device.find_register("PLLFBD") != nullptr ? 0x3040
                                                                   : 0x3000),
        rule("PLLFBD", 0x0030),
        rule("DMACS1", 0x0F00),
        rule("DMACNT[0-9]", 0x0001),
        rule("OC[0-9]+CON2", 0x000C),
        rule("IC[0-9]+CON2", 0x000D),
        rule("PMCS1BS", 0x0200),
        rule("PMCS2BS", 0x0600),
    };
}

}  // namespace

void add_reset_values(Device& device) {
    const std::vector<ResetRule> rules = reset_rules(device);
    for (RegisterInfo& info : device.registers) {
        const auto rule = std::ranges::find_if(
            rules, [&](const ResetRule& each) { return std::regex_match(info.name, each.registers); });
        info.reset = rule != rules.end() ? rule->value : 0;
        if (info.reset) {
            *info.reset &= existing_bits(info);
        }
    }
}

}  // namespace boardless::pack
