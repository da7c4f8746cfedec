#include "sim/session/pack/chip_import.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "peripherals/device/device_tables.hpp"
#include "sim/support/input_error.hpp"

namespace boardless::pack {
namespace {

constexpr std::uint32_t kWindowStart = 0x8000;
constexpr int kTrapSlots = 8;

TableRow family_of(const ChipFiles& files) {
    for (const TableRow& row : rows_of(
#include "families.tsv.inc"
             )) {
        if (std::regex_match(part_number(files.name), std::regex(row.at(0)))) {
            return row;
        }
    }
    throw InputError(
        files.header, 0,
        fmt::format("the {} is of no family that is known; choose a dsPIC30, dsPIC33 or PIC24", files.name));
}

/// The configuration words are the last words of flash, or lie far above it.
void add_config_regions(MemoryMap& map, const Device& device) {
    constexpr std::uint32_t kConfigSpace = 0x800000;
    constexpr std::uint32_t kPageAddresses = 0x100;
    std::map<std::uint32_t, ProgramRegion> by_page;
    for (const ConfigSetting& setting : device.config) {
        const std::uint32_t address = setting.address;
        if (address < kConfigSpace) {
            map.program.front().end =
                std::max(map.program.front().end, (address / kPageAddresses + 1) * kPageAddresses);
        } else {
            const ProgramRegion first{ProgramRegion::Kind::Config, address, address,
                                      device.family == "dsPIC30F" ? 16 : 8};
            ProgramRegion& region = by_page.try_emplace(address / kPageAddresses, first).first->second;
            region.start = std::min(region.start, address);
            region.end = std::max(region.end, address + 2);
            region.bits = setting.field.lsb + setting.field.width > 8 && !setting.macro.empty() ? 16 : region.bits;
        }
    }
    for (const auto& [page, region] : by_page) {
        map.program.push_back(region);
    }
}

MemoryMap memory_of(const VendorScript& script, const Device& device) {
    const VendorScript::Region data = script.regions.at("data");
    const std::uint32_t ram_end = std::min(data.end, kWindowStart);
    const auto start_of = [&](const char* symbol) {
        return script.symbols.contains(symbol) ? std::clamp(script.symbols.at(symbol), data.start, ram_end) : ram_end;
    };
    MemoryMap map{.ram_start = data.start,
                  .y_start = start_of("_YDATA_BASE"),
                  .dma_start = start_of("_DMA_BASE"),
                  .ram_end = ram_end,
                  .constants_start = kWindowStart,
                  .extended_ram_end = data.end > kWindowStart ? data.end : 0,
                  .alternate_vectors = script.regions.contains("aivt") ? script.regions.at("aivt").start : 0,
                  .program = {{ProgramRegion::Kind::Flash, 0, script.regions.at("program").end, 24}}};
    if (const auto eeprom = script.regions.find("eedata"); eeprom != script.regions.end()) {
        map.program.push_back({ProgramRegion::Kind::Eeprom, eeprom->second.start, eeprom->second.end, 16});
    }
    add_config_regions(map, device);
    return map;
}

/// Some headers name only the single bits of a field that the models take whole.
void join_bits(RegisterInfo& info) {
    for (const std::string stem : {"TUN", "VECNUM", "ILR", "UEN", "MODE", "OCM", "NVMOP"}) {
        const RegisterField* lowest = info.find_field(stem + "0");
        if (lowest == nullptr || info.find_field(stem) != nullptr) {
            continue;
        }
        RegisterField whole{stem, lowest->lsb, 1};
        for (const RegisterField* bit = nullptr;
             (bit = info.find_field(stem + std::to_string(whole.width))) != nullptr &&
             bit->lsb == whole.lsb + whole.width;) {
            ++whole.width;
        }
        info.fields.push_back(whole);
    }
}

std::vector<RegisterInfo> registers_of(const VendorHeader& header, const VendorScript& script) {
    std::multimap<std::uint32_t, RegisterInfo> by_address;
    for (RegisterInfo info : header.registers) {
        const auto address = script.symbols.find(info.name);
        if (address != script.symbols.end() && address->second < script.regions.at("data").start) {
            info.address = static_cast<std::uint16_t>(address->second);
            join_bits(info);
            by_address.emplace(address->second, std::move(info));
        }
    }
    std::vector<RegisterInfo> registers;
    registers.reserve(by_address.size());
    for (auto& [address, info] : by_address) {
        registers.push_back(std::move(info));
    }
    return registers;
}

const RegisterField* field_at(const Device& device, const std::string& register_name, int lsb, int width) {
    const RegisterInfo* info = device.find_register(register_name);
    if (info == nullptr) {
        return nullptr;
    }
    const auto found = std::ranges::find_if(
        info->fields, [&](const RegisterField& field) { return field.lsb == lsb && field.width == width; });
    return found != info->fields.end() ? &*found : nullptr;
}

/// Skips a vector whose bits the header lacks: the linker script also lists those of larger chips in the family.
void add_vector(Device& device, int irq, const std::string& handler) {
    static const std::map<std::string, std::string> kTrapFlags{
        {"_OscillatorFail", "OSCFAIL"},  {"_AddressError", "ADDRERR"}, {"_StackError", "STKERR"},
        {"_MathError", "MATHERR"},       {"_DMACError", "DMACERR"},    {"_HardTrapError", "SGHT"},
        {"_SoftTrapError", "DOOVR|DAE"}, {"_NVMError", "ECCDBE|SGHT"}, {"_GeneralError", "SGHT"}};
    if (irq < 0) {
        for (const char* name : {"INTCON1", "INTCON3", "INTCON4"}) {
            const RegisterInfo* info = kTrapFlags.contains(handler) ? device.find_register(name) : nullptr;
            if (const RegisterField* flag = info != nullptr ? info->find_field(kTrapFlags.at(handler)) : nullptr) {
                device.vectors.push_back(
                    {.irq = irq, .handler = handler, .flag_register = name, .flag = *flag, .trap_level = 7 - irq});
            }
        }
        return;
    }
    const std::string flags = fmt::format("IFS{}", irq / 16);
    const RegisterField* flag = field_at(device, flags, irq % 16, 1);
    const RegisterField* enable = field_at(device, fmt::format("IEC{}", irq / 16), irq % 16, 1);
    const RegisterField* priority = field_at(device, fmt::format("IPC{}", irq / 4), irq % 4 * 4, 3);
    if (flag != nullptr && enable != nullptr && priority != nullptr) {
        device.vectors.push_back({irq, handler, flags, *flag, *enable, *priority});
    }
}

void check_core(const Device& device, const ChipFiles& files) {
    const MemoryMap& map = device.memory;
    if (map.ram_start < 0x100 || map.ram_start % 2 != 0 || map.ram_end < map.ram_start + 0x100 ||
        map.flash().end < 0x200 || map.flash().end > 0x400000) {
        throw InputError(files.script, 1,
                         "its RAM or flash is not that of a 16-bit chip; use the file as it comes in Microchip's pack");
    }
    for (const char* name :
         {"SR", "CORCON", "DISICNT", "TBLPAG", "INTCON1", "INTCON2", "RCON", "OSCCON", "NVMCON", "NVMKEY"}) {
        if (device.find_register(name) == nullptr) {
            throw InputError(files.header, 1,
                             fmt::format("this header and {} do not both have {}; take the two from one pack",
                                         files.script.filename().string(), name));
        }
    }
    for (const char* flag : {"ADDRERR", "STKERR", "MATHERR"}) {
        if (device.find_vector(flag) == nullptr) {
            throw InputError(
                files.script, 1,
                fmt::format("there is no vector for the trap {}; use the file as it comes in Microchip's pack", flag));
        }
    }
}

}  // namespace

Device import_chip(const ChipFiles& files) {
    const VendorHeader header = read_vendor_header(files.header);
    const VendorScript script = read_vendor_script(files.script);
    const TableRow family = family_of(files);

    Device device{.name = files.name,
                  .family = family.at(1),
                  .is_imported = true,
                  .supply_volts = std::stoi(family.at(2)) / 1000.0};
    device.most_mips = std::stoi(family.at(3));
    device.core = read_core(family.at(5));
    device.clocks_per_cycle = std::stoi(family.at(6));
    device.registers = registers_of(header, script);
    for (int slot = 0; slot < std::ssize(script.handlers); ++slot) {
        add_vector(device, slot - kTrapSlots, script.handlers[slot]);
    }
    add_configuration(device, header, script);
    device.memory = memory_of(script, device);
    check_core(device, files);
    add_reset_values(device);
    add_units(device, header, family.at(4));

    const std::string pinout = add_pins(device);
    device.assumed = "reset values and times are those of its relatives";
    if (pinout.empty()) {
        device.assumed += ", and its pins' fixed functions are not known";
    } else if (pinout != device.name) {
        device.assumed += ", and its pins' functions those of the " + pinout;
    }
    return device;
}

}  // namespace boardless::pack
