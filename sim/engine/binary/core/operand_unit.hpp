#pragma once

#include <optional>
#include <utility>

#include "sim/engine/binary/core/data_bus.hpp"

namespace boardless::binary {

/// Works out operands' addresses, with modulo and bit-reversed addressing, and moves their values.
class OperandUnit {
public:
    /// Read is in X space, and only the DSP engine reads in Y space. Table addresses are in program space.
    enum class Use { Read, ReadY, Write, Table };

    OperandUnit(Core& core, DataBus& bus) : core_(core), bus_(bus) {}

    /// For a file register or an indirect operand. Steps the pointer, so call it once.
    Location locate(const isa::Operand& operand, Use use);

    /// A register or a literal; 0 for no operand.
    unsigned direct(const isa::Operand& operand, bool is_byte = false) const {
        const unsigned value = operand.mode == isa::Operand::Mode::Register ? core_.w(operand.w) : operand.value;
        return is_byte ? value & 0xFFU : value;
    }
    unsigned read(const isa::Operand& operand, bool is_byte = false, unsigned used_bits = 0xFFFF) {
        return is_direct(operand) ? direct(operand, is_byte)
                                  : bus_.read(locate(operand, Use::Read), is_byte, used_bits);
    }
    void write(const isa::Operand& operand, bool is_byte, unsigned value) {
        if (operand.mode == isa::Operand::Mode::Register) {
            core_.set_w(operand.w, is_byte ? (core_.w(operand.w) & 0xFF00U) | (value & 0xFFU) : value);
        } else if (operand.mode != isa::Operand::Mode::None) {
            bus_.write(locate(operand, Use::Write), is_byte, value);
        }
    }

    /// For a pointer that is not the stack's.
    std::uint16_t read_word(const isa::Operand& operand, Use use) {
        const std::uint16_t pointer = core_.w(operand.w);
        if (operand.mode != isa::Operand::Mode::Pointer || operand.value != 0 || !bus_.space.is_plain_word(pointer))
            [[unlikely]] {
            return read_other_word(operand, use);
        }
        core_.set_word(2 * operand.w,
                       core_.modulo_control < kModuloForY ? pointer + operand.step : moved(operand, operand.step, use));
        return core_.word(pointer);
    }
    /// How many reads in a row through that pointer would only take a word of RAM and add its step.
    unsigned plain_reads(const isa::Operand& operand, Use use, const MemoryMap& map) const;

    /// Two words: a pair of registers, or what a pointer points at.
    std::uint32_t read_double(const isa::Operand& operand);
    void write_double(const isa::Operand& operand, std::uint32_t value);
    /// Replaces a word by what `change` makes of it. Steps the pointer once.
    template <typename Change>
    void modify(const isa::Operand& operand, Change change) {
        if (is_direct(operand)) {
            return core_.set_w(operand.w, change(core_.w(operand.w)));
        }
        const Location location = locate(operand, Use::Read);
        bus_.write(location, false, change(bus_.read(location, false)));
    }

    void push(unsigned value);
    std::uint16_t pop();
    void end_instruction() {
        if (page_turns_ != std::array<int, 2>{}) [[unlikely]] {
            apply_page_turns();
        }
    }

private:
    /// The lower of MODCON's two enables.
    static constexpr unsigned kModuloForY = 0x4000;

    [[gnu::noinline]] std::uint16_t read_other_word(const isa::Operand& operand, Use use) {
        return bus_.read(locate(operand, use), false);
    }
    static bool is_direct(const isa::Operand& operand) { return operand.mode < isa::Operand::Mode::File; }
    /// The first and the last byte of the buffer that modulo addressing keeps that pointer in, if it does.
    std::optional<std::pair<int, int>> ring_of(const isa::Operand& operand, Use use) const;
    std::uint16_t moved(const isa::Operand& operand, int distance, Use use) const;
    /// With EDS, a pointer that steps over an edge turns the page, and stays in the window. Gives the pointer.
    /// Unless it `steps_first`, the page turns at end_instruction(), after the access.
    std::uint16_t turn_page(std::uint16_t before, std::uint16_t after, bool is_write, bool steps_first);
    void apply_page_turns();

    Core& core_;
    DataBus& bus_;
    std::array<int, 2> page_turns_{};  ///< For reads and writes.
};

}  // namespace boardless::binary
