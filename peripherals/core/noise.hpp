#pragma once

#include <cstdint>
#include <string_view>

namespace boardless {

/// Seeded numbers for power-on contents and contact bounce: the same on every machine, and different for each `owner`.
class Noise {
public:
    Noise(std::uint64_t seed, std::string_view owner) : state_(seed) {
        for (const char letter : owner) {
            state_ = next() ^ static_cast<unsigned char>(letter);
        }
    }

    /// SplitMix64, which needs no table to be filled first.
    std::uint64_t next() {
        std::uint64_t value = state_ += 0x9E3779B97F4A7C15;
        value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9;
        value = (value ^ value >> 27) * 0x94D049BB133111EB;
        return value ^ value >> 31;
    }

private:
    std::uint64_t state_;
};

}  // namespace boardless
