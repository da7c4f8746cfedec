#pragma once

#include <array>
#include <vector>

#include "sim/engine/binary/core/core.hpp"
#include "sim/engine/footprint.hpp"

namespace boardless::binary {

/// What one pass of a loop has run and changed.
struct Pass {
    struct Step {
        std::uint32_t address = 0;
        isa::Operation operation = isa::Operation::Nop;
        bool is_byte = false;
        std::array<std::uint16_t, 3> values{};
        Cycle cycles = 0;
    };
    struct Change {
        std::uint16_t address = 0;
        std::uint16_t difference = 0;

        bool operator==(const Change&) const = default;
    };

    Cycle start = 0;
    Cycle end = 0;
    std::vector<Step> steps;
    Footprint footprint;
    /// The mask of one of its register reads is only what the code seems to use.
    bool has_guessed_mask = false;

    void begin(const Core& core, Cycle cycle);
    void finish(const Core& core, Cycle cycle);

    /// Of W registers and RAM.
    const std::vector<Change>& changes() const { return changes_; }
    /// It has left the CPU and RAM as it found them.
    bool is_idle() const { return keeps_flags_ && changes_.empty(); }
    /// How many more passes are sure to take the same path and make the same changes as `earlier` and this one, as
    /// those of a loop that only counts do. Registers of the chip are taken to be steady.
    std::uint64_t passes_alike(const Pass& earlier) const;

private:
    std::array<std::uint16_t, 16> registers_{};
    unsigned flags_ = 0;
    bool keeps_flags_ = false;
    std::vector<Change> changes_;
};

}  // namespace boardless::binary
