#include "sim/engine/binary/observe/loop_skipper.hpp"

#include <algorithm>

namespace boardless::binary {
namespace {

constexpr std::size_t kLongestPass = 96;
/// Skipping fewer passes of a counting loop costs more than it saves.
constexpr std::uint64_t kWorthwhilePasses = 64;
/// After a skip, the few passes up to a counting loop's end or its counter's next wrap.
constexpr std::uint16_t kClosingPasses = 3;
constexpr std::uint8_t kMostFailures = 7;

/// It can do something that a pass's record does not show.
bool has_hidden_effect(const isa::Instruction& instruction, const Outcome& outcome) {
    using enum isa::Operation;
    const isa::Operation operation = instruction.operation;
    return (operation >= Do && operation != TableRead) || operation == ReturnFromInterrupt || outcome.passes > 1;
}

}  // namespace

void LoopSkipper::record(const Decoded& decoded, const Outcome& outcome, Cycle cycles) {
    const isa::Instruction& instruction = decoded.instruction;
    pass_->steps.push_back(
        {parts_.core.at, instruction.operation, instruction.has(isa::kByte), outcome.values, cycles});
    pass_->has_guessed_mask |= decoded.used_bits != 0xFFFF && !isa::takes_bit(instruction.operation);
    if (pass_->steps.size() > kLongestPass || pass_->footprint.has_side_effect ||
        has_hidden_effect(instruction, outcome) || parts_.core.do_level > 0) {
        give_up();
    }
}

void LoopSkipper::branched_back(Op& branch) {
    if (&branch == branch_) {
        end_pass();
    } else if (branch.countdown > 0) {
        --branch.countdown;
    } else {
        give_up();
        branch_ = &branch;
        last_was_busy_ = false;
        begin_pass();
    }
}

void LoopSkipper::begin_pass() {
    pass_->begin(parts_.core, parts_.thread.cycle);
    parts_.space.footprint = &pass_->footprint;
}

void LoopSkipper::stop() {
    branch_ = nullptr;
    parts_.space.footprint = nullptr;
}

// A probe that ends because the loop's wait is over does not count as a failure.
void LoopSkipper::give_up() {
    if (branch_ != nullptr && idle_until_ != pass_->start) {
        branch_->failed_probes = std::min<std::uint8_t>(branch_->failed_probes + 1, kMostFailures);
        branch_->countdown = (1U << 2 * branch_->failed_probes) / 2;
    }
    stop();
}

void LoopSkipper::end_pass() {
    pass_->finish(parts_.core, parts_.thread.cycle);
    const bool may_count = !pass_->is_idle() && last_was_busy_;
    const std::uint64_t alike = may_count ? pass_->passes_alike(*last_) : 0;
    if (may_count && alike < kWorthwhilePasses) {
        return give_up();
    }
    std::swap(pass_, last_);
    last_was_busy_ = !last_->is_idle();
    if (may_count) {
        // The pass before must be undisturbed too, and a real one must follow to set the DC flag.
        const std::uint64_t most = parts_.thread.last_yield() < pass_->start ? alike : 0;
        repeat_last_pass(skip(last_->start, {most, whole_words_steady_until(), true}));
        branch_->failed_probes = 0;
        branch_->countdown = kClosingPasses;
        return stop();
    }
    if (last_->is_idle()) {
        repeat_last_pass(passed_idly(
            {.loop = parts_.core.at, .start = last_->start, .limit = {.before = whole_words_steady_until()}}));
        branch_->failed_probes = 0;
        idle_until_ = parts_.thread.cycle;
    }
    begin_pass();
}

Cycle LoopSkipper::whole_words_steady_until() {
    Cycle until = kNever;
    // The chip may be read only in a cycle whose alarms have rung, and nothing is skipped in any other.
    if (!last_->has_guessed_mask || parts_.thread.cycle >= parts_.thread.deadline()) {
        return until;
    }
    for (const RegisterAccess& read : last_->footprint.register_reads) {
        if (read.mask != 0xFFFF) {
            const RegisterAccess whole = parts_.space.peek_chip(read.address);
            until = whole.value == read.value ? std::min(until, whole.steady_until) : 0;
        }
    }
    return until;
}

void LoopSkipper::repeat_last_pass(std::uint64_t passes) {
    for (const auto& [address, difference] : last_->changes()) {
        parts_.core.set_word(address, parts_.core.word(address) + passes * difference);
    }
    if (parts_.counter != nullptr) {
        for (const Pass::Step& step : last_->steps) {
            parts_.counter->add(step.address, passes, passes * step.cycles);
        }
    }
}

std::span<const InterruptHandler> LoopSkipper::handlers() const {
    if (!parts_.handlers.empty()) {
        return parts_.handlers;
    }
    if (!effects_) {
        for (const HandlerEffects& effects :
             effects_.emplace(find_handler_effects(parts_.code, parts_.thread.device()))) {
            handlers_.push_back({parts_.places.function_at(effects.address), effects.irqs, effects.writes});
        }
    }
    return handlers_;
}

// Linked code does not tell a wait from a main loop that looks at a setting on its way round, so `has_exit` is unset.
const PolledLoop& LoopSkipper::describe_loop(std::uint32_t /*loop*/) const {
    const MemoryMap& map = parts_.thread.device().memory;
    std::vector<std::uint16_t> addresses;
    for (const Footprint::Touch& touch : last_->footprint.touches) {
        const bool is_local =
            touch.address >= parts_.thread.program().stack_start && touch.address <= parts_.core.stack_limit;
        if (!touch.is_write && !is_local && touch.address >= map.ram_start && touch.address < map.ram_end) {
            addresses.push_back(touch.address);
        }
    }
    if (addresses != polled_addresses_) {
        polled_addresses_ = addresses;
        polled_.variables.clear();
        for (const std::uint16_t address : addresses) {
            PolledVariable& variable = polled_.variables.emplace_back(PolledVariable{parts_.places.name_data(address)});
            for (std::uint32_t handler = 0; handler < handlers().size() && effects_; ++handler) {
                if ((*effects_)[handler].words_written.contains(address & ~1U)) {
                    variable.writers.push_back(handler);
                }
            }
        }
    }
    return polled_;
}

}  // namespace boardless::binary
