#include "sim/engine/binary/core/dsp_engine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "sim/engine/binary/core/alu.hpp"

namespace boardless::binary {
namespace {

std::int64_t sign_extended(std::int64_t value, unsigned bits) {
    return value << (64 - bits) >> (64 - bits);
}

std::int64_t clamped(std::int64_t value, unsigned bits) {
    const std::int64_t limit = std::int64_t{1} << (bits - 1);
    return std::clamp(value, -limit, limit - 1);
}

/// A positive distance is to the right.
std::int64_t shifted(std::int64_t value, std::int64_t distance) {
    return distance >= 0 ? value >> distance : value << -distance;
}

}  // namespace

void DspEngine::execute(const isa::Instruction& instruction) {
    using enum isa::Operation;
    const unsigned which = instruction.accumulator;
    const std::int64_t own = core_.accumulators[which].value;
    const std::int64_t other = core_.accumulators[1 - which].value;
    const std::int64_t distance = sign_extended(instruction.left.value, 16);
    switch (instruction.operation) {
        case AddAccumulators:
            return set(which, own + other);
        case SubtractAccumulators:
            return set(which, own - other);
        case NegateAccumulator:
            return set(which, -own);
        case ShiftAccumulator:
            return shift(which, operands_.direct(instruction.left));
        case AddToAccumulator:
        case LoadAccumulator: {
            const std::uint32_t words = instruction.has(isa::kDouble) ? operands_.read_double(instruction.source)
                                                                      : operands_.read(instruction.source) << 16U;
            const std::int64_t value = loaded(words, distance);
            return set(which, instruction.operation == AddToAccumulator ? own + value : value);
        }
        case LimitAccumulator:
            return limit(instruction);
        case Normalise:
            return normalise(instruction);
        case StoreAccumulator:
            if (instruction.has(isa::kDouble)) {
                return operands_.write_double(instruction.destination, stored_double(which, distance));
            }
            return operands_.write(instruction.destination, false,
                                   stored(which, distance, instruction.has(isa::kRounds)));
        case MultiplyToAccumulator: {
            const unsigned left = operands_.direct(instruction.left);
            const std::uint32_t value =
                Alu(core_.flags, false).multiply(instruction.traits, left, operands_.read(instruction.source));
            const std::int64_t whole = instruction.traits != 0 ? sign_extended(value, 32) : value;
            core_.accumulators[which].value = (core_.control & corcon::kIntegers) != 0 ? whole : 2 * whole;
            return;
        }
        default:
            return multiply_and_fetch(instruction);
    }
}

std::int64_t DspEngine::product(Factor left, Factor right) const {
    if ((core_.control & (corcon::kUnsigned | corcon::kMixedSigns | corcon::kIntegers)) == 0) [[likely]] {
        return 2 * sign_extended(left.value, 16) * sign_extended(right.value, 16);
    }
    const auto number = [&](Factor factor) {
        const bool is_unsigned = (core_.control & corcon::kUnsigned) != 0 ||
                                 ((core_.control & corcon::kMixedSigns) != 0 && factor.w % 2 == 0);
        return is_unsigned ? std::int64_t{factor.value} : sign_extended(factor.value, 16);
    };
    return number(left) * number(right) * ((core_.control & corcon::kIntegers) != 0 ? 1 : 2);
}

std::int64_t DspEngine::loaded(std::uint32_t value, std::int64_t distance) {
    return shifted(sign_extended(value, 32), distance);
}

std::uint16_t DspEngine::stored(unsigned which, std::int64_t distance, bool rounds) const {
    return high_word(shifted(core_.accumulators[which].value, distance), rounds);
}

std::uint32_t DspEngine::stored_double(unsigned which, std::int64_t distance) const {
    const std::int64_t value = shifted(core_.accumulators[which].value, distance);
    return (core_.control & corcon::kSaturatesStores) != 0 ? clamped(value, 32) : value;
}

std::uint16_t DspEngine::fetch(const isa::OperandFetch& fetch, OperandUnit::Use use) {
    return fetch.from.is_indirect() ? operands_.read_word(fetch.from, use) : 0;
}

[[gnu::always_inline]] inline void DspEngine::multiply(const isa::Instruction& instruction) {
    const unsigned which = instruction.accumulator;
    const std::int64_t term = product({core_.w(instruction.left.w), instruction.left.w},
                                      {core_.w(instruction.source.w), instruction.source.w});
    set(which, (instruction.has(isa::kAccumulates) ? core_.accumulators[which].value : 0) +
                   (instruction.has(isa::kNegates) ? -term : term));
}

[[gnu::flatten]] void DspEngine::multiply_and_fetch(const isa::Instruction& instruction) {
    if (instruction.operation == isa::Operation::ClearAccumulator) {
        core_.accumulators[instruction.accumulator] = {};
    } else if (instruction.operation != isa::Operation::Prefetch) {
        multiply(instruction);
    }
    const std::uint16_t x = fetch(instruction.x, OperandUnit::Use::Read);
    const std::uint16_t y = fetch(instruction.y, OperandUnit::Use::ReadY);
    if (instruction.operation == isa::Operation::Distance) {
        core_.set_w(instruction.x.into, x - y);
        return;
    }
    if (instruction.x.from.is_indirect()) {
        core_.set_w(instruction.x.into, x);
    }
    if (instruction.y.from.is_indirect()) {
        core_.set_w(instruction.y.into, y);
    }
    if (instruction.destination.mode != isa::Operand::Mode::None) [[unlikely]] {
        write_back(instruction);
    }
}

unsigned DspEngine::repeat(const isa::Instruction& instruction, unsigned cycles_each) {
    using Use = OperandUnit::Use;
    const bool is_filter =
        instruction.operation == isa::Operation::Product && instruction.destination.mode == isa::Operand::Mode::None;
    const auto plain_passes = [&] {
        const MemoryMap& map = thread_.device().memory;
        // Coefficients in flash are read through X, and come here in every pass.
        const unsigned of_x = operands_.plain_reads(instruction.x.from, Use::Read, map);
        return of_x == 0 ? 0 : std::min(of_x, operands_.plain_reads(instruction.y.from, Use::ReadY, map));
    };
    unsigned passes = 0;
    do {
        if (const unsigned plain = is_filter ? plain_passes() : 0; plain != 0) {
            passes += filter(instruction, cycles_each, std::min(plain, core_.repeat_count - passes));
        } else {
            thread_.cycle += cycles_each;
            multiply_and_fetch(instruction);
            operands_.end_instruction();
            ++passes;
        }
    } while (passes < core_.repeat_count && thread_.cycle < thread_.deadline());
    return passes;
}

unsigned DspEngine::filter(const isa::Instruction& instruction, unsigned cycles_each, unsigned most) {
    const auto fetch_plainly = [&core = core_](const isa::OperandFetch& fetch) {
        const std::uint16_t pointer = core.w(fetch.from.w);
        core.set_word(2 * fetch.from.w, pointer + fetch.from.step);
        core.set_word(2 * fetch.into, core.word(pointer));
    };
    // Copies, which the compiler need not read again after each store to RAM.
    const isa::OperandFetch x = instruction.x;
    const isa::OperandFetch y = instruction.y;
    unsigned passes = 0;
    do {
        thread_.cycle += cycles_each;
        multiply(instruction);
        fetch_plainly(x);
        fetch_plainly(y);
    } while (++passes < most && thread_.cycle < thread_.deadline());
    return passes;
}

[[gnu::noinline]] void DspEngine::write_back(const isa::Instruction& instruction) {
    operands_.write(instruction.destination, false,
                    high_word(core_.accumulators[1 - instruction.accumulator].value, true));
}

void DspEngine::shift(unsigned which, unsigned operand) {
    constexpr int kFarthest = 16;
    const std::int64_t distance = sign_extended(operand, 6);
    if (distance >= -kFarthest && distance <= kFarthest) {
        set(which, shifted(core_.accumulators[which].value, distance));
        return;
    }
    thread_.raise_trap(
        Trap::Math, DiagnosticCode::MathError,
        [&] { return fmt::format("SFTAC by {} bits; keep the shift from -16 to 16", distance); }, "SFTACERR");
}

// The other accumulator holds the limit.
void DspEngine::limit(const isa::Instruction& instruction) {
    if (instruction.has(isa::kIfZero) && !core_.flags.z()) {
        return;
    }
    std::int64_t& own = core_.accumulators[instruction.accumulator].value;
    const std::int64_t bound = core_.accumulators[1 - instruction.accumulator].value;
    const std::int64_t limited = instruction.has(isa::kLowerLimit) ? std::max(own, bound) : std::min(own, bound);
    const std::int64_t excess = std::exchange(own, limited) - limited;
    operands_.write(instruction.destination, false, Alu(core_.flags, false).report_excess(instruction.traits, excess));
}

void DspEngine::normalise(const isa::Instruction& instruction) {
    Accumulator& accumulator = core_.accumulators[instruction.accumulator];
    const auto magnitude = static_cast<std::uint64_t>(accumulator.value < 0 ? ~accumulator.value : accumulator.value);
    const int distance = magnitude == 0 ? 0 : static_cast<int>(std::bit_width(magnitude)) - 31;
    accumulator.value = shifted(accumulator.value, distance);
    accumulator.overflowed = false;
    core_.flags.set_n_z(distance < 0, distance == 0);
    operands_.write(instruction.destination, false, static_cast<std::uint16_t>(distance));
}

void DspEngine::set_beyond_32_bits(unsigned which, std::int64_t value) {
    Accumulator& accumulator = core_.accumulators[which];
    const bool saturates = (core_.control & corcon::kSaturatesA >> which) != 0;
    const unsigned bits = (core_.control & corcon::kSaturatesAt40Bits) != 0 ? 40 : 32;
    accumulator.value = saturates ? clamped(value, bits) : sign_extended(value, 40);
    accumulator.saturated |= accumulator.value != value;
    accumulator.overflowed = accumulator.value != sign_extended(accumulator.value, 32);
    const unsigned enables = bus_.space.stored(traps_.address);
    if ((enables & overflow_enables_[which]) != 0 && accumulator.overflowed) [[unlikely]] {
        trap(which == 0 ? "OVATE" : "OVBTE", which == 0 ? "OVAERR" : "OVBERR", which);
    }
    if ((enables & wrap_enable_) != 0 && !saturates && accumulator.value != value) [[unlikely]] {
        trap("COVTE", which == 0 ? "COVAERR" : "COVBERR", which);
    }
}

std::uint16_t DspEngine::enable_of(std::string_view name) const {
    const RegisterField* field = traps_.find_field(name);
    return field != nullptr ? field->mask() : 0;
}

void DspEngine::trap(std::string_view enable, std::string_view cause, unsigned which) {
    const auto describe = [&] {
        return fmt::format(
            "accumulator {} has overflowed, and INTCON1bits.{} makes that a trap; scale the operands down", "AB"[which],
            enable);
    };
    thread_.raise_trap(Trap::Math, DiagnosticCode::MathError, describe, cause);
}

std::uint16_t DspEngine::high_word(std::int64_t value, bool rounds) const {
    const bool ties_down = (core_.control & corcon::kRoundsHalfUp) == 0 && (value & 0x1FFFF) == 0x08000;
    const std::int64_t word = (value + (rounds && !ties_down ? 0x8000 : 0)) >> 16U;
    return static_cast<std::uint16_t>((core_.control & corcon::kSaturatesStores) != 0 ? clamped(word, 16) : word);
}

}  // namespace boardless::binary
