#pragma once

#include <cstdint>

namespace boardless {

/// Where the newer chips have their write latches in program space. ProgramMemory::read() shows there, on every chip,
/// the latches that table writes have filled.
inline constexpr std::uint32_t kLatchesStart = 0xFA0000;

}  // namespace boardless
