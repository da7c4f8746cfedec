#pragma once

#include <optional>
#include <string>
#include <vector>
#include "sim/engine/debuggee.hpp"

namespace boardless {

struct Breakpoint {
    int id = 0;
    std::string file;  ///< With a line; or else it names a function, or has an address.
    int line = 0;
    std::string function;
    std::optional<std::uint32_t> address;
    std::string condition;
    std::vector<StopPointId> stop_points;  ///< Filled in by place().
};

/// Stops where some bits of data space change.
struct Watchpoint {
    int id = 0;
    std::string name;
    std::optional<std::uint32_t> bit_address;  ///< Nothing if `name` is an expression whose object moves, such as q->x.
    std::uint32_t bits = 0;
    std::string condition;
};

struct Breakpoints {
    std::vector<Breakpoint> in_code;
    std::vector<Watchpoint> in_data;
    bool on_warnings = false;
    bool on_notes = false;
};

/// Finds a breakpoint's stop points, and moves it on to the next line that has code. Gives a remark for the user, if
/// any.
std::string place(Breakpoint& breakpoint, const Program& program, const std::vector<StopPoint>& stop_points);

}  // namespace boardless
