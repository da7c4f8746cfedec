#pragma once

#include <memory>

#include "sim/engine/binary/fast/run.hpp"
#include "sim/engine/binary/observe/binary_debuggee.hpp"
#include "sim/engine/binary/observe/call_tracker.hpp"
#include "sim/engine/binary/observe/loop_skipper.hpp"

namespace boardless::binary {

/// Runs the instructions in flash: on the fast path where it can, and otherwise one at a time in the interpreter, with
/// all that observes them. They are a whole linked program, or the assembly of one that runs from source.
class Executor {
public:
    struct Parts {
        Core& core;
        CpuThread& thread;
        DataBus& bus;
        TaskTracker& tasks;
        const LinkedFile& file;
        CallLog* call_log;                           ///< With Probes::Lines.
        std::span<const InterruptHandler> handlers;  ///< As in LoopSkipper::Parts.
    };

    Executor(const Parts& parts, const CpuSetup& setup);

    CodeCache code;
    Places places;
    CallTracker calls;
    std::unique_ptr<InstructionCounter> counter;  ///< With Probes::Lines.
    BinaryDebuggee debuggee;
    LoopSkipper loops;
    /// The name of the function that starts at an address; empty if none does.
    std::function<std::string(std::uint32_t address)> entry_at;

    void reset();
    /// Between two instructions.
    void checkpoint_if_due() {
        if (thread_.cycle >= thread_.deadline()) {
            // The place is then the next instruction, as the fast path leaves it.
            core_.at = core_.at != core_.pc && code.is_sound(core_.pc) ? core_.pc : core_.at;
            thread_.checkpoint();
        }
    }
    /// False if it has left the next instruction to the interpreter.
    bool run_fast();
    /// Tells the observers that the interpreter comes to the instruction at the program counter.
    void arrive() {
        core_.at = core_.pc;
        calls.arrive(core_.at);
        debuggee.arrive(core_.at, thread_.cycle);
    }
    const Outcome& execute(const Decoded& decoded);
    void enter_handler(std::uint32_t address, int previous_level);
    /// Does what RETURN or RETFIE does, in no time.
    void return_at_once(bool from_interrupt);
    /// As in CpuThread.
    void book(Cycle cycles);

    /// W15 has been loaded; it held `before`.
    void follow_load(std::uint16_t before);

private:
    /// From the program counter on. Returns the cycles that are left.
    CyclesLeft run_ops(CyclesLeft budget);
    /// The same for a profile, with the result of run_fast().
    bool run_counting(Cycle end);
    void count_one_op();
    /// A return has taken the program counter from `frame`, which may not be where the `innermost` call had put it.
    void follow_return(std::uint16_t frame, std::uint16_t innermost, bool was_interrupt);
    void follow_stack(const isa::Instruction& instruction, std::uint16_t before);
    /// A stall after a call is part of the function that is called.
    void stall_callee();
    [[noreturn]] void fail_illegal();

    Core& core_;
    CpuThread& thread_;
    DataBus& bus_;
    TaskTracker& tasks_;
    const LinkedFile& file_;
    Interpreter interpreter_;
    fast::Run run_;
    bool may_run_fast_;
    std::uint32_t last_address_ = thread_.device().memory.flash().end - 2;
    Cycle booked_ = 0;  ///< Of the present instruction's cycles.
};

}  // namespace boardless::binary
