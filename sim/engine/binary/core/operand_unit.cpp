#include "sim/engine/binary/core/operand_unit.hpp"

#include <algorithm>
#include <utility>

namespace boardless::binary {
namespace {

/// Adds with the carry running from the high bit to the low one.
std::uint16_t add_reversed(std::uint16_t address, unsigned pivot) {
    for (; (address & pivot) != 0; pivot = pivot / 2 & ~1U) {
        address ^= pivot;
    }
    return address | pivot;
}

Location second_word(Location location) {
    return {static_cast<std::uint16_t>(location.address + 2), location.is_stack};
}

}  // namespace

std::optional<std::pair<int, int>> OperandUnit::ring_of(const isa::Operand& operand, Use use) const {
    const unsigned control = core_.modulo_control;
    const unsigned space = use == Use::ReadY ? 1 : 0;
    if ((control & 0x8000U >> space) == 0 || (control >> 4 * space) % 16 != operand.w) {
        return std::nullopt;
    }
    return std::pair<int, int>(core_.modulo_starts[space], core_.modulo_ends[space] | 1);
}

unsigned OperandUnit::plain_reads(const isa::Operand& operand, Use use, const MemoryMap& map) const {
    const std::uint16_t pointer = core_.w(operand.w);
    if (operand.mode != isa::Operand::Mode::Pointer || operand.value != 0 || operand.step == 0 ||
        !bus_.space.is_plain_word(pointer)) {
        return 0;
    }
    const auto [start, end] = ring_of(operand, use).value_or(std::pair(0, 0xFFFF));
    const int limit = operand.step > 0 ? std::min<int>(end, static_cast<int>(map.ram_end) - 1)
                                       : std::max<int>(start, static_cast<int>(map.ram_start));
    return std::max((limit - pointer) / operand.step, 0);
}

std::uint16_t OperandUnit::moved(const isa::Operand& operand, int distance, Use use) const {
    const std::uint16_t pointer = core_.w(operand.w);
    const unsigned control = core_.modulo_control;
    if (distance == 0 || operand.w == isa::kStackPointer || use == Use::Table) {
        return pointer + distance;
    }
    const bool is_reversed = (core_.bit_reversal & 0x8000U) != 0 && control / 256 % 16 == operand.w;
    if (is_reversed && use == Use::Write && operand.step == 2) {
        return add_reversed(pointer, core_.bit_reversal << 1U & 0xFFFFU);
    }
    int address = pointer + distance;
    if (const auto ring = ring_of(operand, use)) {
        const auto [start, end] = *ring;
        address -= distance > 0 && address > end ? end - start + 1 : 0;
        address += distance < 0 && address < start ? end - start + 1 : 0;
    }
    return address;
}

Location OperandUnit::locate(const isa::Operand& operand, Use use) {
    if (operand.mode == isa::Operand::Mode::File) {
        return {operand.value};
    }
    const std::uint16_t pointer = core_.w(operand.w);
    const bool is_stack =
        operand.w == isa::kStackPointer || (operand.w == isa::kFramePointer && core_.frame_is_active != 0);
    if (operand.step == 0) {
        const unsigned offset = operand.mode == isa::Operand::Mode::Indexed ? core_.w(operand.index) : operand.value;
        return {moved(operand, static_cast<std::int16_t>(offset), use), is_stack,
                pointer == 0 && operand.mode == isa::Operand::Mode::Pointer};
    }
    std::uint16_t stepped = moved(operand, operand.step, use);
    if (pointer >= kWindowStart && stepped < kWindowStart && bus_.space.window.is_extended() && !is_stack &&
        use != Use::Table) {
        stepped = turn_page(pointer, stepped, use == Use::Write, operand.value != 0);
    }
    core_.set_w(operand.w, stepped);
    return {operand.value != 0 ? stepped : pointer, is_stack, pointer == 0};
}

std::uint16_t OperandUnit::turn_page(std::uint16_t before, std::uint16_t after, bool is_write, bool steps_first) {
    constexpr unsigned kProgramSpace = DataWindow::kProgramSpace;
    const std::uint16_t page = is_write ? core_.write_page : core_.read_page;
    const bool is_forward = static_cast<std::int16_t>(after - before) > 0;
    const bool is_last = is_forward ? page % kProgramSpace == kProgramSpace - 1 : page <= 1 || page == kProgramSpace;
    if (is_last) {
        return after;
    }
    page_turns_[is_write ? 1 : 0] = is_forward ? 1 : -1;
    if (steps_first) {
        apply_page_turns();
    }
    return after | kWindowStart;
}

void OperandUnit::apply_page_turns() {
    core_.read_page += std::exchange(page_turns_[0], 0);
    core_.write_page += std::exchange(page_turns_[1], 0);
    bus_.follow_registers();
}

std::uint32_t OperandUnit::read_double(const isa::Operand& operand) {
    if (is_direct(operand)) {
        return core_.w(operand.w) | std::uint32_t{core_.w(operand.w | 1U)} << 16U;
    }
    const Location from = locate(operand, Use::Read);
    const unsigned low = bus_.read(from, false);
    return low | bus_.read(second_word(from), false) << 16U;
}

void OperandUnit::write_double(const isa::Operand& operand, std::uint32_t value) {
    if (is_direct(operand)) {
        core_.set_w(operand.w, value);
        core_.set_w(operand.w | 1U, value >> 16U);
    } else {
        const Location to = locate(operand, Use::Write);
        bus_.write(to, false, value & 0xFFFFU);
        bus_.write(second_word(to), false, value >> 16U);
    }
}

void OperandUnit::push(unsigned value) {
    const std::uint16_t top = core_.w(isa::kStackPointer);
    core_.set_w(isa::kStackPointer, top + 2);
    bus_.write({top, true}, false, value);
}

std::uint16_t OperandUnit::pop() {
    core_.set_w(isa::kStackPointer, core_.w(isa::kStackPointer) - 2);
    return bus_.read({core_.w(isa::kStackPointer), true}, false);
}

}  // namespace boardless::binary
