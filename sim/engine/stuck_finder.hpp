#pragma once

#include <span>
#include <string>

#include "sim/engine/cpu_thread.hpp"
#include "sim/engine/polled_loop.hpp"

namespace boardless {

/// All that a pass of a loop has read.
struct Wait {
    std::span<const RegisterAccess> reads;
    const PolledLoop& loop;
};

/// Such as "IFS0bits.T1IF and 'done'".
std::string name_subjects(const Wait& wait, const Device& device);

/// Raises `stuck`, and returns true, if none of the wait's registers and variables can change. In doubt it stays
/// silent.
bool report_if_stuck(const Wait& wait, std::span<const InterruptHandler> handlers, CpuThread& thread);

}  // namespace boardless
