#pragma once

#include <bit>
#include <cstdint>

namespace boardless {

/// Up to 32 lines at one moment, in a single word that is cheap to keep, move and compare.
class BusState {
public:
    BusState() = default;
    BusState(std::uint32_t levels, std::uint32_t floating) : bits_(std::uint64_t{floating} << 32U | levels) {}

    std::uint32_t levels() const { return static_cast<std::uint32_t>(bits_); }
    std::uint32_t floating() const { return static_cast<std::uint32_t>(bits_ >> 32U); }
    std::uint32_t driven_high() const { return levels() & ~floating(); }
    std::uint32_t driven_low() const { return ~(levels() | floating()); }
    /// The lines whose level differs, or that float in only one of the two.
    std::uint32_t changed_from(BusState other) const {
        return (levels() ^ other.levels()) | (floating() ^ other.floating());
    }

    void flip(std::uint32_t lines) { bits_ ^= lines; }
    /// Takes in what `mask` selects of another state, moved up by `shift` lines.
    void add(BusState other, BusState mask, int shift) { bits_ |= std::rotl(other.bits_ & mask.bits_, shift); }

private:
    std::uint64_t bits_ = 0;
};

}  // namespace boardless
