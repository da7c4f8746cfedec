#pragma once

#include "sim/engine/source/runtime/register_port.hpp"

namespace boardless {

/// The accesses that compiled code cannot make by itself: to registers through pointers, at odd addresses, into
/// flash, and outside an array. It cuts them into the bytes and words that the chip would move.
class CheckedAccesses {
public:
    CheckedAccesses(Image& image, Sequencer& sequencer, RegisterPort& registers, DataSpace& space)
        : image_(image), map_(image.device.memory), sequencer_(sequencer), registers_(registers), space_(space) {}

    /// `shape` is as abi.hpp describes it.
    std::uint64_t load(std::uint16_t address, std::uint64_t shape);
    void store(std::uint16_t address, std::uint64_t shape, std::uint64_t value);
    void copy(std::uint16_t to, std::uint16_t from, std::uint32_t bytes);
    void fill(std::uint16_t to, std::uint8_t byte, std::uint32_t bytes);
    void check_index(std::int64_t index, std::uint64_t count);

private:
    bool is_ram(std::uint32_t address, std::uint32_t bytes) const {
        return address >= map_.ram_start && address + bytes <= map_.ram_end;
    }

    Image& image_;
    const MemoryMap& map_;
    Sequencer& sequencer_;
    RegisterPort& registers_;
    DataSpace& space_;
};

}  // namespace boardless
