#include "sim/engine/source/compiler/charge/branches.hpp"

#include "sim/engine/source/compiler/charge/block_order.hpp"
#include "sim/engine/source/compiler/charge/operations.hpp"
#include "sim/engine/source/compiler/charge/registers.hpp"
#include "sim/engine/source/compiler/charge/switches.hpp"
#include "sim/engine/source/compiler/cycles.hpp"
#include "sim/engine/source/compiler/shape/code_size.hpp"

namespace boardless::compiler {
namespace {

using namespace llvm;

/// From -O2 a jump to a block of up to this many cycles is replaced by a copy of the block.
constexpr unsigned kLargestCopiedTail = 16;

/// A way out of a block, past the blocks that hold no instruction.
struct Path {
    const BasicBlock* target;
    unsigned moves;
};

class Branches {
public:
    Branches(Routine& routine, const Registers& registers)
        : routine_(routine), registers_(registers), order_(listing_order(routine)) {
        for (const BasicBlock* block : order_) {
            unsigned cycles = 0;
            for (const Instruction& instruction : *block) {
                cycles += cycles_of(instruction) + (isa<CallInst>(instruction) && !is_inline_mark(instruction) &&
                                                    !instruction.isDebugOrPseudoInst());
            }
            sizes_[block] = cycles;
        }
        for (const BasicBlock* block : order_) {
            if (is_empty(*block) && follow(block, block->getSingleSuccessor()).target != block) {
                skipped_.insert(block);
            }
        }
        const BasicBlock* previous = nullptr;
        for (const BasicBlock* block : order_) {
            if (!skipped_.contains(block)) {
                next_[previous] = block;
                previous = block;
            }
        }
    }

    void charge() {
        for (BasicBlock* block : order_) {
            if (skipped_.contains(block)) {
                continue;
            }
            Instruction& end = *block->getTerminator();
            if (auto* choice = dyn_cast<SwitchInst>(&end)) {
                charge_switch(*choice);
            } else if (isa<BranchInst>(end) && end.getNumSuccessors() == 2) {
                charge_conditional(cast<BranchInst>(end));
            } else {
                for (unsigned i = 0; i < end.getNumSuccessors(); ++i) {
                    const Path path = follow(block, end.getSuccessor(i));
                    add_edge_cycles(end, i,
                                    path.moves + jump_cycles(*block, *path.target) + nest_cycles(*block, *path.target));
                }
            }
        }
    }

private:
    /// From -O2 a `return` of a constant out of a loop is one `retlw`.
    bool returns_literal(const BasicBlock& from, const BasicBlock& to) const {
        const BasicBlock* before =
            from.size() == 1 && from.getSinglePredecessor() != nullptr ? from.getSinglePredecessor() : &from;
        return routine_.level >= 2 && registers_.saved() == 0 && isa<ReturnInst>(to.getFirstNonPHI()) &&
               loop_of(*before) != nullptr;
    }

    /// Whether both inputs of a phi exist before the test. Only one can then be in the phi's register.
    bool shares_with_other(const PHINode& phi, const BasicBlock* from) const {
        const BasicBlock* join = phi.getParent();
        const DomTreeNode* node = routine_.dominators.getNode(join);
        if (routine_.level == 0 || node == nullptr || phi.getNumIncomingValues() != 2 ||
            routine_.loops.isLoopHeader(join)) {
            return false;
        }
        const BasicBlock* test = node->getIDom()->getBlock();
        const BasicBlock* moving = phi.getIncomingBlock(phi.getIncomingBlock(0) == test ? 1 : 0);
        return from == moving && all_of(phi.incoming_values(), [&](const Value* value) {
                   return !isa<Constant>(value) && routine_.dominators.dominates(value, test->getTerminator()) &&
                          !registers_.is_live_into(value, join);
               });
    }

    /// The next pass's value cannot take the register of this pass's while that is still needed.
    bool overlaps_last_pass(const PHINode& phi, const Value* value) const {
        const auto* next = dyn_cast<Instruction>(value);
        const Loop* loop = loop_of(*phi.getParent());
        if (next == nullptr || next == &phi || loop == nullptr || loop->getHeader() != phi.getParent() ||
            !loop->contains(next)) {
            return false;
        }
        return (isa<PHINode>(next) && next->getParent() == phi.getParent()) ||
               any_of(phi.users(), [&](const User* user) {
                   const auto* use = cast<Instruction>(user);
                   if (isa<PHINode>(use)) {
                       return use->getParent() == phi.getParent();
                   }
                   return !routine_.absent.contains(use) && loop->contains(use) &&
                          (use->getParent() != next->getParent() || is_real_call(*use)) &&
                          routine_.dominators.dominates(next, use);
               });
    }

    /// The `mov`s for the phis on an edge: one for each constant, and each value that must keep its own register.
    unsigned moves_on(const BasicBlock* from, const BasicBlock* to) const {
        unsigned moves = 0;
        SmallPtrSet<const Value*, 4> moved;
        for (const PHINode& phi : to->phis()) {
            const Value* value = phi.getIncomingValueForBlock(from);
            const bool only_closes_loop = phi.getNumIncomingValues() == 1;
            if (!routine_.absent.contains(&phi) && !only_closes_loop &&
                !(isa<Constant>(value) && returns_literal(*from, *to)) &&
                (isa<Constant>(value) || registers_.is_live_into(value, to) || !moved.insert(value).second ||
                 shares_with_other(phi, from) || overlaps_last_pass(phi, value))) {
                moves += words_of(value);
            }
        }
        return moves;
    }

    /// A block with nothing but moves counts as part of the one edge that leads to it.
    bool is_empty(const BasicBlock& block) const {
        const BasicBlock* next = block.getSingleSuccessor();
        if (block.isEntryBlock() || sizes_.lookup(&block) != 0 || next == nullptr ||
            !isa<BranchInst>(block.getTerminator())) {
            return false;
        }
        const BasicBlock* from = block.getSinglePredecessor();
        return moves_on(&block, next) == 0 ||
               (routine_.level > 0 && from != nullptr && isa<BranchInst>(from->getTerminator()) &&
                loop_of(block) == loop_of(*from) && !routine_.loops.isLoopHeader(next));
    }

    Path follow(const BasicBlock* from, const BasicBlock* to) const {
        unsigned moves = moves_on(from, to);
        while (skipped_.contains(to)) {
            from = std::exchange(to, to->getSingleSuccessor());
            moves += moves_on(from, to);
        }
        return {to, moves};
    }

    const Loop* loop_of(const BasicBlock& block) const { return routine_.loops.getLoopFor(&block); }
    bool falls_into(const BasicBlock& block, const BasicBlock* target) const { return next_.lookup(&block) == target; }

    unsigned jump_cycles(const BasicBlock& from, const BasicBlock& to) const {
        const bool copied = routine_.level == 2 && to.getSingleSuccessor() == nullptr &&
                            !routine_.loops.isLoopHeader(&to) &&
                            (isa<ReturnInst>(to.getTerminator()) || sizes_.lookup(&to) <= kLargestCopiedTail);
        return falls_into(from, &to) || copied ? 0 : routine_.core.jump_cycles;
    }

    /// At -O1 an inner loop is placed ahead of the outer one's head. Both are entered by a jump, and in return the
    /// outer test falls through.
    unsigned nest_cycles(const BasicBlock& from, const BasicBlock& to) const {
        const Loop* loop = loop_of(to);
        if (routine_.level == 0 || routine_.level == 2 || loop == nullptr || loop->getHeader() != &to ||
            loop->contains(&from)) {
            return 0;
        }
        if (routine_.level == kSizeLevel && !falls_into(from, &to)) {
            return 0;
        }
        return (loop->isInnermost() ? 0 : routine_.core.jump_cycles) + (loop->isOutermost() ? 0 : 1);
    }

    /// A value for one side is loaded ahead of the branch, which saves that side its own block.
    bool is_preloaded(const BasicBlock& block, const Path& path) const {
        return routine_.level > 0 && path.moves > 0 && path.moves <= 2 && loop_of(*path.target) == loop_of(block);
    }

    /// From -O2 a chain of tests that lead to the same value loads it once.
    bool is_still_loaded(const BasicBlock& block, const BasicBlock& join) const {
        const BasicBlock* before = block.getSinglePredecessor();
        return routine_.level >= 2 && before != nullptr && all_of(join.phis(), [&](const PHINode& phi) {
                   return phi.getBasicBlockIndex(before) >= 0 && phi.getBasicBlockIndex(&block) >= 0 &&
                          phi.getIncomingValueForBlock(before) == phi.getIncomingValueForBlock(&block);
               });
    }

    void charge_conditional(BranchInst& branch) {
        const BasicBlock& block = *branch.getParent();
        const auto* test = dyn_cast<CmpInst>(branch.getCondition());
        if (test == nullptr || test->getParent() != &block) {
            add_cycles(branch, 1);  // A `cp0`, since flags are not kept from another block.
        }
        std::array paths{follow(&block, branch.getSuccessor(0)), follow(&block, branch.getSuccessor(1))};
        for (const unsigned side : {1U, 0U}) {
            if (is_preloaded(block, paths[side])) {
                const unsigned moves = std::exchange(paths[side].moves, 0);
                add_cycles(branch, is_still_loaded(block, *paths[side].target) ? 0 : moves);
                if (paths[0].target == paths[1].target) {
                    add_edge_cycles(branch, side, routine_.core.jump_cycles);
                    add_edge_cycles(branch, 1 - side, 1 + paths[1 - side].moves + jump_cycles(block, *paths[0].target));
                    return;
                }
                break;
            }
        }
        // If neither successor comes next in the listing, a `bra` follows for the one that is not a loop header.
        const bool second_is_near =
            falls_into(block, paths[1].target) ||
            (!falls_into(block, paths[0].target) && !routine_.loops.isLoopHeader(paths[1].target));
        const unsigned near = second_is_near ? 1 : 0;
        const Path& far = paths[1 - near];
        add_edge_cycles(branch, near, 1 + paths[near].moves + jump_cycles(block, *paths[near].target));
        // Moves on a branch that is taken need a block of their own.
        const bool detours = far.moves > 0 && !routine_.loops.isLoopHeader(far.target);
        add_edge_cycles(branch, 1 - near,
                        routine_.core.jump_cycles + far.moves + (detours ? jump_cycles(block, *far.target) : 0));
    }

    void charge_switch(SwitchInst& choice) {
        const std::vector<unsigned> cycles = dispatch_cycles(choice, routine_.level);
        const bool table_read = is_table_read(choice, routine_.level);
        for (unsigned i = 0; i < choice.getNumSuccessors(); ++i) {
            const Path path = follow(choice.getParent(), choice.getSuccessor(i));
            if (table_read) {
                const unsigned arm_move = path.moves == 0 ? 1 : 0;
                add_edge_cycles(choice, i, (i == 0 ? kTableMissCycles : kTableReadCycles) - arm_move);
            } else {
                add_edge_cycles(choice, i, cycles[i] + path.moves);
            }
        }
    }

    Routine& routine_;
    const Registers& registers_;
    std::vector<BasicBlock*> order_;
    DenseMap<const BasicBlock*, unsigned> sizes_;
    SmallPtrSet<const BasicBlock*, 16> skipped_;
    DenseMap<const BasicBlock*, const BasicBlock*> next_;
};

}  // namespace

void charge_branches(Routine& routine, const Registers& registers) {
    Branches(routine, registers).charge();
}

}  // namespace boardless::compiler
