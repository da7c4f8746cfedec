#pragma once

#include <vector>

#include "sim/engine/source/runtime/sequencer.hpp"
#include "sim/engine/wait_judge.hpp"

namespace boardless {

/// Brings the idle passes that compiled code reports before the judge of waits, and keeps the line counters right.
class PollSkipper final : public WaitJudge {
public:
    PollSkipper(Image& image, Sequencer& sequencer, DataSpace& space, const CpuSetup& setup)
        : WaitJudge(sequencer, space, setup),
          image_(image),
          sequencer_(sequencer),
          space_(space),
          counts_lines_(!image.counters.empty()) {}

    /// `plain_length` is that of every pass if the loop only tests one word or byte, and otherwise 0. The
    /// count that it compares may rise by `slack` and give the same pass.
    void end_pass(std::uint32_t loop, Cycle start, Cycle plain_length, std::uint64_t slack) {
        if (slack != 0 || plain_length == 0 || counts_lines_ || !skip_short_wait(start, plain_length)) {
            examine_pass(loop, start, slack);
        }
    }

private:
    const PolledLoop& describe_loop(std::uint32_t loop) const override {
        return image_.manifest.polling_loops[loop].polled;
    }
    std::span<const InterruptHandler> handlers() const override { return sequencer_.handlers(); }

    void examine_pass(std::uint32_t index, Cycle start, std::uint64_t slack);
    /// Lets the pass's last read of `counter` count as steady until that has risen by more than `slack`.
    void allow_slack(std::uint16_t counter, Cycle start, std::uint64_t slack);
    /// Whether this pass has left the loop's guards as the last one did.
    bool has_same_guards(const PollingLoopInfo& loop);
    BOARDLESS_RARE void count_lines(const PollingLoopInfo& loop, std::uint64_t skipped_passes);

    Image& image_;
    Sequencer& sequencer_;
    DataSpace& space_;
    bool counts_lines_;
    std::vector<std::uint64_t> counts_before_;
    std::vector<Image::ServiceCycles> services_before_;
    std::vector<std::uint16_t> guards_before_;
};

}  // namespace boardless
