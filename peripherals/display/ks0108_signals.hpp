#pragma once

#include <cstdint>

/// The names that the files of Ks0108Bus share.
namespace boardless::ks0108 {

// The pins as bits of a BusState. They are in the order of the usual wiring, which one shift can then read.
inline constexpr std::uint32_t kData = 0xFF;
inline constexpr std::uint32_t kRs = 1U << 8;
inline constexpr std::uint32_t kRw = 1U << 9;
inline constexpr std::uint32_t kE = 1U << 10;
inline constexpr std::uint32_t kCs1 = 1U << 11;
inline constexpr std::uint32_t kCs2 = 1U << 12;
inline constexpr std::uint32_t kReset = 1U << 13;
inline constexpr std::uint32_t kCs3 = 1U << 14;
inline constexpr std::uint32_t kSelects = kCs1 | kCs2 | kCs3;
inline constexpr std::uint32_t kControl = kRs | kRw | kSelects;

/// Places in Ks0108Bus::rules().
enum Rule { kCycle, kHigh, kLow, kSetup, kHold, kDataSetup, kDataHold, kReadDelay, kResetPulse, kBusy };

}  // namespace boardless::ks0108
