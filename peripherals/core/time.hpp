#pragma once

#include <cstdint>
#include <limits>

namespace boardless {

/// Picoseconds since the first instruction. Lasts 213 days.
using Time = std::uint64_t;
/// Instruction clock (Fcy) periods since the first instruction.
using Cycle = std::uint64_t;
/// Holds the product of two of those.
__extension__ using Wide = unsigned __int128;

inline constexpr Time kNanosecond = 1'000;
inline constexpr Time kMicrosecond = 1'000 * kNanosecond;
inline constexpr Time kMillisecond = 1'000 * kMicrosecond;
inline constexpr Time kSecond = 1'000 * kMillisecond;
/// Later than any time or cycle.
inline constexpr std::uint64_t kNever = std::numeric_limits<std::uint64_t>::max();

constexpr double to_seconds(Time time) {
    return static_cast<double>(time) / static_cast<double>(kSecond);
}

}  // namespace boardless
