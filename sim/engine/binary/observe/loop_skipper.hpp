#pragma once

#include <memory>
#include <optional>

#include "sim/engine/binary/core/interpreter.hpp"
#include "sim/engine/binary/observe/handler_effects.hpp"
#include "sim/engine/binary/observe/instruction_counter.hpp"
#include "sim/engine/binary/observe/pass.hpp"
#include "sim/engine/wait_judge.hpp"

namespace boardless::binary {

/// Finds the loops that only wait or count, for the judge of waits. It probes a loop by recording a pass or two in the
/// interpreter, and the more often that has failed, the longer it leaves the loop alone.
class LoopSkipper final : public WaitJudge {
public:
    struct Parts {
        Core& core;
        CpuThread& thread;
        CodeCache& code;
        DataSpace& space;
        const Places& places;
        InstructionCounter* counter;
        /// Of a program whose handlers are not all in flash. If it is empty, they are read from there.
        std::span<const InterruptHandler> handlers;
    };

    LoopSkipper(const Parts& parts, const CpuSetup& setup)
        : WaitJudge(parts.thread, parts.space, setup), parts_(parts) {}

    /// While it is, every instruction must go through the interpreter.
    bool is_probing() const { return branch_ != nullptr; }
    /// After each instruction that the interpreter has run.
    void follow(const Decoded& decoded, const Outcome& outcome, Cycle cycles) {
        if (is_probing()) {
            record(decoded, outcome, cycles);
        }
        const Core& core = parts_.core;
        if (outcome.has_jumped && core.pc <= core.at && decoded.instruction.has_target() &&
            decoded.instruction.operation != isa::Operation::Call) {
            branched_back(parts_.code.op_at(core.at));
        }
    }
    /// For an interrupt or a reset, which is no fault of the loop's.
    void stop();

private:
    const PolledLoop& describe_loop(std::uint32_t loop) const override;
    std::span<const InterruptHandler> handlers() const override;

    void record(const Decoded& decoded, const Outcome& outcome, Cycle cycles);
    void branched_back(Op& branch);
    void begin_pass();
    void end_pass();
    void give_up();
    /// The first cycle in which a register might differ in bits that the last pass only seems to ignore.
    Cycle whole_words_steady_until();
    /// Gives the W registers, RAM and the profile what that many more passes like the last would have.
    void repeat_last_pass(std::uint64_t passes);

    Parts parts_;
    Op* branch_ = nullptr;
    std::unique_ptr<Pass> pass_ = std::make_unique<Pass>();
    std::unique_ptr<Pass> last_ = std::make_unique<Pass>();
    bool last_was_busy_ = false;
    Cycle idle_until_ = 0;
    // Worked out when a wait is first judged. The two have the same indexes.
    mutable std::optional<std::vector<HandlerEffects>> effects_;
    mutable std::vector<InterruptHandler> handlers_;
    // The last loop that was described, which is likely to be the next.
    mutable std::vector<std::uint16_t> polled_addresses_;
    mutable PolledLoop polled_;
};

}  // namespace boardless::binary
