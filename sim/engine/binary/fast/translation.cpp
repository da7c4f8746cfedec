#include "sim/engine/binary/fast/translation.hpp"

#include <algorithm>
#include <utility>

#include "sim/engine/binary/fast/far_handlers.hpp"
#include "sim/engine/binary/fast/handlers.hpp"
#include "sim/engine/binary/isa/timing.hpp"
#include "sim/engine/data_space.hpp"

namespace boardless::binary {
namespace {

using fast::Via;
using isa::Instruction;
using isa::Operand;
using isa::Operation;

/// Calls `make` with `value` as a compile-time constant, which must be one of the `Count` from `First`.
template <auto First, int Count, typename Make>
Handler with_constant(decltype(First) value, Make make) {
    return [&]<int... Offsets>(std::integer_sequence<int, Offsets...>) {
        Handler found = nullptr;
        ((static_cast<int>(value) == static_cast<int>(First) + Offsets
              ? found = make(std::integral_constant<decltype(First),
                                                    static_cast<decltype(First)>(static_cast<int>(First) + Offsets)>())
              : nullptr),
         ...);
        return found;
    }(std::make_integer_sequence<int, Count>());
}

template <typename Make>
Handler with_flag(bool value, Make make) {
    return value ? make(std::true_type()) : make(std::false_type());
}

/// Stepping by 0 serves for a pointer too, a little more slowly. Rare operations save the code that way.
constexpr Via fewer(Via way, Operation operation = Operation::Nop) {
    const bool is_kept =
        way == Via::Cell || operation == Operation::Move || (way == Via::Pointer && operation <= Operation::Xor);
    return is_kept ? way : Via::Stepping;
}

class Translator {
public:
    Translator(const Decoded& decoded, std::uint32_t address, const Device& device)
        : decoded_(decoded), instruction_(decoded.instruction), address_(address), device_(device) {}

    std::optional<Op> translate() {
        const bool is_in_place = instruction_.destination.mode == Operand::Mode::AtSource;
        const Operand& source = instruction_.source;
        const Operand& destination = is_in_place ? source : instruction_.destination;
        if (reaches_chip()) {
            return translate_register_access(source, destination);
        }
        if (!is_plain(source) || !is_plain(destination) ||
            (source.step != 0 && (destination.pointers() >> source.w & 1U) != 0)) {
            return std::nullopt;
        }
        const bool is_stack =
            source.w == isa::kStackPointer || (source.w == isa::kFramePointer && device_.core.has_frame_flag);
        op_ = {
            .left = cell_of(instruction_.left),
            .source = source.mode == Operand::Mode::Literal ? kZeroCell : cell_of(source),
            .destination = cell_of(destination),
            .source_offset = source.mode == Operand::Mode::File ? std::uint16_t{0} : source.value,
            .destination_offset = destination.value,
            .source_step = source.step,
            .destination_step = destination.step,
            .cycles = static_cast<std::uint8_t>(decoded_.cycles + decoded_.stall),
            .window_cycles = static_cast<std::uint8_t>(is_stack ? 0 : isa::window_cycles(instruction_, device_.core))};
        from_ = way_to(source);
        to_ = way_to(destination);
        if (from_ == Via::Indexed || to_ == Via::Indexed) {
            op_.left = 2 * (from_ == Via::Indexed ? source.index : destination.index);
        }
        op_.run = may_raise_stack() ? nullptr : choose_handler();
        op_.is_simple = instruction_.operation != Operation::Call && instruction_.operation != Operation::Return;
        return op_.run != nullptr ? std::optional(op_) : std::nullopt;
    }

    bool reaches_chip() const {
        return is_register_of_chip(instruction_.source) || is_register_of_chip(instruction_.destination);
    }

private:
    bool is_register_of_chip(const Operand& operand) const {
        return operand.mode == Operand::Mode::File && operand.value >= kCoreRegistersEnd &&
               operand.value < device_.memory.ram_start;
    }

    std::optional<Op> translate_register_access(const Operand& source, const Operand& destination) {
        const Operation operation = instruction_.operation;
        const bool is_byte = instruction_.has(isa::kByte);
        const bool reads = is_register_of_chip(source);
        const std::uint16_t address = reads ? source.value : destination.value;
        const Operand& other = reads ? destination : source;
        if (!is_byte && address % 2 != 0) {
            return std::nullopt;
        }
        const auto until_access = static_cast<std::uint8_t>(decoded_.cycles + (reads ? device_.core.register_wait : 0));
        op_ = {.source = static_cast<std::uint16_t>(address & ~1U),
               .source_offset = access_mask(address, is_byte, decoded_.used_bits),
               .cycles = static_cast<std::uint8_t>(until_access + decoded_.stall),
               .window_cycles = until_access};
        const bool names_bit = instruction_.left.mode == Operand::Mode::Literal && isa::takes_bit(operation);
        const std::uint16_t bit = names_bit ? access_mask(address, is_byte, 1U << instruction_.left.value % 16) : 0;
        if (names_bit && (operation == Operation::SetBit || operation == Operation::ClearBit)) {
            op_.source_offset = bit;
            op_.run = operation == Operation::SetBit ? fast::write_register_bit<true> : fast::write_register_bit<false>;
        } else if (isa::is_test(operation) && bit == op_.source_offset && !instruction_.has(isa::kBranches)) {
            aim_at(address_ + 2 + 2 * decoded_.next_words, device_.core.register_wait + decoded_.next_words);
            op_.run = operation == Operation::IfBitSet ? fast::test_register_bit<true> : fast::test_register_bit<false>;
        } else if (operation != Operation::Move || is_byte || other.mode != Operand::Mode::Register ||
                   other.w == isa::kStackPointer) {
            return std::nullopt;
        } else if (reads) {
            op_.destination = cell_of(other);
            op_.run = fast::read_register;
        } else {
            op_.destination = std::exchange(op_.source, cell_of(other));
            op_.destination_offset = 0xFFFF;
            op_.run = fast::write_register;
        }
        return op_;
    }

    static Via way_to(const Operand& operand) {
        if (operand.mode == Operand::Mode::Pointer) {
            return operand.step != 0 ? Via::Stepping : Via::Pointer;
        }
        return operand.mode == Operand::Mode::Indexed ? Via::Indexed : Via::Cell;
    }

    static std::uint16_t cell_of(const Operand& operand) {
        switch (operand.mode) {
            case Operand::Mode::None:
                return kDiscardCell;
            case Operand::Mode::Literal:
                return kZeroCell + 2 * static_cast<std::int16_t>(operand.value);
            case Operand::Mode::File:
                return operand.value;
            default:
                return 2 * operand.w;
        }
    }

    bool is_plain(const Operand& operand) const {
        if (operand.mode != Operand::Mode::File) {
            return operand.w != isa::kStackPointer || operand.step % 2 == 0;
        }
        const bool is_ram = operand.value >= device_.memory.ram_start && operand.value < device_.memory.ram_end;
        return (is_ram || operand.value < fast::kStackCell) && (instruction_.has(isa::kByte) || operand.value % 2 == 0);
    }

    /// Only the interpreter keeps W15 even, and sees how high it goes and which task's stack it is in.
    bool may_raise_stack() const {
        const Operation operation = instruction_.operation;
        const auto is_even = [](const Operand& operand) {
            return operand.is_register(isa::kStackPointer) ||
                   (operand.mode == Operand::Mode::Literal && operand.value % 2 == 0);
        };
        const bool writes_pair = operation == Operation::MoveDouble || operation == Operation::Multiply;
        const bool subtracts = operation == Operation::Subtract || operation == Operation::SubtractReversed;
        return to_ == Via::Cell &&
               (op_.destination == fast::kStackCell || (writes_pair && op_.destination == fast::kFrameCell)) &&
               !(subtracts && is_even(instruction_.left) && is_even(instruction_.source));
    }

    Handler choose_handler() {
        const Operation operation = instruction_.operation;
        if (isa::is_alu(operation)) {
            return choose_computation();
        }
        if (isa::is_test(operation)) {
            return choose_test();
        }
        switch (operation) {
            case Operation::Jump:
            case Operation::Call:
                return choose_jump();
            case Operation::Return:
                op_.source = device_.core.has_frame_flag ? 1 : 0;
                op_.destination_offset = instruction_.has(isa::kByte) ? 0xFF00 : 0;
                op_.source_offset &= ~op_.destination_offset;
                return op_.destination == kDiscardCell ? fast::return_from_call<false> : fast::return_from_call<true>;
            case Operation::Link:
                op_.source = device_.core.has_frame_flag ? 1 : 0;
                return fast::link;
            case Operation::Unlink:
                return fast::unlink;
            case Operation::MoveDouble:
                return choose_double_move();
            case Operation::Multiply:
                if (instruction_.has(isa::kByte)) {
                    return fast::multiply<isa::kByte, Via::Cell>;
                }
                return instruction_.has(isa::kDouble) ? choose_multiplication() : nullptr;
            case Operation::TableRead:
                op_.source_offset = instruction_.traits;
                return to_ == Via::Cell && instruction_.source.value == 0 && instruction_.source.w != isa::kStackPointer
                           ? fast::read_table
                           : nullptr;
            case Operation::Nop:
                return fast::nop;
            default:
                return nullptr;
        }
    }

    Handler choose_computation() const {
        constexpr int kOperations = static_cast<int>(Operation::IfBitClear);
        return with_constant<Operation::Move, kOperations>(instruction_.operation, [&](auto operation) {
            return with_flag(instruction_.has(isa::kByte), [&](auto is_byte) {
                return with_constant<Via::Cell, 4>(from_, [&](auto from) {
                    return with_constant<Via::Cell, 4>(to_, [&](auto to) -> Handler {
                        constexpr Operation kOperation = decltype(operation)::value;
                        return fast::compute<kOperation, decltype(is_byte)::value,
                                             fewer(decltype(from)::value, kOperation),
                                             fewer(decltype(to)::value, kOperation)>;
                    });
                });
            });
        });
    }

    Handler choose_test() {
        const bool branches = instruction_.has(isa::kBranches);
        aim_at(branches ? instruction_.target : address_ + 2 + 2 * decoded_.next_words,
               branches ? isa::branch_cycles(instruction_, device_.core) : decoded_.next_words);
        return with_constant<Operation::IfBitClear, 6>(instruction_.operation, [&](auto test) {
            return with_flag(instruction_.has(isa::kByte), [&](auto is_byte) -> Handler {
                constexpr Operation kTest = decltype(test)::value;
                constexpr bool kIsByte = decltype(is_byte)::value;
                if (from_ != Via::Cell) {
                    return fast::test<kTest, kIsByte, Via::Stepping, false>;
                }
                return op_.jump <= 0 ? fast::test<kTest, kIsByte, Via::Cell, true>
                                     : fast::test<kTest, kIsByte, Via::Cell, false>;
            });
        });
    }

    void aim_at(std::uint32_t target, unsigned more_cycles) {
        op_.jump = static_cast<std::int32_t>(target - address_) / 2;
        op_.taken_cycles = decoded_.cycles + more_cycles;
    }

    Handler choose_jump() {
        using fast::Target;
        const bool calls = instruction_.operation == Operation::Call;
        const std::uint32_t next = address_ + 2 * instruction_.words;
        aim_at(instruction_.has_target() ? instruction_.target : address_,
               calls ? 0 : isa::branch_cycles(instruction_, device_.core));
        op_.source_offset = static_cast<std::uint16_t>(next);
        op_.destination_offset = static_cast<std::uint16_t>(next >> 16U);
        if (instruction_.has(isa::kDouble)) {
            return nullptr;
        }
        if (instruction_.has(isa::kRelative)) {
            return calls ? fast::jump<Target::Relative, true> : fast::jump<Target::Relative, false>;
        }
        if (!instruction_.has_target()) {
            return calls ? fast::jump<Target::Absolute, true> : fast::jump<Target::Absolute, false>;
        }
        if (calls) {
            return fast::jump<Target::Fixed, true>;
        }
        return with_constant<isa::Condition::OV, 15>(instruction_.condition, [&](auto condition) -> Handler {
            return op_.jump <= 0 ? fast::branch<decltype(condition)::value, true>
                                 : fast::branch<decltype(condition)::value, false>;
        });
    }

    Handler choose_double_move() const {
        if (from_ == Via::Cell && instruction_.source.w % 2 != 0) {
            return nullptr;
        }
        if (to_ != Via::Cell) {
            return fast::move_double<Via::Cell, Via::Stepping>;
        }
        if (instruction_.destination.w % 2 != 0) {
            return nullptr;
        }
        return from_ == Via::Cell ? fast::move_double<Via::Cell, Via::Cell>
                                  : fast::move_double<Via::Stepping, Via::Cell>;
    }

    Handler choose_multiplication() const {
        return with_flag(instruction_.has(isa::kSignedLeft), [&](auto left) {
            return with_flag(instruction_.has(isa::kSignedSource), [&](auto source) -> Handler {
                constexpr unsigned kTraits =
                    (decltype(left)::value ? isa::kSignedLeft : 0) | (decltype(source)::value ? isa::kSignedSource : 0);
                return from_ == Via::Cell ? fast::multiply<kTraits, Via::Cell> : fast::multiply<kTraits, Via::Stepping>;
            });
        });
    }

    const Decoded& decoded_;
    const Instruction& instruction_;
    std::uint32_t address_;
    const Device& device_;
    Op op_;
    Via from_ = Via::Cell;
    Via to_ = Via::Cell;
};

}  // namespace

void prepare_cells(Core& core) {
    for (int constant = kLowestConstant; constant <= kHighestConstant; ++constant) {
        core.set_word(kZeroCell + 2 * constant, constant);
    }
}

std::optional<Op> translate(const Decoded& decoded, std::uint32_t address, const Device& device) {
    return Translator(decoded, address, device).translate();
}

std::optional<Op> translate_end_of_do(const Decoded& decoded, const Device& device, std::vector<Handler>& wrapped) {
    Translator translator(decoded, 0, device);
    std::optional<Op> op = isa::is_alu(decoded.instruction.operation) && !translator.reaches_chip()
                               ? translator.translate()
                               : std::nullopt;
    if (op) {
        op->jump = static_cast<std::int32_t>(std::ranges::find(wrapped, op->run) - wrapped.begin());
        wrapped.resize(std::max<std::size_t>(wrapped.size(), op->jump + 1), op->run);
        op->run = fast::end_do_pass;
        op->taken_cycles = decoded.stall;
    }
    return op;
}

std::optional<Op> translate_to_interpreter(const Decoded& decoded) {
    const Instruction& instruction = decoded.instruction;
    const Operation operation = instruction.operation;
    const bool is_straight = isa::is_alu(operation) || isa::is_dsp(operation) || operation == Operation::TableRead ||
                             (operation >= Operation::Nop && operation <= Operation::Limit);
    const auto may_move_stack = [](const Operand& operand) {
        return operand.mode == Operand::Mode::File
                   ? operand.value < kCoreRegistersEnd
                   : operand.mode >= Operand::Mode::Register && operand.w >= isa::kFramePointer &&
                         (operand.mode == Operand::Mode::Register || operand.step != 0);
    };
    return is_straight && operation != Operation::Divide && !may_move_stack(instruction.source) &&
                   !may_move_stack(instruction.destination)
               ? std::optional(Op{.run = fast::interpret})
               : std::nullopt;
}

std::optional<Op> translate_repeat(const Decoded& repeat, const Decoded& body, const Device& device) {
    const CoreInfo& core = device.core;
    const Operand& count = repeat.instruction.source;
    const Instruction& repeated = body.instruction;
    const bool is_literal = count.mode == Operand::Mode::Literal;
    if (repeated.operation == Operation::Divide && !repeated.has(isa::kInPlace) && is_literal &&
        count.value == core.divide_passes - 1) {
        return Op{.run = fast::repeat_divide,
                  .left = static_cast<std::uint16_t>(2 * repeated.left.w),
                  .source = static_cast<std::uint16_t>(2 * repeated.source.w),
                  .source_offset = repeated.traits,
                  .cycles = static_cast<std::uint8_t>(repeat.cycles + core.divide_passes + body.stall)};
    }
    // The op of the body must not need the clock, which stands still meanwhile.
    if (!isa::is_alu(repeated.operation) || isa::stall_cycles(repeated, repeated) != 0 ||
        Translator(body, 0, device).reaches_chip() || !translate(body, 0, device)) {
        return std::nullopt;
    }
    return Op{.run = fast::repeat,
              .source = static_cast<std::uint16_t>(is_literal ? kZeroCell : 2 * count.w),
              .source_offset = count.value,
              .destination_offset = isa::loop_count_mask(core),
              .window_cycles = static_cast<std::uint8_t>(core.window_wait)};
}

}  // namespace boardless::binary
