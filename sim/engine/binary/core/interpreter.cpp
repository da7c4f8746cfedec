#include "sim/engine/binary/core/interpreter.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "sim/engine/binary/core/alu.hpp"
#include "sim/engine/binary/isa/timing.hpp"

namespace boardless::binary {
namespace {

using isa::Instruction;
using isa::Operation;
using Mode = isa::Operand::Mode;
using Use = OperandUnit::Use;

constexpr std::uint32_t kProgramAddressMask = 0x7FFFFE;

}  // namespace

const Outcome& Interpreter::execute(const Decoded& decoded) {
    const std::uint32_t address = core_.pc;
    outcome_ = {};
    core_.pc += 2 * decoded.instruction.words;
    if (core_.is_repeating) {
        execute_repeated(decoded);
    } else {
        bus_.window_cycles = isa::window_cycles(decoded.instruction, info_);
        perform(decoded);
    }
    operands_.end_instruction();
    if (core_.pc != address || outcome_.has_jumped) {
        if (core_.do_level > 0 && address == core_.do_loop.end) {
            end_do_pass();
        }
        thread_.cycle += outcome_.has_jumped ? 0 : decoded.stall;
    }
    return outcome_;
}

void Interpreter::execute_repeated(const Decoded& decoded) {
    const Instruction& instruction = decoded.instruction;
    const bool is_last = core_.repeat_count == 0;
    const bool is_first = std::exchange(core_.repeat_is_fresh, false);
    // A division is done in its last pass, so that the others only take time.
    if (!is_last && (instruction.operation == Operation::Nop || instruction.operation == Operation::Divide)) {
        const Cycle until_deadline = std::max(thread_.deadline(), thread_.cycle + 1) - thread_.cycle;
        outcome_.passes = std::min<Cycle>(core_.repeat_count, until_deadline);
        thread_.cycle += outcome_.passes;
    } else if (!is_first && !is_last && isa::prefetches(instruction.operation) && repeats_in_one_go) {
        bus_.window_cycles = 0;
        outcome_.passes = dsp_.repeat(instruction, decoded.cycles + isa::stall_cycles(instruction, instruction));
    } else {
        // Only the first and the last pass wait for flash.
        bus_.window_cycles = is_first || is_last ? info_.window_wait : 0;
        perform(decoded);
        thread_.cycle += is_last ? 0 : isa::stall_cycles(instruction, instruction);
    }
    core_.is_repeating = !is_last && !outcome_.has_jumped;
    if (core_.is_repeating) {
        core_.repeat_count -= outcome_.passes;
        core_.pc = core_.at;
    }
}

void Interpreter::perform(const Decoded& decoded) {
    const Instruction& instruction = decoded.instruction;
    thread_.cycle += decoded.cycles;
    if (isa::is_alu(instruction.operation)) {
        return perform_alu(decoded);
    }
    if (isa::is_test(instruction.operation)) {
        return perform_test(decoded);
    }
    if (isa::is_dsp(instruction.operation)) {
        return dsp_.execute(instruction);
    }
    switch (instruction.operation) {
        case Operation::Jump:
            if (meets(instruction.condition)) {
                thread_.cycle += isa::branch_cycles(instruction, info_);
                jump(target_of(instruction));
            }
            return;
        case Operation::Call: {
            const std::uint32_t target = target_of(instruction);
            push_frame(0);
            return jump(target);
        }
        case Operation::Return:
            pop_frame();
            return operands_.write(instruction.destination, instruction.has(isa::kByte), instruction.source.value);
        case Operation::Link:
            operands_.push(core_.w(isa::kFramePointer));
            core_.set_w(isa::kFramePointer, core_.w(isa::kStackPointer));
            core_.set_w(isa::kStackPointer, core_.w(isa::kStackPointer) + instruction.source.value);
            core_.frame_is_active = info_.has_frame_flag ? 1 : 0;
            return;
        case Operation::Unlink:
            core_.set_w(isa::kStackPointer, core_.w(isa::kFramePointer));
            core_.set_w(isa::kFramePointer, operands_.pop());
            core_.frame_is_active = 0;
            return;
        case Operation::MoveDouble:
            return move_double(instruction);
        case Operation::Exchange: {
            const unsigned first = operands_.direct(instruction.source);
            core_.set_w(instruction.source.w, operands_.direct(instruction.destination));
            return core_.set_w(instruction.destination.w, first);
        }
        case Operation::Multiply:
            return multiply(instruction);
        case Operation::Divide:
            return divide(instruction);
        case Operation::ExtractField:
        case Operation::InsertField:
            return move_field(decoded);
        case Operation::Limit:
            return limit(instruction);
        case Operation::Repeat:
            core_.repeat_count = loop_count(instruction);
            core_.is_repeating = core_.repeat_is_fresh = core_.repeat_count != 0;
            return;
        case Operation::Do:
            return begin_do_loop(instruction);
        case Operation::TableRead:
            return operands_.write(instruction.destination, instruction.has(isa::kByte),
                                   bus_.space.read_table(table_part(instruction, instruction.source)));
        case Operation::TableWrite: {
            const unsigned value = operands_.read(instruction.source, instruction.has(isa::kByte));
            return bus_.space.write_table(table_part(instruction, instruction.destination), value);
        }
        case Operation::Nop:
            return;
        default:
            return perform_control(instruction);
    }
}

void Interpreter::perform_alu(const Decoded& decoded) {
    const Instruction& instruction = decoded.instruction;
    const Operation operation = instruction.operation;
    const bool is_byte = instruction.has(isa::kByte);
    const unsigned left = operands_.direct(instruction.left, is_byte);
    Alu alu(core_.flags, is_byte);
    unsigned source = 0;
    unsigned result = 0;
    if (instruction.destination.mode == Mode::AtSource && instruction.source.mode != Mode::Register) {
        const Location location = operands_.locate(instruction.source, Use::Read);
        const unsigned bit = 1U << left % 16;
        const bool only_writes = operation == Operation::SetBit || operation == Operation::ClearBit;
        if (only_writes && bus_.write_register_bit(location, is_byte, bit, operation == Operation::SetBit)) {
            return;
        }
        source = bus_.read(location, is_byte, bit);
        result = alu.compute(operation, left, source);
        bus_.write(location, is_byte, result, bit);
    } else {
        source = operands_.read(instruction.source, is_byte, decoded.used_bits);
        result = alu.compute(operation, left, source);
        operands_.write(instruction.destination.mode == Mode::AtSource ? instruction.source : instruction.destination,
                        is_byte && !isa::widens(operation), result);
    }
    outcome_.values = {static_cast<std::uint16_t>(left), static_cast<std::uint16_t>(source),
                       static_cast<std::uint16_t>(result)};
}

void Interpreter::perform_test(const Decoded& decoded) {
    const Instruction& instruction = decoded.instruction;
    const bool is_byte = instruction.has(isa::kByte);
    const unsigned left = operands_.direct(instruction.left, is_byte);
    const unsigned source = operands_.read(instruction.source, is_byte, decoded.used_bits);
    outcome_.values = {static_cast<std::uint16_t>(left), static_cast<std::uint16_t>(source)};
    if (Alu(core_.flags, is_byte).passes(instruction.operation, left, source)) {
        const bool branches = instruction.has(isa::kBranches);
        thread_.cycle += branches ? isa::branch_cycles(instruction, info_) : decoded.next_words;
        jump(branches ? instruction.target : core_.pc + 2 * decoded.next_words);
    }
}

void Interpreter::perform_control(const Instruction& instruction) {
    const unsigned operand = operands_.direct(instruction.source);
    CoreLink& link = thread_.link();
    thread_.catch_up();
    switch (instruction.operation) {
        case Operation::ReturnFromInterrupt: {
            const unsigned high = pop_frame();
            bus_.core_registers.set_status_low_byte(high >> 8U);
            link.return_from_interrupt({.previous_level = stacked_level(high)}, thread_.cycle);
            return follow_register_set();
        }
        case Operation::SwapContext:
            link.select_register_set(operand % 8);
            return follow_register_set();
        case Operation::MovePage: {
            const std::array pages{&core_.read_page, &core_.write_page, &core_.table_page};
            *pages.at(instruction.left.value) = operand & 0x3FFU >> instruction.left.value;
            return bus_.follow_registers();
        }
        case Operation::PushShadow:
            std::memcpy(core_.shadow_registers.data(), core_.memory.data(), sizeof core_.shadow_registers);
            core_.shadow_flags = core_.flags;
            return;
        case Operation::PopShadow:
            std::memcpy(core_.memory.data(), core_.shadow_registers.data(), sizeof core_.shadow_registers);
            core_.flags = core_.shadow_flags;
            return;
        case Operation::DisableInterrupts:
            return link.disable_interrupts(operand, thread_.cycle);
        case Operation::ClearWatchdog:
            return link.clear_watchdog(thread_.cycle);
        case Operation::PowerSave:
            return thread_.halt(operand == 0 ? PowerMode::Sleep : PowerMode::Idle);
        case Operation::Reset:
            return link.reset(ResetCause::Instruction, thread_.time());
        default:
            return;
    }
}

bool Interpreter::meets(isa::Condition condition) const {
    if (condition < isa::Condition::OA) {
        return core_.flags.meet(condition);
    }
    const Accumulator& accumulator = core_.accumulators[static_cast<unsigned>(condition) % 2];
    return condition < isa::Condition::SA ? accumulator.overflowed : accumulator.saturated;
}

void Interpreter::jump(std::uint32_t address) {
    core_.pc = address & kProgramAddressMask;
    outcome_.has_jumped = true;
}

std::uint32_t Interpreter::target_of(const Instruction& instruction) {
    if (instruction.has_target()) {
        return instruction.target;
    }
    const std::uint16_t low = outcome_.values[1] = operands_.direct(instruction.source);
    const std::uint16_t high = outcome_.values[0] = operands_.direct(instruction.left);
    if (instruction.has(isa::kRelative)) {
        return core_.pc + 2 * static_cast<std::int16_t>(low);
    }
    if (low == 0 && high == 0) {  // The chip takes it for a jump to the start of the program.
        thread_.warn(DiagnosticCode::AddressError, "", [] { return CpuThread::describe_call_to_nowhere(0); });
    }
    return high << 16U | low;
}

void Interpreter::push_frame(unsigned high_bits) {
    core_.open_frame(core_.w(isa::kStackPointer));
    operands_.push(core_.pc | std::exchange(core_.frame_is_active, 0));
    operands_.push(core_.pc >> 16U | high_bits);
}

std::uint16_t Interpreter::pop_frame() {
    const std::uint16_t high = operands_.pop();
    const std::uint16_t low = operands_.pop();
    core_.frame_is_active = info_.has_frame_flag ? low % 2 : 0;
    outcome_.popped_frame = core_.w(isa::kStackPointer);
    core_.close_frame(*outcome_.popped_frame);
    jump(high << 16U | low);
    return high;
}

void Interpreter::enter_handler(std::uint32_t address, int previous_level) {
    push_frame(stacked_status(bus_.core_registers.status(), previous_level));
    core_.is_repeating = false;
    core_.pc = address;
    follow_register_set();
}

void Interpreter::follow_register_set() {
    const unsigned wanted = info_.alternate_register_sets != 0 ? thread_.link().register_set() : 0;
    if (wanted != core_.register_set) {
        RegisterSet& leaving = core_.resting_sets.at(std::exchange(core_.register_set, wanted));
        const RegisterSet& coming = core_.resting_sets.at(wanted);
        std::memcpy(leaving.w.data(), core_.memory.data(), sizeof leaving.w);
        std::memcpy(core_.memory.data(), coming.w.data(), sizeof coming.w);
        leaving.accumulators = std::exchange(core_.accumulators, coming.accumulators);
    }
}

void Interpreter::move_double(const Instruction& instruction) {
    const std::uint32_t value = operands_.read_double(instruction.source);
    outcome_.values = {static_cast<std::uint16_t>(value), static_cast<std::uint16_t>(value >> 16U)};
    operands_.write_double(instruction.destination, value);
}

void Interpreter::move_field(const Decoded& decoded) {
    const Instruction& instruction = decoded.instruction;
    const unsigned field = instruction.field;
    const int lowest = std::countr_zero(field);
    if (instruction.operation == Operation::ExtractField) {
        const unsigned word = operands_.read(instruction.source, false, decoded.used_bits);
        core_.set_w(instruction.destination.w, (word & field) >> lowest);
    } else {
        const unsigned bits = operands_.direct(instruction.left) << lowest & field;
        operands_.modify(instruction.source, [&](unsigned word) { return (word & ~field) | bits; });
    }
}

void Interpreter::limit(const Instruction& instruction) {
    const int most = static_cast<std::int16_t>(core_.w(instruction.left.w));
    const int least = static_cast<std::int16_t>(core_.w(instruction.left.w | 1U));
    int excess = 0;
    operands_.modify(instruction.source, [&](unsigned word) {
        const int value = static_cast<std::int16_t>(word);
        const int limited = value > most ? most : std::max(value, least);
        excess = value - limited;
        return static_cast<std::uint16_t>(limited);
    });
    operands_.write(instruction.destination, false, Alu(core_.flags, false).report_excess(instruction.traits, excess));
}

void Interpreter::multiply(const Instruction& instruction) {
    const bool is_byte = instruction.has(isa::kByte);
    const unsigned left = operands_.direct(instruction.left, is_byte);
    const std::uint32_t product =
        Alu(core_.flags, is_byte).multiply(instruction.traits, left, operands_.read(instruction.source, is_byte));
    core_.set_w(instruction.destination.w, product);
    if (instruction.has(isa::kDouble)) {
        core_.set_w(instruction.destination.w + 1, product >> 16U);
    }
}

void Interpreter::divide(const Instruction& instruction) {
    const unsigned divisor = operands_.direct(instruction.source);
    if (divisor == 0) {
        thread_.trap_division_by_zero();
        return;
    }
    const unsigned low = instruction.left.w;
    const std::uint32_t result =
        Alu(core_.flags, false).divide(instruction.traits, core_.w(low | 1U), core_.w(low), divisor);
    const unsigned quotient = !instruction.has(isa::kInPlace) ? 0 : instruction.has(isa::kFraction) ? low + 15 : low;
    core_.set_w(quotient % 16, result);
    core_.set_w((quotient + 1) % 16, result >> 16U);
}

TablePart Interpreter::table_part(const Instruction& instruction, const isa::Operand& pointer) {
    return {std::uint32_t{core_.table_page} << 16U | operands_.locate(pointer, Use::Table).address,
            instruction.has(isa::kHighWord), instruction.has(isa::kByte)};
}

std::uint16_t Interpreter::loop_count(const Instruction& instruction) const {
    return operands_.direct(instruction.source) & isa::loop_count_mask(info_);
}

// The older cores have one shadow of the loop's registers. Deeper loops must save them themselves.
void Interpreter::begin_do_loop(const Instruction& instruction) {
    std::shift_right(core_.outer_do_loops.begin(), core_.outer_do_loops.end(), 1);
    core_.outer_do_loops.front() =
        std::exchange(core_.do_loop, {core_.pc, instruction.target, loop_count(instruction)});
    core_.do_level = (core_.do_level + 1) % 8;
}

void Interpreter::end_do_pass() {
    if (core_.do_loop.count > 0 && !core_.do_loop.ends_early) {
        --core_.do_loop.count;
        jump(core_.do_loop.start);
    } else if (--core_.do_level > 0) {
        core_.do_loop = core_.outer_do_loops.front();
        std::shift_left(core_.outer_do_loops.begin(), core_.outer_do_loops.begin() + info_.do_shadows, 1);
    }
}

}  // namespace boardless::binary
