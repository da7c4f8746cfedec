#include "sim/engine/binary/processor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "peripherals/mcu/chip.hpp"
#include "sim/engine/binary/vector_table.hpp"

namespace boardless::binary {
namespace {

/// An unoptimised build nests the fast path's calls, so this bounds the host's stack.
constexpr Cycle kLongestFastRun = 4096;

}  // namespace

Processor::Processor(const sc_core::sc_module_name& name, Storage& storage, const LinkedFile& file,
                     const Device& device, const CpuSetup& setup, Probes probes)
    : CpuThread(name, device, file.program, setup, storage.deadline, storage.call_log),
      core(storage.core),
      code(core, device, setup.chip.program_memory()),
      space(std::span(core.memory).first(0x10000), *this, setup),
      bus(core, *this, space),
      places(core, file),
      calls(core, *this, code, file, probes == Probes::Lines ? &storage.call_log : nullptr),
      counter(probes == Probes::Lines ? std::make_unique<InstructionCounter>(core, file, places) : nullptr),
      debuggee(core, code, places, file, device.core),
      loops({core, *this, code, space, places, counter.get()}, setup),
      device_(device),
      interpreter_(core, bus, *this, device),
      races_(core, *this, code, places),
      may_run_fast_(counter == nullptr && setup.shortcuts),
      keeps_stack_peak_(counter != nullptr) {
    for (const CodeMap::Scope& scope : file.code.scopes()) {
        if (file.program.functions[scope.function].name == "main" && scope.caller == CodeMap::kNoScope) {
            main_ = scope.start;
            code.keep_slow(scope.start);
        }
    }
    flash_watch_ = setup.chip.program_memory().watch([this](std::uint32_t address, std::uint32_t /*word*/) {
        code.flash_changed(address);
        races_.flash_changed(address);
    });
}

void Processor::restart() {
    static_cast<CoreState&>(core) = {};
    bus.reset();
    calls.forget();
    is_before_main_ = main_.has_value();
    loops.stop();
}

void Processor::run_program() {
    for (;;) {
        if (cycle >= deadline()) {
            // Between two instructions the place is the next one, as the fast path leaves it.
            core.at = core.at != core.pc && code.is_sound(core.pc) ? core.pc : core.at;
            checkpoint();
        }
        if (!may_run_fast_ || core.is_repeating || loops.is_probing() ||
            debuggee.traces_at(cycle + 2 * kLongestFastRun) || !run_fast()) {
            step();
        }
    }
}

bool Processor::run_fast() {
    if (core.do_level > 0) {
        code.keep_slow(core.do_loop.end);
    }
    if (core.pc / 2 >= core.op_count || code.op_at(core.pc).run == stop_at || deadline() <= cycle) {
        return false;
    }
    Op& first = code.op_at(core.pc);
    const auto budget = static_cast<CyclesLeft>(std::min(deadline() - cycle, kLongestFastRun));
    const CyclesLeft left = first.run(core, &first, budget);
    cycle += budget - left;
    core.pc = code.address_of(*core.next_op);
    core.at = std::min(core.pc, device_.memory.flash().end - 2);
    return left <= 0;
}

void Processor::step() {
    const std::uint32_t address = core.pc;
    if ((address / 2 >= core.op_count || !code.op_at(address).is_ready) && !check_arrival()) {
        return;
    }
    core.at = address;
    calls.arrive(address);
    debuggee.arrive(address, cycle);
    if (is_before_main_ && address == main_) {
        is_before_main_ = false;
        if (std::exchange(pauses_at_main_, false)) {
            request_pause();
        }
    }
    pause_if_requested();
    const Decoded& decoded = code.at(address);
    if (decoded.is_checked) [[unlikely]] {
        races_.arrive(address);
        code.at(address);  // The check may have ended, and then `decoded` is prepared anew.
    }
    const isa::Operation operation = decoded.instruction.operation;
    if (operation == isa::Operation::Break || operation == isa::Operation::Illegal) [[unlikely]] {
        check_for_end(decoded.instruction);
    }
    const Cycle start = cycle;
    const std::uint16_t frame = core.frame;
    const bool is_delay = core.is_repeating && operation == isa::Operation::Nop;
    booked_ = 0;
    const Outcome& outcome = interpreter_.execute(decoded);
    if (counter != nullptr) {
        counter->add(address, outcome.passes, cycle - start - booked_);
    }
    if (keeps_stack_peak_ && core.w(isa::kStackPointer) > highest_top) {
        set_stack_peak();
    }
    if (is_delay) {
        tell(&CpuObserver::waited, WaitKind::Delay, cycle - start, cycle);
    }
    if (outcome.popped_frame) {
        calls.returned(*outcome.popped_frame, frame);
    }
    if (operation == isa::Operation::Call && code.can_run(core.pc)) {
        stall_callee(decoded.instruction);
    }
    loops.follow(decoded, outcome, cycle - start);
    pause_if_requested();
}

void Processor::set_stack_peak() {
    highest_top = core.w(isa::kStackPointer);
    deepest_trace = places.trace();
}

// The fast path does not look at the stack pointer.
void Processor::restart_stack_peak() {
    keeps_stack_peak_ = true;
    may_run_fast_ = false;
    set_stack_peak();
}

void Processor::stall_callee(const isa::Instruction& call) {
    if (isa::stall_cycles(call, code.at(core.pc).instruction) != 0) {
        calls.arrive(core.pc);
        ++cycle;
        if (counter != nullptr) {
            counter->add(core.pc, 0, 1);
        }
    }
}

bool Processor::check_arrival() {
    if (!code.can_run(core.pc)) {
        spend_uninterrupted(1);
        loops.stop();
        raise_trap(Trap::Address, DiagnosticCode::AddressError, [&] {
            return fmt::format(
                "the program has run into 0x{:06X}, which is {}; look for a wrong function pointer, or an overwritten "
                "return address",
                core.pc, core.pc < device_.memory.flash().end ? "in the vector table" : "outside flash");
        });
        return false;
    }
    if (core.pc == 0) {
        calls.close_all();
        core.frame = 0;
    } else if (!code.is_programmed(core.pc) && code.is_programmed(core.at)) {
        warn(DiagnosticCode::AddressError, "erased", [&] {
            return fmt::format(
                "the program has jumped to 0x{:06X}, where flash is erased; look for a wrong function pointer, or an "
                "overwritten return address",
                core.pc);
        });
    }
    return true;
}

// XC16 puts `break`, which does nothing without a debugger, before the reset that follows main() and exit().
void Processor::check_for_end(const isa::Instruction& instruction) {
    if (instruction.operation == isa::Operation::Illegal) {
        fail(DiagnosticCode::IllegalOpcode, [&] {
            return fmt::format(
                "0x{:06X} at 0x{:06X} is no instruction of the {}, and resets it; check that the program was built for "
                "this chip, and that it does not jump into data",
                code.fetch(core.at).word, core.at, device_.name);
        });
    }
    if (core.frame != 0 && code.decode(core.at + 2).operation != isa::Operation::Reset) {
        return;
    }
    const std::vector<std::uint32_t> trace = places.trace();
    const auto is_in = [&](const char* function) {
        return std::ranges::any_of(trace,
                                   [&](std::uint32_t address) { return places.function_at(address) == function; });
    };
    if (is_in("abort")) {
        fail(DiagnosticCode::Abort,
             [] { return "the program has called abort(), as a failed assert() does; mend the cause"; });
    }
    if (core.frame == 0 || is_in("exit") || is_in("_exit")) {
        exit();
    }
}

std::optional<std::uint32_t> Processor::find_handler(int irq, bool is_alternate) const {
    const std::uint32_t address = code.fetch(vector_address(device_, irq, is_alternate)).word & ~1U;
    const isa::Operation first = code.decode(address).operation;
    const bool only_resets =
        first == isa::Operation::Reset ||
        (first == isa::Operation::Break && code.decode(address + 2).operation == isa::Operation::Reset);
    return address != 0 && code.can_run(address) && !only_resets ? std::optional(address) : std::nullopt;
}

bool Processor::has_handler(Trap trap) const {
    return std::ranges::any_of(std::array{false, true}, [&](bool is_alternate) {
        const std::optional<std::uint32_t> handler = find_handler(vector_of(trap, device_).irq, is_alternate);
        return handler && places.function_at(*handler) != kDefaultHandler;
    });
}

void Processor::enter(const InterruptEntry& entry) {
    const std::optional<std::uint32_t> handler = find_handler(entry.irq, entry.alternate_table);
    if (!handler) {
        fail_unhandled(entry);
    }
    loops.stop();
    races_.interrupt_entered();
    const Cycle start = handler_start(entry);
    interpreter_.enter_handler(*handler, entry.previous_level);
    core.at = *handler;
    if (entry.repeats == kEndlessRepeats) {
        warn_of_flag_left_set(entry, places.function_at(*handler));
    }
    calls.interrupt_entered(entry.irq);
    book(start - cycle);
    cycle = start;
}

void Processor::book(Cycle cycles) {
    booked_ += cycles;
    if (counter != nullptr) {
        counter->add(core.at, 0, cycles);
    }
}

}  // namespace boardless::binary
