#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include "peripherals/bus/parallel_target.hpp"

namespace boardless {

/// The 4-bit mode of the HD44780 and its heirs: a byte is two strobes on the upper lines, the high half first.
class HalfBytes {
public:
    /// Whether this strobe would end a byte that began with another RS or R/W. The half 3 of a command does not count:
    /// it is how a driver gets back in step.
    bool is_out_of_step(const ParallelStrobe& strobe, bool is_read) const {
        const bool resynchronises = !is_read && !strobe.is_data && strobe.byte >> 4U == 3;
        return first_half_ && first_kind_ != std::pair(strobe.is_data, is_read) && !resynchronises;
    }

    /// Gives the whole byte, unless this strobe carried only its first half.
    std::optional<std::uint8_t> assemble(const ParallelStrobe& strobe, bool is_read, bool is_wide) {
        const std::uint8_t lines = strobe.byte;
        if (is_wide) {
            return lines;
        }
        if (const std::optional<std::uint8_t> upper = std::exchange(first_half_, std::nullopt)) {
            return *upper | lines >> 4U;
        }
        first_half_ = lines & kUpperLines;
        first_kind_ = {strobe.is_data, is_read};
        return std::nullopt;
    }

    ParallelController::Answer answer(std::uint8_t byte, bool is_wide, Time steady_until) const {
        return {static_cast<std::uint8_t>(first_half_ ? byte << 4U : byte), is_wide ? std::uint8_t{0xFF} : kUpperLines,
                steady_until};
    }

    /// The function set commands that put a 4-bit bus in step are sent while the controller still reads eight lines.
    static std::uint8_t ignored_lines(const ParallelStrobe& strobe, bool is_wide) {
        const bool is_function_set = !strobe.is_data && strobe.byte >> 5U == 1;
        return is_wide && !is_function_set ? 0 : 0xFF - kUpperLines;
    }

private:
    static constexpr std::uint8_t kUpperLines = 0xF0;

    std::optional<std::uint8_t> first_half_;  // Reads and writes share it.
    std::pair<bool, bool> first_kind_;        // Its RS and R/W.
};

}  // namespace boardless
