#pragma once

#include <optional>
#include <set>
#include <vector>
#include "sim/session/board/board.hpp"

namespace boardless {

/// Remembers when each place in a display's RAM was last written, and by which calls. It must not outlive the board.
class DotHistory {
public:
    struct Write {
        Time time = 0;
        std::vector<SourcePlace> call_chain;
    };

    DotHistory(Cpu& cpu, Display& display);
    DotHistory(const DotHistory&) = delete;
    DotHistory& operator=(const DotHistory&) = delete;

    /// Nothing if the dot has not been written since power-on.
    std::optional<Write> last_write(int x, int y) const;

private:
    struct Stamp {
        Time time = 0;
        const Cpu::Trace* trace = nullptr;
    };

    Cpu& cpu_;
    Display& display_;
    std::set<Cpu::Trace> traces_;
    std::vector<Stamp> cells_;
    Stamp cleared_;
    Subscription subscription_;
};

}  // namespace boardless
