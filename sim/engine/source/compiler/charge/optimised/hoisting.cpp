#include "sim/engine/source/compiler/charge/optimised/hoisting.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/GlobalVariable.h>

#include "sim/engine/source/compiler/charge/memory.hpp"
#include "sim/engine/source/compiler/charge/registers.hpp"
#include "sim/engine/source/compiler/cycles.hpp"
#include "sim/engine/source/compiler/shape/code_size.hpp"

namespace boardless::compiler {

using namespace llvm;

namespace {

/// The loop's accesses to the plain scalar globals that it changes, or none if a pointer might reach those.
SmallVector<const Instruction*> private_accesses(const Loop& loop) {
    SmallVector<const Instruction*> accesses;
    SmallPtrSet<const Value*, 4> changed;
    for (const BasicBlock* block : loop.blocks()) {
        for (const Instruction& access : make_filter_range(*block, IsaPred<LoadInst, StoreInst>)) {
            const Address address = address_of(access);
            if (address.space == Address::Space::Pointer) {
                return {};
            }
            if (!access.isVolatile() && address.is_fixed_near()) {
                accesses.push_back(&access);
                changed.insert(isa<StoreInst>(access) ? access.getOperand(1) : nullptr);
            }
        }
    }
    erase_if(accesses,
             [&](const Instruction* access) { return !changed.contains(getLoadStorePointerOperand(access)); });
    return accesses;
}

}  // namespace

bool ConstantLoads::hoist(const Loop& innermost, const Constant& constant) {
    const Loop* best = nullptr;
    for (const Loop* loop = &innermost; loop != nullptr; loop = loop->getParentLoop()) {
        if (hoisted_.contains({loop, &constant})) {
            return true;
        }
        if (loop->getLoopPreheader() != nullptr && registers_.has_room(*loop, words_of(&constant))) {
            best = loop;
        }
    }
    if (best == nullptr) {
        return false;
    }
    hoisted_.insert({best, &constant});
    registers_.reserve(*best, words_of(&constant));
    add_cycles(*best->getLoopPreheader()->getTerminator(), words_of(&constant));
    return true;
}

void ConstantLoads::load_for(Instruction& user, const Constant& constant) {
    const Loop* loop = routine_.loops.getLoopFor(user.getParent());
    // XC16 spends no callee-saved register on the constant of a comparison.
    const bool worthwhile =
        loop != nullptr && routine_.level != kSizeLevel && !(isa<CmpInst>(user) && registers_.has_calls(*loop));
    if (worthwhile && hoist(*loop, constant)) {
        return;
    }
    const Instruction* earlier = std::exchange(last_user_[&constant], &user);
    const bool same_block = earlier != nullptr && earlier->getParent() == user.getParent();
    const bool at_hand = same_block
                             ? std::none_of(earlier->getIterator(), std::as_const(user).getIterator(), is_real_call)
                             : earlier != nullptr && isa<GlobalVariable>(constant) && registers_.is_leaf() &&
                                   routine_.dominators.dominates(earlier->getParent(), user.getParent());
    if (!at_hand) {
        add_cycles(user, words_of(&constant));
    }
}

SmallVector<const Instruction*> charge_globals_kept_in_registers(const Routine& routine, const Registers& registers) {
    SmallSetVector<const Instruction*, 4> free;
    for (const Loop* loop : routine.loops.getLoopsInPreorder()) {
        if (registers.has_calls(*loop) || loop->hasNoExitBlocks() || loop->getLoopPreheader() == nullptr) {
            continue;
        }
        SmallVector<BasicBlock*> exits;
        loop->getUniqueExitBlocks(exits);
        SmallDenseSet<std::pair<const Value*, unsigned>> charged;
        for (const Instruction* access : private_accesses(*loop)) {
            if (!free.insert(access) ||
                !charged.insert({getLoadStorePointerOperand(access), access->getOpcode()}).second) {
                continue;
            }
            const unsigned words = words_of(moved_value(*access));
            if (isa<LoadInst>(access)) {
                add_cycles(*loop->getLoopPreheader()->getTerminator(), words);
                continue;
            }
            for (BasicBlock* exit : exits) {
                add_cycles(*exit->getFirstNonPHI(), words);
            }
        }
    }
    return free.takeVector();
}

}  // namespace boardless::compiler
