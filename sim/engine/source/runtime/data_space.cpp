#include "sim/engine/source/runtime/data_space.hpp"

#include <fmt/core.h>

#include <cstring>

#include "sim/engine/trap_messages.hpp"

namespace boardless {
namespace {

constexpr std::uint16_t kByte = 0xFF;
constexpr std::uint16_t kWord = 0xFFFF;

/// Words where the address allows, as the chip would move them.
unsigned unit_bytes(std::uint32_t address, std::uint32_t remaining) {
    return address % 2 == 0 && remaining >= 2 ? 2 : 1;
}

std::uint16_t unit_mask(unsigned bytes) {
    return bytes == 2 ? kWord : kByte;
}

/// Calls `visit` with the offset and mask of each unit that the access concerns, until it returns false.
template <typename Visit>
void for_each_unit(std::uint16_t address, std::uint64_t shape, Visit visit) {
    const unsigned bytes = shape & abi::kShapeBytes;
    const std::uint64_t bit = shape >> abi::kShapeBitShift;
    for (unsigned done = 0, unit = 0; done < bytes; done += unit) {
        unit = unit_bytes(address + done, bytes - done);
        const std::uint16_t mask = unit_mask(unit) & (bit != 0 ? bit >> 8 * done : kWord);
        if (mask != 0 && !visit(done, mask)) {
            return;
        }
    }
}

bool is_misaligned(std::uint16_t address, std::uint64_t shape) {
    return (shape & abi::kShapeAligned) != 0 && address % 2 != 0;
}

}  // namespace

std::uint16_t DataSpace::read_unit(std::uint16_t address, std::uint16_t mask) {
    if (is_missing(address)) {
        trap_missing(address, "read from");
        return 0;
    }
    const unsigned shift = address % 2 * 8;
    const std::uint16_t even = address & ~1U;
    const unsigned word = address < map_.ram_start ? registers_.read(even, mask << shift)
                                                   : image_.memory[even] | image_.memory[even + 1] << 8;
    return word >> shift & mask;
}

bool DataSpace::write_unit(std::uint16_t address, std::uint16_t mask, std::uint16_t value) {
    if (address >= map_.ram_end) {
        is_missing(address) ? trap_missing(address, "write to") : trap_flash_write(address);
        return false;
    }
    if (address < map_.ram_start) {
        const unsigned shift = address % 2 * 8;
        registers_.write(address & ~1U, mask << shift, value << shift);
        return true;
    }
    for (std::uint8_t* byte = &image_.memory[address]; mask != 0; ++byte, mask >>= 8, value >>= 8) {
        *byte = (*byte & ~mask) | (value & mask);
    }
    return true;
}

std::uint64_t DataSpace::load(std::uint16_t address, std::uint64_t shape) {
    const bool is_odd = is_misaligned(address, shape);
    const std::uint16_t start = is_odd ? address - 1 : address;
    std::uint64_t value = 0;
    for_each_unit(start, shape, [&](unsigned offset, std::uint16_t mask) {
        value |= std::uint64_t{read_unit(start + offset, mask)} << 8 * offset;
        return true;
    });
    if (is_odd) {
        trap_odd(address, "read from");
    }
    return value;
}

void DataSpace::store(std::uint16_t address, std::uint64_t shape, std::uint64_t value) {
    if (is_misaligned(address, shape)) {
        trap_odd(address, "written to");
        return;
    }
    for_each_unit(address, shape, [&](unsigned offset, std::uint16_t mask) {
        return write_unit(address + offset, mask, value >> 8 * offset);
    });
}

void DataSpace::copy(std::uint16_t to, std::uint16_t from, std::uint32_t bytes) {
    if (is_ram(to, bytes) &&
        (is_ram(from, bytes) || (from >= map_.constants_start && from + bytes <= abi::kDataSpaceBytes))) {
        std::memmove(&image_.memory[to], &image_.memory[from], bytes);
        return;
    }
    for (std::uint32_t done = 0, unit = 0; done < bytes; done += unit) {
        unit = unit_bytes((to + done) | (from + done), bytes - done);
        if (!write_unit(to + done, unit_mask(unit), read_unit(from + done, unit_mask(unit)))) {
            return;
        }
    }
}

void DataSpace::fill(std::uint16_t to, std::uint8_t byte, std::uint32_t bytes) {
    if (is_ram(to, bytes)) {
        std::memset(&image_.memory[to], byte, bytes);
        return;
    }
    for (std::uint32_t done = 0; done < bytes && write_unit(to + done, kByte, byte);) {
        ++done;
    }
}

void DataSpace::check_index(std::int64_t index, std::uint64_t count) {
    if (static_cast<std::uint64_t>(index) < count) {
        return;
    }
    const std::string& name = image_.manifest.sites[abi::site_of(sequencer_.place)].subject;
    sequencer_.warn(DiagnosticCode::OutOfBounds, name, [&] {
        return fmt::format("index {} is outside {}, which has {} elements; keep it from 0 to {}", index,
                           name.empty() ? "its array" : "'" + name + "'", count, std::max<std::uint64_t>(count, 1) - 1);
    });
}

void DataSpace::trap_odd(std::uint16_t address, const char* action) {
    sequencer_.trap(Trap::Address, DiagnosticCode::AddressError, [&] { return describe_odd_access(address, action); });
}

void DataSpace::trap_missing(std::uint16_t address, const char* action) {
    sequencer_.trap(Trap::Address, DiagnosticCode::AddressError,
                    [&] { return describe_missing_memory(address, action, map_); });
}

void DataSpace::trap_flash_write(std::uint16_t address) {
    sequencer_.trap(Trap::Address, DiagnosticCode::AddressError, [&] { return describe_flash_write(address); });
}

}  // namespace boardless
