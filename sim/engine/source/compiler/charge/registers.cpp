#include "sim/engine/source/compiler/charge/registers.hpp"

#include <llvm/IR/InstIterator.h>

#include <map>

#include <llvm/IR/PatternMatch.h>
#include "sim/engine/source/compiler/charge/frames.hpp"
#include "sim/engine/source/compiler/charge/operations.hpp"
#include "sim/engine/source/compiler/cycles.hpp"
#include "sim/engine/source/compiler/shape/code_size.hpp"

namespace boardless::compiler {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

unsigned total_words(ArrayRef<const Value*> values) {
    unsigned words = 0;
    for (const Value* value : values) {
        words += words_of(value);
    }
    return words;
}

/// A member's address needs no register beside that of its struct.
bool is_fixed_offset(const Value* value) {
    return isa<GetElementPtrInst>(value) && cast<GetElementPtrInst>(value)->hasAllConstantIndices();
}

void charge_spill(const Value& value, const Routine& routine) {
    const auto charge = [&](const Value* place) {
        if (isa<Instruction>(place) && !isa<PHINode>(place) && !routine.absent.contains(place)) {
            add_cycles(*const_cast<Instruction*>(cast<Instruction>(place)), words_of(&value));
        }
    };
    charge(&value);
    for (const User* user : value.users()) {
        charge(user);
    }
    if (const auto* phi = dyn_cast<PHINode>(&value)) {
        for (const Value* incoming : phi->incoming_values()) {
            if (incoming->hasOneUse()) {
                charge(incoming);  // With other uses, the move on its edge serves as the spill.
            }
        }
    }
}

}  // namespace

unsigned Registers::Block::peak() const {
    return total_words(at_peak.getArrayRef()) + reserved + lost_to_pairs;
}

unsigned Registers::Block::kept() const {
    return has_call ? total_words(across_call.getArrayRef()) + reserved : 0;
}

int Registers::Block::excess() const {
    return std::max(static_cast<int>(peak() - kScratchRegisters), static_cast<int>(kept())) -
           static_cast<int>(kSavedRegisters);
}

Registers::Registers(const Routine& routine) : routine_(routine) {
    for (const BasicBlock& block : routine.function) {
        blocks_[&block];
    }
    for (const Argument& parameter : routine.function.args()) {
        trace_uses(parameter, &routine.function.getEntryBlock());
    }
    for (const Instruction& instruction : instructions(routine.function)) {
        trace_uses(instruction, instruction.getParent());
    }
    for (const BasicBlock& block : routine.function) {
        measure(block);
    }
}

bool Registers::needs_register(const Value* value) const {
    if (!isa<Instruction, Argument>(value) || isa<AllocaInst>(value) || is_fixed_offset(value) ||
        routine_.absent.contains(value) || (isa<CmpInst>(value) && isa_and_nonnull<BranchInst>(only_user(*value)))) {
        return false;
    }
    const auto* parameter = dyn_cast<Argument>(value);
    return parameter == nullptr ||
           !(parameter->hasByValAttr() || (parameter->hasOneUse() && is_passed_on_stack(*parameter)));
}

void Registers::trace_uses(const Value& value, const BasicBlock* home) {
    if (!needs_register(&value)) {
        return;
    }
    SmallVector<const BasicBlock*> pending;
    SmallVector<const Use*> uses(make_pointer_range(value.uses()));
    while (!uses.empty()) {
        const Use& use = *uses.pop_back_val();
        if (is_fixed_offset(use.getUser())) {
            append_range(uses, make_pointer_range(use.getUser()->uses()));
        }
        const auto* phi = dyn_cast<PHINode>(use.getUser());
        if (!routine_.absent.contains(use.getUser())) {
            pending.push_back(phi != nullptr ? phi->getIncomingBlock(use)
                                             : cast<Instruction>(use.getUser())->getParent());
        }
    }
    while (!pending.empty()) {
        const BasicBlock* block = pending.pop_back_val();
        if (block != home && blocks_[block].live_in.insert(&value)) {
            append_range(pending, predecessors(block));
        }
    }
}

void Registers::measure(const BasicBlock& block) {
    Values live;
    const auto use = [&](const Value* value) {
        while (is_fixed_offset(value)) {
            value = cast<GetElementPtrInst>(value)->getPointerOperand();
        }
        if (needs_register(value)) {
            live.insert(value);
        }
    };
    for (const BasicBlock* next : successors(&block)) {
        live.set_union(blocks_[next].live_in);
        for (const PHINode& phi : next->phis()) {
            if (!routine_.absent.contains(&phi)) {
                use(phi.getIncomingValueForBlock(&block));
            }
        }
    }
    Block& result = blocks_[&block];
    const auto keep_larger = [](Values& record, const Values& values) {
        if (total_words(values.getArrayRef()) > total_words(record.getArrayRef())) {
            record = values;
        }
    };
    for (const Instruction& instruction : reverse(block)) {
        if (isa<PHINode>(instruction) || routine_.absent.contains(&instruction)) {
            continue;
        }
        live.remove(&instruction);
        if (routine_.level > 0 && instruction.getOpcode() == Instruction::Mul &&
            !match(&instruction, m_c_Mul(m_Value(), m_Power2()))) {
            // A product fills an aligned pair, even if only its low word is wanted.
            result.lost_to_pairs = std::max(result.lost_to_pairs, words_of(&instruction) == 1 ? 2U : 1U);
        }
        if (is_real_call(instruction) || needs_library(instruction)) {
            Values kept = live;
            // Unoptimised code reads a plain variable only when it needs it.
            kept.remove_if([&](const Value* value) { return routine_.level == 0 && isa<LoadInst>(value); });
            result.has_call = true;
            across_calls_.insert(kept.begin(), kept.end());
            keep_larger(result.across_call, kept);
        }
        for_each(instruction.operands(), use);
        keep_larger(result.at_peak, live);
    }
}

bool Registers::is_live_into(const Value* value, const BasicBlock* block) const {
    return blocks_.find(block)->second.live_in.contains(value);
}

bool Registers::has_calls(const Loop& loop) const {
    return any_of(loop.blocks(), [&](const BasicBlock* block) { return blocks_.find(block)->second.has_call; });
}

bool Registers::is_leaf() const {
    return none_of(blocks_, [](const auto& entry) { return entry.second.has_call; });
}

void Registers::reserve(const Loop& loop, unsigned count) {
    for (const BasicBlock* block : loop.blocks()) {
        blocks_[block].reserved += count;
    }
}

bool Registers::has_room(const Loop& loop, unsigned count) const {
    return all_of(loop.blocks(), [&](const BasicBlock* block) {
        return blocks_.find(block)->second.excess() + static_cast<int>(count) <= 0;
    });
}

unsigned Registers::used() const {
    unsigned most = 0;
    for (const auto& [block, needs] : blocks_) {
        most = std::max(most, needs.peak());
    }
    return most;
}

unsigned Registers::saved() const {
    int most = 0;
    for (const auto& [block, needs] : blocks_) {
        most = std::max(most, needs.excess() + static_cast<int>(kSavedRegisters));
    }
    return std::min(static_cast<unsigned>(most), kSavedRegisters);
}

/// Each level of loop counts as eight uses.
uint64_t Registers::weight_of(const Value* value) const {
    uint64_t weight = 0;
    for (const User* user : value->users()) {
        weight += uint64_t{1} << 3 * std::min(routine_.loops.getLoopDepth(cast<Instruction>(user)->getParent()), 8U);
    }
    return weight;
}

unsigned Registers::charge_spills() const {
    Values spilled;
    for (const auto& [block, needs] : blocks_) {
        if (needs.excess() <= 0) {
            continue;
        }
        const bool at_call = needs.kept() + kScratchRegisters >= needs.peak();
        // The candidates for spilling, least used first. Those that are on the stack already come before all.
        std::multimap<uint64_t, const Value*> values;
        for (const Value* value : at_call ? needs.across_call : needs.at_peak) {
            values.emplace(spilled.contains(value) ? 0 : weight_of(value), value);
        }
        int excess = needs.excess();
        for (const auto& [rank, value] : values) {
            if (excess > 0) {
                spilled.insert(value);
                excess -= static_cast<int>(words_of(value));
            }
        }
    }
    for (const Value* value : spilled) {
        charge_spill(*value, routine_);
    }
    return total_words(spilled.getArrayRef());
}

}  // namespace boardless::compiler
