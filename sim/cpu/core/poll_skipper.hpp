#pragma once

#include <string>
#include <vector>

#include "sim/cpu/core/register_port.hpp"
#include "sim/cpu/core/stuck_finder.hpp"

namespace boardless {

/// Takes over when a loop has gone round and changed nothing. Until an alarm rings or one of the registers that it
/// read moves, every further pass is the same, so their cycles are added without running them.
class PollSkipper {
public:
    PollSkipper(Image& image, Sequencer& sequencer, RegisterPort& registers, DiagnosticLog& log, bool may_skip);

    void passed_idly(std::size_t loop, Cycle pass_start);
    /// Something in the present pass must really happen on every pass.
    void keep_this_pass() { kept_at_ = sequencer_.cycle; }
    /// What the firmware is polling; empty if it is not.
    std::string describe() const;

private:
    /// The register reads of one pass.
    struct Reads {
        std::size_t count = 0;
        Cycle steady_until = kNever;
        bool only_timer_flags = true;
    };

    Reads reads_since(Cycle start) const;
    void skip(const PollingLoopInfo& loop, Cycle pass_start, Cycle until, bool follows_a_pass);

    Image& image_;
    Sequencer& sequencer_;
    RegisterPort& registers_;
    DiagnosticLog& log_;
    StuckFinder stuck_;
    bool may_skip_;
    std::vector<std::uint16_t> timer_flags_;  // By address / 2.

    std::size_t last_loop_ = 0;
    Cycle last_start_ = 0;
    Cycle last_end_ = 0;
    Cycle last_length_ = 0;
    Cycle kept_at_ = 0;
    Cycle judged_at_ = 0;
    Cycle waiting_since_ = 0;
    std::vector<std::uint64_t> counts_before_;
};

}  // namespace boardless
