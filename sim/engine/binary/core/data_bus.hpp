#pragma once

#include <vector>

#include "sim/engine/binary/core/core_registers.hpp"
#include "sim/engine/binary/core/data_window.hpp"
#include "sim/engine/binary/core/footprint.hpp"
#include "sim/engine/cpu_thread.hpp"
#include "sim/engine/register_initiator.hpp"

namespace boardless::binary {

/// Where an operand lies in data space.
struct Location {
    std::uint16_t address = 0;
    bool is_stack = false;
    bool is_null = false;  ///< Through a pointer that is 0.
};

/// Takes an access to RAM, a register or the window, and raises the trap where there is none.
class DataBus {
public:
    DataBus(Core& core, CpuThread& thread, const Device& device, Chip& chip);

    CoreRegisters core_registers;
    DataWindow window;
    Footprint* footprint = nullptr;  ///< Gets every access, if there is one.
    /// What the next read from flash costs. It is spent once.
    unsigned window_cycles = 0;

    void reset();
    /// Call it when a register of the CPU has changed.
    void follow_registers();

    /// `bits` says which bits of the byte or word the program uses or changes. Only registers care.
    unsigned read(Location location, bool is_byte, unsigned bits = 0xFFFF);
    void write(Location location, bool is_byte, unsigned value, unsigned bits = 0xFFFF);
    /// Whether the address is a register's, which can change a bit without being read.
    bool is_register(std::uint16_t address) const {
        return address >= kWorkingRegistersEnd && address < map_.ram_start;
    }
    /// Reads a whole register of the chip, and changes nothing.
    RegisterAccess peek(std::uint16_t address);

    Subscription watch(CpuObserver& observer, std::uint16_t address) {
        return watchers_.at(address / 2).add(&observer);
    }

private:
    std::uint16_t read_word(Location location, std::uint16_t mask);
    void write_word(Location location, std::uint16_t mask, std::uint16_t value);
    /// Through the enhanced parallel port. Nothing if that does not have the address.
    std::optional<std::uint16_t> access_external(Location location, RegisterAccess access);
    std::uint16_t read_register(std::uint16_t address, std::uint16_t mask);
    void write_register(std::uint16_t address, std::uint16_t mask, std::uint16_t value);
    void transport(RegisterAccess& access);
    void note_side_effect();
    void check_pointer(Location location);
    void check_stack(std::uint16_t address);
    void trap_odd(std::uint16_t address, const char* action);
    void trap_missing(Location location, bool is_write);
    std::string describe_overflow(std::uint16_t top) const;

    Core& core_;
    CpuThread& thread_;
    Chip& chip_;
    const Device& device_;
    const MemoryMap& map_;
    RegisterInitiator registers_;
    std::vector<ObserverList> watchers_;  ///< By address / 2.
};

}  // namespace boardless::binary
