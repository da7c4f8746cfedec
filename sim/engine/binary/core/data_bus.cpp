#include "sim/engine/binary/core/data_bus.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "peripherals/mcu/chip.hpp"
#include "sim/engine/trap_messages.hpp"

namespace boardless::binary {
namespace {

/// A register takes one bit, one byte or the word.
std::uint16_t access_mask(std::uint16_t address, bool is_byte, unsigned bits) {
    const unsigned width = is_byte ? 0xFF : 0xFFFF;
    return (std::has_single_bit(bits & width) ? bits & width : width) << (is_byte ? address % 2 * 8 : 0);
}

}  // namespace

DataBus::DataBus(Core& core, CpuThread& thread, const Device& device, Chip& chip)
    : core_registers(core, device),
      window(core, device, chip.program_memory()),
      core_(core),
      thread_(thread),
      chip_(chip),
      device_(device),
      map_(device.memory),
      registers_("registers", chip.bus()),
      watchers_(map_.ram_start / 2) {}

void DataBus::reset() {
    core_registers.reset();
    follow_registers();
}

void DataBus::follow_registers() {
    window.follow_registers();
    core_.ram_start = static_cast<std::uint16_t>(map_.ram_start);
    core_.plain_bytes.fill(map_.ram_end - map_.ram_start);
    // MODCON names the pointers of modulo and bit-reversed addressing. 15 means none, and is set below.
    if ((core_.modulo_control & 0x8000U) != 0) {
        core_.plain_bytes[core_.modulo_control % 16] = 0;
    }
    if ((core_.bit_reversal & 0x8000U) != 0) {
        core_.plain_bytes[core_.modulo_control / 256 % 16] = 0;
    }
    core_.plain_bytes[isa::kStackPointer] =
        std::clamp(core_.stack_limit + 1U, map_.ram_start, map_.ram_end) - map_.ram_start;
}

unsigned DataBus::read(Location location, bool is_byte, unsigned bits) {
    const std::uint16_t address = location.address;
    if (footprint != nullptr) {
        footprint->touches.push_back({address});
    }
    const unsigned word = read_word({static_cast<std::uint16_t>(address & ~1U), location.is_stack, location.is_null},
                                    access_mask(address, is_byte, bits));
    if (!is_byte && address % 2 != 0) {
        trap_odd(address, "read from");
    }
    return is_byte ? word >> address % 2 * 8 & 0xFFU : word;
}

void DataBus::write(Location location, bool is_byte, unsigned value, unsigned bits) {
    const std::uint16_t address = location.address;
    const auto even = static_cast<std::uint16_t>(address & ~1U);
    if (!is_byte && address != even) {
        trap_odd(address, "written to");
        return;
    }
    if (footprint != nullptr) {
        footprint->touches.push_back({address, true, core_.word(even)});
    }
    write_word({even, location.is_stack, location.is_null}, access_mask(address, is_byte, bits),
               value << address % 2 * 8);
}

std::uint16_t DataBus::read_word(Location location, std::uint16_t mask) {
    check_pointer(location);
    if (is_register(location.address)) {
        return read_register(location.address, mask);
    }
    if (location.address < map_.ram_end) {
        return core_.word(location.address);
    }
    std::optional<std::uint16_t> word =
        location.address >= kWindowStart ? window.read(location.address, location.is_stack) : std::nullopt;
    word = word || window.shows_program() ? word : access_external(location, {.mask = mask});
    if (!word) {
        trap_missing(location, false);
    } else if (window.shows_program() && !location.is_stack) {
        thread_.cycle += std::exchange(window_cycles, 0);
    }
    return word.value_or(0);
}

void DataBus::write_word(Location location, std::uint16_t mask, std::uint16_t value) {
    const std::uint16_t address = location.address;
    const auto merged = [&](std::uint16_t old) { return static_cast<std::uint16_t>((old & ~mask) | (value & mask)); };
    check_pointer(location);
    if (address < kWorkingRegistersEnd) {
        core_.set_w(address / 2, merged(core_.word(address)));
    } else if (address < map_.ram_start) {
        write_register(address, mask, value);
    } else if (address < map_.ram_end) {
        core_.set_word(address, merged(core_.word(address)));
    } else if (std::uint16_t* word =
                   address >= kWindowStart ? window.find_ram(address, true, location.is_stack) : nullptr) {
        note_side_effect();
        *word = merged(*word);
    } else if (!access_external(location, {.is_write = true, .mask = mask, .value = value})) {
        trap_missing(location, true);
    }
}

std::optional<std::uint16_t> DataBus::access_external(Location location, RegisterAccess access) {
    if (location.address < kWindowStart || location.is_stack) {
        return std::nullopt;
    }
    note_side_effect();
    thread_.catch_up();
    access.cycle = thread_.cycle;
    access.time = thread_.time();
    const std::uint32_t page = access.is_write ? core_.write_page : core_.read_page;
    return chip_.access_external(page * kWindowStart + location.address % kWindowStart, access)
               ? std::optional(access.value)
               : std::nullopt;
}

std::uint16_t DataBus::read_register(std::uint16_t address, std::uint16_t mask) {
    if (core_registers.holds(address)) {
        note_side_effect();
        const std::uint16_t chip_bits = core_registers.chip_bits(address);
        return core_registers.read(address) | (chip_bits != 0 ? peek(address).value & chip_bits : 0);
    }
    thread_.cycle += device_.core.register_wait;
    RegisterAccess access{.address = address, .mask = mask};
    transport(access);
    if (footprint != nullptr) {
        footprint->register_reads.push_back(access);
    }
    return access.value;
}

void DataBus::write_register(std::uint16_t address, std::uint16_t mask, std::uint16_t value) {
    note_side_effect();
    // The chip gets the CPU's own registers too: it keeps the level, and shows the rest to tools.
    if (core_registers.holds(address)) {
        core_registers.write(address, mask, value);
        follow_registers();
    }
    RegisterAccess access{.is_write = true, .address = address, .mask = mask, .value = value};
    transport(access);
}

void DataBus::transport(RegisterAccess& access) {
    if (thread_.cycle >= thread_.deadline()) {
        thread_.catch_up();
    }
    access.cycle = thread_.cycle;
    access.time = thread_.time();
    registers_.transport(access);
    if (ObserverList& watchers = watchers_[access.address / 2]; !watchers.empty()) {
        thread_.empty_call_log();
        watchers.tell(&CpuObserver::register_accessed, access);
    }
}

RegisterAccess DataBus::peek(std::uint16_t address) {
    thread_.catch_up();
    RegisterAccess access{.address = address, .cycle = thread_.cycle, .time = thread_.time(), .is_debug = true};
    registers_.peek(access);
    return access;
}

void DataBus::note_side_effect() {
    if (footprint != nullptr) {
        footprint->has_side_effect = true;
    }
}

std::string DataBus::describe_overflow(std::uint16_t top) const {
    return fmt::format(
        "the stack has reached 0x{:04X}, and its limit is 0x{:04X}; end the recursion, or make large locals static",
        top, std::min<unsigned>(core_.stack_limit, map_.ram_end - 2));
}

void DataBus::check_pointer(Location location) {
    if (location.is_stack) {
        check_stack(location.address);
    } else if (location.is_null && location.address < kWorkingRegistersEnd) {
        thread_.warn(DiagnosticCode::NullPointer, "WREG", [&] {
            return fmt::format(
                "a null pointer reaches address 0x{:04X}, which is the CPU's W{}; set the pointer before it is used",
                location.address, location.address / 2);
        });
    }
}

void DataBus::check_stack(std::uint16_t address) {
    if (address >= map_.ram_start && address <= core_.stack_limit) {
        return;
    }
    note_side_effect();
    // The trap's own handler is past the limit too.
    const RegisterInfo& traps = *device_.find_register("INTCON1");
    if ((peek(traps.address).value & traps.find_field("STKERR")->mask()) == 0) {
        thread_.raise_trap(Trap::Stack, DiagnosticCode::StackOverflow, [&] {
            return address >= map_.ram_start
                       ? describe_overflow(address)
                       : fmt::format(
                             "the stack pointer is 0x{:04X}, below the start of RAM; pop no more than was pushed",
                             address);
        });
    }
}

void DataBus::trap_odd(std::uint16_t address, const char* action) {
    note_side_effect();
    thread_.raise_trap(Trap::Address, DiagnosticCode::AddressError,
                       [&] { return describe_odd_access(address, action); });
}

void DataBus::trap_missing(Location location, bool is_write) {
    note_side_effect();
    const std::uint16_t top = core_.w(isa::kStackPointer);
    if (location.is_stack || top > core_.stack_limit) {
        thread_.fail(DiagnosticCode::StackOverflow, [&] { return describe_overflow(std::max(top, location.address)); });
    }
    thread_.raise_trap(Trap::Address, DiagnosticCode::AddressError, [&] {
        return is_write && location.address >= kWindowStart && window.shows_program()
                   ? describe_flash_write(location.address)
                   : describe_missing_memory(location.address, is_write ? "write to" : "read from", map_);
    });
}

}  // namespace boardless::binary
