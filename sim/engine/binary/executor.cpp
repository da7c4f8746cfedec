#include "sim/engine/binary/executor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "peripherals/mcu/chip.hpp"

namespace boardless::binary {
namespace {

/// An unoptimised build nests the fast path's calls, so this bounds the host's stack.
constexpr Cycle kLongestFastRun = 4096;
/// No push or pop moves W15 further.
constexpr int kWidestPush = 4;

/// Whether what it puts into W15, if anything, comes from elsewhere.
bool may_load_stack_pointer(const isa::Instruction& instruction) {
    const isa::Operand& source = instruction.source;
    const bool reads_it = instruction.left.is_register(isa::kStackPointer) || source.is_register(isa::kStackPointer) ||
                          (source.mode == isa::Operand::Mode::File && source.value == kStackPointerAddress);
    return instruction.operation == isa::Operation::Exchange || instruction.operation == isa::Operation::MoveDouble ||
           (isa::is_alu(instruction.operation) && !reads_it);
}

}  // namespace

Executor::Executor(const Parts& parts, const CpuSetup& setup)
    : code(parts.core, parts.thread.device(), setup.chip.program_memory()),
      places(parts.core, parts.file),
      calls(parts.core, parts.thread, code, parts.tasks, parts.file, parts.call_log),
      counter(parts.call_log != nullptr ? std::make_unique<InstructionCounter>(parts.core, parts.file, places)
                                        : nullptr),
      debuggee(parts.core, code, places, calls, parts.tasks, parts.file, parts.thread.device().core),
      loops({parts.core, parts.thread, code, parts.bus.space, places, counter.get(), parts.handlers}, setup),
      entry_at([this](std::uint32_t address) {
          return file_.code.starting_at(address) != CodeMap::kNoScope ? places.function_at(address) : "";
      }),
      core_(parts.core),
      thread_(parts.thread),
      bus_(parts.bus),
      tasks_(parts.tasks),
      file_(parts.file),
      interpreter_(core_, bus_, thread_, thread_.device()),
      run_{thread_, bus_.space, interpreter_, code.all_decoded(), code.wrapped_handlers()},
      may_run_fast_(setup.shortcuts) {
    core_.run = &run_;
    interpreter_.repeats_in_one_go = setup.shortcuts;
}

void Executor::reset() {
    calls.forget();
    loops.stop();
}

bool Executor::run_fast() {
    if (!may_run_fast_ || core_.is_repeating || loops.is_probing() ||
        debuggee.traces_at(thread_.cycle + 2 * kLongestFastRun)) {
        return false;
    }
    if (core_.do_level > 0) {
        code.mark_end_of_do(core_.do_loop.end);
    }
    if (core_.pc / 2 >= core_.op_count || code.op_at(core_.pc).run == stop_at || thread_.deadline() <= thread_.cycle) {
        return false;
    }
    const auto budget = static_cast<CyclesLeft>(std::min(thread_.deadline() - thread_.cycle, kLongestFastRun));
    const bool is_spent = counter != nullptr ? run_counting(thread_.cycle + budget) : run_ops(budget) <= 0;
    core_.at = std::min(core_.pc, last_address_);
    return is_spent;
}

[[gnu::always_inline]] inline CyclesLeft Executor::run_ops(CyclesLeft budget) {
    Op& first = code.op_at(core_.pc);
    run_.end = thread_.cycle + budget;
    const CyclesLeft left = first.run(core_, &first, budget);
    thread_.cycle = run_.end - left;
    core_.pc = code.address_of(*core_.next_op);
    return left;
}

bool Executor::run_counting(Cycle end) {
    const std::uint32_t do_end = core_.do_loop.end;
    do {
        const std::uint32_t address = core_.at = core_.pc;
        const Cycle start = thread_.cycle;
        if (code.op_at(address).run == stop_at) {
            return false;
        }
        calls.arrive(address);
        if (code.op_at(address).is_simple && calls.is_in(counter->at(address).scope)) {
            thread_.cycle +=
                counter->run_simple_ops(static_cast<CyclesLeft>(std::min(end, thread_.deadline()) - start));
        } else {
            count_one_op();
        }
        if (thread_.cycle == start) {
            return false;
        }
    } while (thread_.cycle < std::min(end, thread_.deadline()) && !core_.is_repeating && core_.do_loop.end == do_end &&
             core_.pc <= last_address_);
    return true;
}

// With one cycle left, an op runs alone. One that reaches a register asks for the true deadline itself.
void Executor::count_one_op() {
    const std::uint32_t address = core_.pc;
    const Cycle start = thread_.cycle;
    const std::uint16_t frame = core_.frame;
    const bool returns = code.at(address).instruction.operation == isa::Operation::Return;
    // The op may leave a frame that is followed, since the tracker is told of it here.
    const std::uint16_t followed = core_.followed_frame;
    core_.followed_frame = returns ? tasks_.loaded_top() : followed;
    booked_ = 0;
    run_ops(1);
    core_.followed_frame = followed;
    if (thread_.cycle == start) {
        return;
    }
    const unsigned callees = !returns && core_.frame > frame ? core_.next_op->stall_after_call : 0;
    counter->add(address, 1, thread_.cycle - start - callees - booked_);
    if (returns) {
        calls.returned(frame);
    } else if (callees != 0) [[unlikely]] {
        --thread_.cycle;
        stall_callee();
    }
}

const Outcome& Executor::execute(const Decoded& decoded) {
    const isa::Operation operation = decoded.instruction.operation;
    if (operation == isa::Operation::Illegal) [[unlikely]] {
        fail_illegal();
    }
    const std::uint32_t address = core_.pc;
    const Cycle start = thread_.cycle;
    const std::uint16_t frame = core_.frame;
    const std::uint16_t top = core_.w(isa::kStackPointer);
    const bool is_delay = core_.is_repeating && operation == isa::Operation::Nop;
    booked_ = 0;
    const Outcome& outcome = interpreter_.execute(decoded);
    if (counter != nullptr) {
        counter->add(address, outcome.passes, thread_.cycle - start - booked_);
    }
    if (core_.w(isa::kStackPointer) != top) {
        follow_stack(decoded.instruction, top);
    }
    if (is_delay) {
        thread_.tell(&CpuObserver::waited, WaitKind::Delay, thread_.cycle - start, thread_.cycle);
    }
    if (outcome.popped_frame) {
        follow_return(*outcome.popped_frame, frame, operation == isa::Operation::ReturnFromInterrupt);
    }
    if (operation == isa::Operation::Call && code.can_run(core_.pc) &&
        isa::stall_cycles(decoded.instruction, code.at(core_.pc).instruction) != 0) {
        stall_callee();
    }
    loops.follow(decoded, outcome, thread_.cycle - start);
    return outcome;
}

void Executor::follow_stack(const isa::Instruction& instruction, std::uint16_t before) {
    const std::uint16_t top = core_.w(isa::kStackPointer);
    if (std::abs(top - before) > kWidestPush && may_load_stack_pointer(instruction)) {
        follow_load(before);
    } else if (top > before && top > core_.stack_mark) {
        tasks_.grow(top);
    }
}

void Executor::follow_load(std::uint16_t before) {
    loops.stop();
    if (core_.frame == 0 && tasks_.running() == 0) {
        tasks_.move_first_stack(core_.w(isa::kStackPointer));
    } else {
        tasks_.load(before, core_.w(isa::kStackPointer));
        // A new task's stack may be a local array of task 0, whose frames go on. The next return shows if it is.
        calls.drop_frames_from(tasks_.running() != 0 ? core_.w(isa::kStackPointer) : UINT16_MAX);
    }
}

void Executor::follow_return(std::uint16_t frame, std::uint16_t innermost, bool was_interrupt) {
    if (frame < tasks_.loaded_top()) {
        const bool was_expected = core_.frame_below(innermost, frame + 1) == frame;
        // A pointer to a function beyond 64K leads to a GOTO.
        const isa::Instruction first = code.decode(core_.pc);
        const bool is_handle = first.operation == isa::Operation::Jump && first.words == 2 && !was_expected;
        std::string entry = entry_at(core_.pc);
        entry = entry.empty() && is_handle ? entry_at(first.target) : entry;
        if (was_expected && frame != thread_.stack_start) {
            entry.clear();  // An interrupt has come just after a call.
        } else if (entry.empty() && !was_expected &&
                   (tasks_.is_nameless() || frame > tasks_.top_of(tasks_.running()))) {
            entry = fmt::format("0x{:06X}", core_.pc);
        }
        if (!entry.empty()) {
            core_.frame = innermost;
        }
        if (tasks_.returned(frame, entry, was_interrupt)) {
            calls.task_started();
        }
    }
    calls.returned(frame);
}

void Executor::return_at_once(bool from_interrupt) {
    const std::uint16_t expected = core_.frame;
    const isa::Operation operation = from_interrupt ? isa::Operation::ReturnFromInterrupt : isa::Operation::Return;
    const std::uint16_t frame = interpreter_.execute({.instruction = {.operation = operation}}).popped_frame.value();
    follow_return(frame, expected, from_interrupt);
}

void Executor::stall_callee() {
    calls.arrive(core_.pc);
    ++thread_.cycle;
    if (counter != nullptr) {
        counter->add(core_.pc, 0, 1);
    }
}

void Executor::fail_illegal() {
    thread_.fail(DiagnosticCode::IllegalOpcode, [&] {
        return fmt::format(
            "0x{:06X} at 0x{:06X} is no instruction of the {}, and resets it; check that the program was built for "
            "this chip, and that it does not jump into data",
            code.fetch(core_.at).word, core_.at, thread_.device().name);
    });
}

void Executor::enter_handler(std::uint32_t address, int previous_level) {
    loops.stop();
    interpreter_.enter_handler(address, previous_level);
    if (core_.w(isa::kStackPointer) > core_.stack_mark) {
        tasks_.grow(core_.w(isa::kStackPointer));
    }
    core_.at = address;
}

void Executor::book(Cycle cycles) {
    booked_ += cycles;
    if (counter != nullptr) {
        counter->add(core_.at, 0, cycles);
    }
}

}  // namespace boardless::binary
