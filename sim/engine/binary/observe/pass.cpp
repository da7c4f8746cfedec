#include "sim/engine/binary/observe/pass.hpp"

#include <algorithm>

namespace boardless::binary {
namespace {

/// Flags depend on whether values are zero, positive or negative. Gives how often a value can move on as it did from
/// `first` to `second`, counted from `first`, and stay in its class.
unsigned steps_in_class(unsigned first, unsigned second, bool is_byte) {
    const unsigned half = is_byte ? 0x80 : 0x8000;
    const unsigned lowest = first >= half ? half : std::min(first, 1U);
    const unsigned highest = first >= half ? 2 * half - 1 : first == 0 ? 0 : half - 1;
    return second > first ? (highest - first) / (second - first) : (first - lowest) / (first - second);
}

/// Its result is a sum of its operands, give or take a carry.
bool is_linear(isa::Operation operation) {
    return operation <= isa::Operation::SubtractReversedBorrow || operation == isa::Operation::MoveDouble;
}

/// All that its effect depends on is in Step::values and the footprint.
bool is_recorded(isa::Operation operation) {
    using enum isa::Operation;
    return (operation <= MoveDouble && operation != DecimalAdjust) || operation == Link || operation == Unlink;
}

}  // namespace

void Pass::begin(const Core& core, Cycle cycle) {
    start = cycle;
    steps.clear();
    footprint.clear();
    has_guessed_mask = false;
    std::memcpy(registers_.data(), core.memory.data(), sizeof registers_);
    flags_ = core.flags.bits();
}

void Pass::finish(const Core& core, Cycle cycle) {
    end = cycle;
    changes_.clear();
    const bool keeps_registers = std::memcmp(registers_.data(), core.memory.data(), sizeof registers_) == 0;
    for (std::uint16_t w = 0; !keeps_registers && w < std::uint16_t{16}; ++w) {
        if (core.w(w) != registers_[w]) {
            changes_.push_back(
                {static_cast<std::uint16_t>(2 * w), static_cast<std::uint16_t>(core.w(w) - registers_[w])});
        }
    }
    for (const Footprint::Touch& touch : footprint.touches) {
        const auto address = static_cast<std::uint16_t>(touch.address & ~1U);
        if (touch.is_write && address >= kWorkingRegistersEnd &&
            std::ranges::find(changes_, address, &Change::address) == changes_.end()) {
            changes_.push_back({address, static_cast<std::uint16_t>(core.word(address) - touch.old_word)});
        }
    }
    std::erase_if(changes_, [](const Change& change) { return change.difference == 0; });
    keeps_flags_ = ((core.flags.bits() ^ flags_) & ~Flags::kDC) == 0;
}

// While no flag and no address differs, a pass is a linear map. If that has moved the state by the same amount twice,
// it goes on doing so.
std::uint64_t Pass::passes_alike(const Pass& earlier) const {
    if (!keeps_flags_ || !earlier.keeps_flags_ || changes_ != earlier.changes_ ||
        !std::ranges::equal(steps, earlier.steps, {}, &Step::address, &Step::address) ||
        !std::ranges::equal(footprint.touches, earlier.footprint.touches, {}, &Footprint::Touch::address,
                            &Footprint::Touch::address) ||
        !std::ranges::equal(footprint.register_reads, earlier.footprint.register_reads, {}, &RegisterAccess::value,
                            &RegisterAccess::value)) {
        return 0;
    }
    unsigned most = 0xFFFF;
    bool counts_words = false;
    for (std::size_t index = 0; index < steps.size(); ++index) {
        const Step& step = steps[index];
        const Step& before = earlier.steps[index];
        if (!is_recorded(step.operation) || (step.values != before.values && !is_linear(step.operation))) {
            return 0;
        }
        for (std::size_t value = 0; value < step.values.size(); ++value) {
            if (step.values[value] != before.values[value]) {
                most = std::min(most, steps_in_class(before.values[value], step.values[value], step.is_byte));
                counts_words |= !step.is_byte;
            }
        }
    }
    // The high byte of a 16-bit counter is equal in two passes, yet changes at a carry. So a byte operation in a loop
    // that counts words may see a new value without warning.
    const bool may_surprise = counts_words && std::ranges::any_of(steps, &Step::is_byte);
    return may_surprise || most == 0 ? 0 : most - 1;
}

}  // namespace boardless::binary
