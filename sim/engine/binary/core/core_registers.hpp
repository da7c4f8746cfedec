#pragma once

#include <array>

#include "peripherals/device/device.hpp"
#include "sim/engine/binary/core/core.hpp"

namespace boardless::binary {

/// The special function registers that are views of the CPU's own state.
class CoreRegisters {
public:
    CoreRegisters(Core& core, const Device& device);

    /// Sets those that have a reset value.
    void reset();
    bool holds(std::uint16_t address) const { return address < kCoreRegistersEnd && kinds_[address / 2] != Kind::None; }
    /// The bits that the interrupt controller keeps: the CPU's level.
    std::uint16_t chip_bits(std::uint16_t address) const;
    std::uint16_t read(std::uint16_t address) const;
    void write(std::uint16_t address, std::uint16_t mask, std::uint16_t value);

    /// SR, without the level.
    std::uint16_t status() const;
    void set_status_low_byte(std::uint8_t value);

private:
    enum class Kind : std::uint8_t { None, Plain, Status, Control, Accumulator, Counter, DoStart, DoEnd };
    struct View {
        std::uint16_t* plain = nullptr;
        std::uint16_t writable = 0xFFFF;
        unsigned shift = 0;  ///< Of its word within a longer value.
        unsigned accumulator = 0;
    };

    void declare(std::string_view name, Kind kind, const View& view);
    void write_status(std::uint16_t value, std::uint16_t changed);
    void write_control(std::uint16_t value);

    Core& core_;
    const Device& device_;
    std::array<Kind, kCoreRegistersEnd / 2> kinds_{};
    std::array<View, kCoreRegistersEnd / 2> views_;
};

}  // namespace boardless::binary
