#pragma once

#include <memory>

#include "sim/engine/binary/observe/binary_debuggee.hpp"
#include "sim/engine/binary/observe/call_tracker.hpp"
#include "sim/engine/binary/observe/loop_skipper.hpp"
#include "sim/engine/binary/observe/race_finder.hpp"

namespace boardless::binary {

/// Runs a linked program: on the fast path where it can, and otherwise one instruction at a time in the interpreter.
class Processor final : public CpuThread {
public:
    /// What must be there before the thread is.
    struct Storage {
        Core core;
        Cycle deadline = 0;
        CallLog call_log{};
    };

    /// The program must be in the chip's flash.
    Processor(const sc_core::sc_module_name& name, Storage& storage, const LinkedFile& file, const Device& device,
              const CpuSetup& setup, Probes probes);

    Core& core;
    CodeCache code;
    DataSpace space;
    DataBus bus;
    Places places;
    CallTracker calls;
    std::unique_ptr<InstructionCounter> counter;  ///< With Probes::Lines.
    BinaryDebuggee debuggee;
    LoopSkipper loops;
    // The stack's peak, with Probes::Lines or from restart_stack_peak() on.
    std::uint16_t highest_top = 0;
    Cpu::Trace deepest_trace;

    int serving() const override { return calls.serving(); }
    SourcePlace present_place() const override { return places.describe(places.trace()).front(); }
    /// False if main has begun, or is not known.
    bool pause_at_main() { return pauses_at_main_ = is_before_main_; }
    void restart_stack_peak();

private:
    void restart() override;
    void run_program() override;
    void enter(const InterruptEntry& entry) override;
    bool has_handler(Trap trap) const override;
    void book(Cycle cycles) override;

    /// False if it has left the next instruction to the interpreter.
    bool run_fast();
    void step();
    void set_stack_peak();
    /// A stall after a call is part of the function that is called.
    void stall_callee(const isa::Instruction& call);
    /// For an instruction that the fast path has not prepared. False if it cannot run.
    bool check_arrival();
    void check_for_end(const isa::Instruction& instruction);
    /// Nothing if the vector leads nowhere, or straight to a reset.
    std::optional<std::uint32_t> find_handler(int irq, bool is_alternate) const;

    const Device& device_;
    Interpreter interpreter_;
    RaceFinder races_;
    Subscription flash_watch_;
    bool may_run_fast_;
    bool keeps_stack_peak_;
    std::optional<std::uint32_t> main_;
    bool is_before_main_ = false;
    bool pauses_at_main_ = false;
    Cycle booked_ = 0;  ///< Of the present instruction's cycles.
};

}  // namespace boardless::binary
