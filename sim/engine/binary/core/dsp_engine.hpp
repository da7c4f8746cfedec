#pragma once

#include "sim/engine/binary/core/operand_unit.hpp"

namespace boardless::binary {

/// The multiplier, the two accumulators and their instructions.
class DspEngine {
public:
    DspEngine(Core& core, OperandUnit& operands, DataBus& bus, CpuThread& thread, const Device& device)
        : core_(core), operands_(operands), bus_(bus), thread_(thread), traps_(*device.find_register("INTCON1")) {}

    void execute(const isa::Instruction& instruction);
    /// Runs the middle passes of a repeated MAC or its kin, until anything else is due. Returns their number.
    unsigned repeat(const isa::Instruction& instruction, unsigned cycles_each);

    // The parts of its instructions, which compiled C uses too. A positive distance is to the right.

    /// Saturates or wraps the exact `value`, and sets the flags.
    void set(unsigned which, std::int64_t value) {
        if (value != static_cast<std::int32_t>(value)) {
            return set_beyond_32_bits(which, value);
        }
        core_.accumulators[which].value = value;
        core_.accumulators[which].overflowed = false;
    }
    void shift(unsigned which, unsigned operand);
    /// CORCON may make a factor unsigned by the number of the W register that it is in.
    struct Factor {
        std::uint16_t value;
        unsigned w;
    };
    std::int64_t product(Factor left, Factor right) const;
    static std::int64_t loaded(std::uint32_t value, std::int64_t distance);
    std::uint16_t stored(unsigned which, std::int64_t distance, bool rounds) const;
    std::uint32_t stored_double(unsigned which, std::int64_t distance) const;

private:
    void multiply(const isa::Instruction& instruction);
    void multiply_and_fetch(const isa::Instruction& instruction);
    /// As repeat(), for at `most` passes whose fetches are known to be plain.
    unsigned filter(const isa::Instruction& instruction, unsigned cycles_each, unsigned most);
    void set_beyond_32_bits(unsigned which, std::int64_t value);
    void write_back(const isa::Instruction& instruction);
    std::uint16_t fetch(const isa::OperandFetch& fetch, OperandUnit::Use use);
    void limit(const isa::Instruction& instruction);
    void normalise(const isa::Instruction& instruction);
    std::uint16_t high_word(std::int64_t value, bool rounds) const;
    /// `enable` is a bit of INTCON1.
    BOARDLESS_RARE void trap(std::string_view enable, std::string_view cause, unsigned which);
    std::uint16_t enable_of(std::string_view name) const;

    Core& core_;
    OperandUnit& operands_;
    DataBus& bus_;
    CpuThread& thread_;
    const RegisterInfo& traps_;
    std::array<std::uint16_t, 2> overflow_enables_{enable_of("OVATE"), enable_of("OVBTE")};
    std::uint16_t wrap_enable_ = enable_of("COVTE");
};

}  // namespace boardless::binary
