#include "sim/engine/source/compiler/charge/optimised/induction.hpp"

#include <llvm/ADT/SetOperations.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

#include "sim/engine/source/compiler/charge/memory.hpp"
#include "sim/engine/source/compiler/charge/operations.hpp"
#include "sim/engine/source/compiler/charge/registers.hpp"
#include "sim/engine/source/compiler/cycles.hpp"
#include "sim/engine/source/compiler/shape/loops.hpp"

namespace boardless::compiler {

using namespace llvm;

namespace {

/// Adding an offset to an index, scaling it, and adding the array's address.
constexpr unsigned kComputedStart = 3;

/// The instructions of `loop` that `value` is computed from, and the values that they take from outside.
struct Slice {
    SmallSetVector<Value*, 8> inside;
    SmallSetVector<Value*, 4> outside;

    Slice(Value* value, const Loop& loop) { add(value, loop); }

    void add(Value* value, const Loop& loop) {
        if (loop.isLoopInvariant(value)) {
            if (!isa<Constant, AllocaInst>(value)) {
                outside.insert(value);
            }
        } else if (inside.insert(value)) {
            for (Value* operand : cast<Instruction>(value)->operands()) {
                add(operand, loop);
            }
        }
    }
};

/// `ior w4,[w3],[w3]` cannot step its pointer.
bool is_updated_in_place(const Instruction& access) {
    return any_of(getLoadStorePointerOperand(&access)->users(), [&](const User* user) {
        return isa<LoadInst, StoreInst>(user) && cast<Instruction>(user)->getOpcode() != access.getOpcode() &&
               cast<Instruction>(user)->getParent() == access.getParent();
    });
}

bool has_index(ArrayRef<Value*> values) {
    return any_of(values, [](const Value* value) { return !value->getType()->isPointerTy(); });
}

/// XC16 can tell that a byte index will not wrap only if it counts up from a constant, to a fixed limit.
bool may_wrap_in_a_byte(const Slice& slice, int64_t step, const Loop& loop) {
    const auto has_moving_limit = [&](const Value* value) {
        return any_of(value->users(), [&](const User* user) {
            const auto* test = dyn_cast<ICmpInst>(user);
            return test != nullptr && loop.contains(test) && loop.isLoopExiting(test->getParent()) &&
                   any_of(test->operands(),
                          [&](const Value* limit) { return isa<LoadInst>(limit) && !loop.isLoopInvariant(limit); });
        });
    };
    return any_of(slice.inside, [&](const Value* value) {
        const auto* counter = dyn_cast<PHINode>(value);
        return counter != nullptr && counter->getType()->isIntegerTy(8) &&
               (step < 0 || has_moving_limit(counter) ||
                any_of(
                    counter->incoming_values(),
                    [&](const Value* next) { return !isa<Constant>(next) && has_moving_limit(next); }) ||
                !isa<Constant>(counter->DoPHITranslation(loop.getHeader(), loop.getLoopPreheader())));
    });
}

/// A byte that counts up to a byte does not wrap. LLVM misses this when another exit depends on the counter, so
/// the `i++` of such a loop is marked, and returned for the mark to be dropped again.
Instruction* mark_byte_counter(const Loop& loop) {
    using namespace PatternMatch;
    ICmpInst* test = loop.getLoopLatch() != nullptr ? loop.getLatchCmpInst() : nullptr;
    if (test == nullptr || test->isEquality() || !test->getOperand(0)->getType()->isIntegerTy(8) ||
        !match(test->getOperand(0), m_Add(m_Value(), m_One()))) {
        return nullptr;
    }
    auto* step = cast<Instruction>(test->getOperand(0));
    step->setHasNoSignedWrap(test->isSigned());
    step->setHasNoUnsignedWrap(test->isUnsigned());
    return step;
}

}  // namespace

Induction::Induction(Routine& routine)
    : routine_(routine),
      assumptions_(routine.function),
      evolution_(routine.function, library_view_, assumptions_, routine.dominators, routine.loops) {
    const SmallVector<Loop*, 4> loops = routine.loops.getLoopsInPreorder();
    SmallVector<Instruction*> marked;
    for (const Loop* loop : loops) {
        if (Instruction* step = mark_byte_counter(*loop)) {
            marked.push_back(step);
        }
    }
    analyse(loops);
    for (Instruction* step : marked) {
        step->dropPoisonGeneratingFlags();
    }
}

void Induction::analyse(ArrayRef<Loop*> loops) {
    SmallVector<std::pair<ICmpInst*, const Loop*>> tests;
    for (const Loop* loop : reverse(loops)) {
        if (ICmpInst* test = replaceable_test(*loop)) {
            tests.emplace_back(test, loop);
            needed_.insert(test);  // Not its operands: the counter may still be eliminated.
        }
    }
    for (Instruction& instruction : instructions(routine_.function)) {
        Loop* loop = routine_.loops.getLoopFor(instruction.getParent());
        if (loop != nullptr && loop->isLoopSimplifyForm() && !is_merged_with_parent(*loop) &&
            isa<LoadInst, StoreInst>(instruction)) {
            find_walk(instruction, *loop);
        }
    }
    for (Instruction& instruction : instructions(routine_.function)) {
        if (instruction.isTerminator() || instruction.mayReadOrWriteMemory() || isa<CallInst>(instruction)) {
            need(&instruction);
        }
    }
    for (const auto& [test, loop] : tests) {
        settle_test(*test, *loop);
    }
    for (const Instruction& instruction : instructions(routine_.function)) {
        if (!needed_.contains(&instruction)) {
            routine_.absent.insert(&instruction);
        }
    }
}

/// `value` as start + step * pass, for a constant step.
const SCEVAddRecExpr* Induction::recurrence_of(Value* value, const Loop& loop) {
    if (!evolution_.isSCEVable(value->getType())) {
        return nullptr;
    }
    const auto* recurrence = dyn_cast<SCEVAddRecExpr>(evolution_.getSCEV(value));
    const bool regular = recurrence != nullptr && recurrence->getLoop() == &loop && recurrence->isAffine() &&
                         isa<SCEVConstant>(recurrence->getOperand(1));
    return regular ? recurrence : nullptr;
}

void Induction::find_walk(Instruction& access, Loop& loop) {
    Value* pointer = getLoadStorePointerOperand(&access);
    const SCEVAddRecExpr* address = recurrence_of(pointer, loop);
    if (address == nullptr) {
        return;
    }
    const int64_t step = cast<SCEVConstant>(address->getOperand(1))->getAPInt().getSExtValue();
    const Slice slice(pointer, loop);
    // At -O1 the first pass of a search is copied ahead of it, after which `a[y + i]` stays an indexed access.
    const bool peeled = routine_.level == 1 && loop.getExitingBlock() == nullptr &&
                        access.getParent() == loop.getHeader() && has_index(slice.outside.getArrayRef());
    if (peeled) {
        peeled_.push_back(&access);
    }
    if (peeled || may_wrap_in_a_byte(slice, step, loop)) {
        return;
    }
    // The members of an element share a pointer. Neighbouring elements have one each, which steps by itself.
    // -Os shares one pointer between them, to save computing a second start address.
    const bool dense = 8 * std::abs(step) == bits_of(moved_value(access)->getType()) &&
                       routine_.dominators.dominates(access.getParent(), loop.getLoopLatch());
    const auto distance = [&](const Walk& walk) {
        return dyn_cast<SCEVConstant>(evolution_.getMinusSCEV(address, walk.address));
    };
    Walk* walk = find_if(walks_, [&](const Walk& other) {
        return other.loop == &loop && equal(other.start, slice.outside) && distance(other) != nullptr &&
               (!dense || distance(other)->isZero() ||
                (routine_.level == kSizeLevel && !slice.outside.empty() &&
                 is_short_literal(distance(other)->getValue())));
    });
    if (walk == walks_.end()) {
        walk = &walks_.emplace_back(Walk{&loop, address, {slice.outside.begin(), slice.outside.end()}});
    }
    offsets_[&access] = distance(*walk)->getAPInt().getSExtValue();
    walk->is_shared |= dense && offsets_[&access] != 0;
    walk->steps_by_itself |= dense && !is_updated_in_place(access);
}

/// The comparison at the bottom of a loop whose number of passes is known on entry.
ICmpInst* Induction::replaceable_test(const Loop& loop) {
    ICmpInst* test = loop.isLoopSimplifyForm() ? loop.getLatchCmpInst() : nullptr;
    const bool counts = test != nullptr && test->hasOneUse() && loop.isLoopExiting(loop.getLoopLatch()) &&
                        recurrence_of(test->getOperand(0), loop) != nullptr &&
                        loop.isLoopInvariant(test->getOperand(1));
    return counts ? test : nullptr;
}

void Induction::need_start_of(Value* value, const Loop& loop) {
    for (Value* source : Slice(value, loop).outside) {
        need(source);
    }
}

void Induction::need(Value* value) {
    SmallVector<Value*> pending{value};
    while (!pending.empty()) {
        auto* instruction = dyn_cast<Instruction>(pending.pop_back_val());
        if (instruction == nullptr || !needed_.insert(instruction).second) {
            continue;
        }
        const Loop* loop = routine_.loops.getLoopFor(instruction->getParent());
        if (offsets_.contains(instruction)) {
            need_start_of(getLoadStorePointerOperand(instruction), *loop);
            if (isa<StoreInst>(instruction)) {
                pending.push_back(instruction->getOperand(0));
            }
            continue;
        }
        // `12 - 4 * i` and `x + i - 4` become counters of their own, and a byte counter that cannot wrap is kept as a
        // word.
        const auto is_product = [](const Value* operand) {
            return isa<MulOperator, ShlOperator>(operand) && isa<Instruction>(operand);
        };
        const auto is_partial_sum = [&](const Value* operand) {
            return isa<BinaryOperator>(operand) && is_alu(operand) && operand->hasOneUse() && loop != nullptr &&
                   !loop->isLoopInvariant(operand);
        };
        const bool derived = isa<BinaryOperator, GetElementPtrInst>(instruction) &&
                             (is_product(instruction) || any_of(instruction->operands(), is_product) ||
                              (is_alu(instruction) && any_of(instruction->operands(), is_partial_sum)));
        const SCEVAddRecExpr* recurrence = loop != nullptr ? recurrence_of(instruction, *loop) : nullptr;
        if (recurrence != nullptr && may_wrap_in_a_byte(Slice(instruction, *loop), 0, *loop)) {
            recurrence = nullptr;
        }
        if (recurrence != nullptr && isa<GetElementPtrInst>(instruction) && any_of(walks_, [&](const Walk& walk) {
                return walk.loop == loop && isa<SCEVConstant>(evolution_.getMinusSCEV(recurrence, walk.address));
            })) {
            pointers_.insert(instruction);
            need_start_of(instruction, *loop);
            continue;
        }
        if (recurrence != nullptr && (derived || (isa<ZExtInst>(instruction) && recurrence->getOperand(1)->isOne()))) {
            stepped_.insert(instruction);
            if (derived) {
                need_start_of(instruction, *loop);
                continue;
            }
        }
        append_range(pending, instruction->operands());
    }
}

void Induction::settle_test(ICmpInst& test, const Loop& loop) {
    const Slice counter(test.getOperand(0), loop);
    const bool used_elsewhere = any_of(counter.inside, [&](const Value* value) { return needed_.contains(value); });
    const bool constant = isa<SCEVConstant>(evolution_.getExitCount(&loop, loop.getLoopLatch()));
    const auto in_loop = [&](const Walk& walk) { return walk.loop == &loop; };
    if (!used_elsewhere && isa<Constant>(test.getOperand(1))) {
        // The loop ends on a pointer's last value if that is a constant, and at -O1 also if it copies a row.
        const bool copies = routine_.level == 1 && loop.getExitingBlock() != nullptr && count_if(walks_, in_loop) > 1;
        Walk* walk = find_if(walks_, [&](const Walk& other) {
            return in_loop(other) && (copies || test.getOperand(0)->getType()->isIntegerTy(8) ||
                                      set_is_subset(other.start, counter.outside));
        });
        if (walk != walks_.end()) {
            walk->ends_loop = true;
            return;
        }
        if (constant && any_of(stepped_, [&](const Value* value) {
                return routine_.loops.getLoopFor(cast<Instruction>(value)->getParent()) == &loop;
            })) {
            return;  // The test can use another counter of the loop.
        }
    }
    const bool to_zero = is_zero(test.getOperand(1)) && !test.isSigned();
    const auto needs_counter = [&](const Walk& walk) { return in_loop(walk) && !walk.is_shared; };
    if (to_zero || (!used_elsewhere && constant && none_of(walks_, needs_counter))) {
        count_downs_.insert(&test);
    }
    need(test.getOperand(0));
    need(test.getOperand(1));
}

std::optional<int64_t> Induction::walking_offset(const Instruction& access) const {
    const auto found = offsets_.find(&access);
    return found != offsets_.end() ? std::optional(found->second) : std::nullopt;
}

void Induction::charge(Registers& registers) const {
    for (Instruction* access : peeled_) {
        add_cycles(*access, 1);  // Its address is put together from two counters.
    }
    for (const Walk& walk : walks_) {
        const unsigned pointers = walk.ends_loop ? 2 : 1;
        registers.reserve(*walk.loop, pointers);
        const bool computed = has_index(walk.start);
        add_cycles(*walk.loop->getLoopPreheader()->getTerminator(), pointers + (computed ? kComputedStart : 0));
        if (!walk.steps_by_itself || walk.is_shared) {
            add_cycles(*walk.loop->getLoopLatch()->getTerminator(), 1 + (walk.is_shared ? kStall : 0));
        }
    }
}

}  // namespace boardless::compiler
