#include "sim/engine/source/runtime/checked_accesses.hpp"

#include <fmt/core.h>

#include <cstring>

namespace boardless {
namespace {

/// Compiled code keeps nothing in W0 to W14, so only a null pointer leads there.
Location locate(std::uint16_t address) {
    return {.address = address, .is_null = address < kStackPointerAddress};
}

/// Words where the address allows, as the chip would move them.
unsigned unit_bytes(std::uint32_t address, std::uint32_t remaining) {
    return address % 2 == 0 && remaining >= 2 ? 2 : 1;
}

/// Calls `visit` with the offset, width and bits of each unit that the access concerns, until it returns false.
template <typename Visit>
void for_each_unit(std::uint16_t address, std::uint64_t shape, Visit visit) {
    const unsigned bytes = shape & abi::kShapeBytes;
    const std::uint64_t bit = shape >> abi::kShapeBitShift;
    for (unsigned done = 0, unit = 0; done < bytes; done += unit) {
        unit = unit_bytes(address + done, bytes - done);
        const unsigned bits = (unit == 1 ? 0xFFU : 0xFFFFU) & (bit != 0 ? bit >> 8 * done : 0xFFFF);
        if (bits != 0 && !visit(done, unit == 1, bits)) {
            return;
        }
    }
}

bool is_misaligned(std::uint16_t address, std::uint64_t shape) {
    return (shape & abi::kShapeAligned) != 0 && address % 2 != 0;
}

}  // namespace

std::uint64_t CheckedAccesses::load(std::uint16_t address, std::uint64_t shape) {
    const bool is_odd = is_misaligned(address, shape);
    const std::uint16_t start = is_odd ? address - 1 : address;
    std::uint64_t value = 0;
    for_each_unit(start, shape, [&](unsigned offset, bool is_byte, unsigned bits) {
        value |= std::uint64_t{space_.read(registers_, locate(start + offset), is_byte, bits) & bits} << 8 * offset;
        return true;
    });
    if (is_odd) {
        space_.trap_odd(address, false);
    }
    return value;
}

void CheckedAccesses::store(std::uint16_t address, std::uint64_t shape, std::uint64_t value) {
    if (is_misaligned(address, shape)) {
        space_.trap_odd(address, true);
        return;
    }
    for_each_unit(address, shape, [&](unsigned offset, bool is_byte, unsigned bits) {
        return space_.write(registers_, locate(address + offset), is_byte, value >> 8 * offset, bits);
    });
}

void CheckedAccesses::copy(std::uint16_t to, std::uint16_t from, std::uint32_t bytes) {
    if (is_ram(to, bytes) &&
        (is_ram(from, bytes) || (from >= map_.constants_start && from + bytes <= abi::kDataSpaceBytes))) {
        std::memmove(&image_.memory[to], &image_.memory[from], bytes);
        return;
    }
    for (std::uint32_t done = 0, unit = 0; done < bytes; done += unit) {
        unit = unit_bytes((to + done) | (from + done), bytes - done);
        const unsigned value = space_.read(registers_, locate(from + done), unit == 1);
        if (!space_.write(registers_, locate(to + done), unit == 1, value)) {
            return;
        }
    }
}

void CheckedAccesses::fill(std::uint16_t to, std::uint8_t byte, std::uint32_t bytes) {
    if (is_ram(to, bytes)) {
        std::memset(&image_.memory[to], byte, bytes);
        return;
    }
    for (std::uint32_t done = 0; done < bytes && space_.write(registers_, locate(to + done), true, byte);) {
        ++done;
    }
}

void CheckedAccesses::check_index(std::int64_t index, std::uint64_t count) {
    if (static_cast<std::uint64_t>(index) < count) {
        return;
    }
    const std::string& name = image_.manifest.sites[abi::site_of(sequencer_.context)].subject;
    sequencer_.warn(DiagnosticCode::OutOfBounds, name, [&] {
        return fmt::format("index {} is outside {}, which has {} elements; keep it from 0 to {}", index,
                           name.empty() ? "its array" : "'" + name + "'", count, std::max<std::uint64_t>(count, 1) - 1);
    });
}

}  // namespace boardless
