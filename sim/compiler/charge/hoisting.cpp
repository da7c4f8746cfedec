#include "sim/compiler/charge/hoisting.hpp"

#include "sim/compiler/charge/memory.hpp"
#include "sim/compiler/charge/registers.hpp"
#include "sim/compiler/code_size.hpp"
#include "sim/compiler/cycles.hpp"

namespace boardless::compiler {

using namespace llvm;

namespace {

/// The loop's stores to plain scalar globals, or none if a pointer might reach one of those.
SmallVector<const Instruction*> private_stores(const Loop& loop) {
    SmallVector<const Instruction*> stores;
    for (const BasicBlock* block : loop.blocks()) {
        for (const Instruction& access : *block) {
            if (!isa<LoadInst, StoreInst>(access)) {
                continue;
            }
            const Address address = address_of(access);
            if (address.space == Address::Space::Pointer) {
                return {};
            }
            if (isa<StoreInst>(access) && !access.isVolatile() && address.is_fixed_near()) {
                stores.push_back(&access);
            }
        }
    }
    return stores;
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
    // A limit is not worth one of the registers that survive calls.
    const bool worthwhile = loop != nullptr && !(isa<CmpInst>(user) && registers_.has_calls(*loop));
    if (worthwhile && hoist(*loop, constant)) {
        return;
    }
    const Instruction* earlier = std::exchange(last_user_[&constant], &user);
    const bool at_hand = earlier != nullptr && earlier->getParent() == user.getParent() &&
                         std::none_of(earlier->getIterator(), std::as_const(user).getIterator(), is_real_call);
    if (!at_hand) {
        add_cycles(user, words_of(&constant));
    }
}

SmallVector<const Instruction*> charge_globals_kept_in_registers(const Routine& routine, const Registers& registers) {
    SmallVector<const Instruction*> free;
    for (const Loop* loop : routine.loops.getLoopsInPreorder()) {
        if (registers.has_calls(*loop) || loop->hasNoExitBlocks()) {
            continue;
        }
        SmallVector<BasicBlock*> exits;
        loop->getUniqueExitBlocks(exits);
        SmallPtrSet<const Value*, 4> variables;
        for (const Instruction* store : private_stores(*loop)) {
            if (is_contained(free, store)) {
                continue;
            }
            free.push_back(store);
            if (variables.insert(store->getOperand(1)).second) {
                for (BasicBlock* exit : exits) {
                    add_cycles(*exit->getFirstNonPHI(), words_of(moved_value(*store)));
                }
            }
        }
    }
    return free;
}

}  // namespace boardless::compiler
