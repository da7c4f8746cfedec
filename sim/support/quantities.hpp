#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "peripherals/core/time.hpp"

namespace boardless {

/// "1.5s" or "50 ms": a number with ns, us, ms or s. Nothing if it is not that, or is longer than 100 days.
std::optional<Time> parse_duration(std::string_view text);
/// "8 MHz" in hertz: a number with Hz, kHz or MHz.
std::optional<std::uint64_t> parse_frequency(std::string_view text);
/// The shortest text that parse_duration() reads back exactly, such as "1.5s".
std::string format_duration(Time time);

}  // namespace boardless
