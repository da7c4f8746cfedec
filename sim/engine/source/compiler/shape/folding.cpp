#include "sim/engine/source/compiler/shape/folding.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace boardless::compiler {
namespace {

using namespace llvm;

/// The function's instructions of one kind. A handle turns null if a rewrite deletes its instruction.
template <typename Kind>
SmallVector<WeakVH> all_of_kind(Function& function) {
    SmallVector<WeakVH> found;
    for (Instruction& instruction : instructions(function)) {
        if (isa<Kind>(instruction)) {
            found.emplace_back(&instruction);
        }
    }
    return found;
}

void replace(Instruction& old, Value* value) {
    old.replaceAllUsesWith(value);
    RecursivelyDeleteTriviallyDeadInstructions(&old);
}

/// Whether the low bits of the result depend on the operands' low bits alone.
bool keeps_low_bits(const BinaryOperator& operation, const Type* type, bool shifts_too) {
    if (operation.getOpcode() == Instruction::Shl) {
        const auto* count = dyn_cast<ConstantInt>(operation.getOperand(1));
        return shifts_too && count != nullptr && count->getValue().ult(type->getIntegerBitWidth());
    }
    return operation.isBitwiseLogicOp() ||
           is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul}, operation.getOpcode());
}

/// The low bits of `value`, as needed by `user`. Unoptimised code narrows a shift only if it is outermost.
Value* narrowed(Value* value, Type* type, Instruction& user, int level, bool outermost = true) {
    IRBuilder<> builder(&user);
    if (isa<ZExtInst, SExtInst>(value)) {
        return builder.CreateIntCast(cast<CastInst>(value)->getOperand(0), type, isa<SExtInst>(value));
    }
    auto* operation = dyn_cast<BinaryOperator>(value);
    if (operation != nullptr && operation->hasOneUse() && keeps_low_bits(*operation, type, outermost || level > 0)) {
        Value* left = narrowed(operation->getOperand(0), type, *operation, level, false);
        Value* right = narrowed(operation->getOperand(1), type, *operation, level, false);
        return IRBuilder<>(operation).CreateBinOp(operation->getOpcode(), left, right);
    }
    if (auto* choice = dyn_cast<PHINode>(value); choice != nullptr && choice->hasOneUse()) {
        PHINode* result = IRBuilder<>(choice).CreatePHI(type, choice->getNumIncomingValues());
        for (BasicBlock* arm : choice->blocks()) {
            result->addIncoming(narrowed(choice->getIncomingValueForBlock(arm), type, *arm->getTerminator(), level),
                                arm);
        }
        return result;
    }
    return builder.CreateTrunc(value, type);
}

/// `value` as it was before the widening `like`, or null if it does not fit.
Value* unwidened(Value* value, const CastInst& like) {
    if (const auto* constant = dyn_cast<ConstantInt>(value)) {
        const unsigned bits = like.getSrcTy()->getIntegerBitWidth();
        const APInt& number = constant->getValue();
        const bool fits = isa<SExtInst>(like) ? number.isSignedIntN(bits) : number.isIntN(bits);
        return fits ? ConstantInt::get(like.getSrcTy(), number.trunc(bits)) : nullptr;
    }
    const auto* widening = dyn_cast<CastInst>(value);
    const bool alike =
        widening != nullptr && widening->getOpcode() == like.getOpcode() && widening->getSrcTy() == like.getSrcTy();
    return alike ? widening->getOperand(0) : nullptr;
}

/// A test of a variable's top bit is a test of its sign. A register's is left, so that it can be named by its bit.
void fold_sign_test(ICmpInst& comparison) {
    using namespace PatternMatch;
    Value* value = nullptr;
    const APInt* mask = nullptr;
    if (!comparison.isEquality() || !match(comparison.getOperand(1), m_Zero()) ||
        !match(comparison.getOperand(0), m_And(m_ZExtOrSExtOrSelf(m_Value(value)), m_Power2(mask))) ||
        mask->logBase2() + 1 != value->getType()->getIntegerBitWidth() || value->getType()->isIntegerTy(1) ||
        (isa<LoadInst>(value) && cast<LoadInst>(value)->isVolatile())) {
        return;
    }
    Value* masked = comparison.getOperand(0);
    comparison.setPredicate(comparison.getPredicate() == CmpInst::ICMP_NE ? CmpInst::ICMP_SLT : CmpInst::ICMP_SGE);
    comparison.setOperand(0, value);
    comparison.setOperand(1, ConstantInt::get(value->getType(), 0));
    RecursivelyDeleteTriviallyDeadInstructions(masked);
}

/// `PORTAbits.RA0 == 1` is a test for non-zero.
void fold_bit_comparison(ICmpInst& comparison) {
    using namespace PatternMatch;
    Value* bit = comparison.getOperand(0);
    if (comparison.isEquality() && match(comparison.getOperand(1), m_One()) &&
        computeKnownBits(bit, comparison.getDataLayout()).getMaxValue().isOne()) {
        comparison.setPredicate(comparison.getInversePredicate());
        comparison.setOperand(1, ConstantInt::get(bit->getType(), 0));
    }
}

void narrow_comparison(ICmpInst& comparison) {
    if (isa<Constant>(comparison.getOperand(0))) {
        comparison.swapOperands();
    }
    fold_bit_comparison(comparison);
    fold_sign_test(comparison);
    while (isa<ZExtInst, SExtInst>(comparison.getOperand(0))) {
        auto* left = cast<CastInst>(comparison.getOperand(0));
        Value* right = comparison.getOperand(1);
        Value* narrow_right = unwidened(right, *left);
        if (narrow_right == nullptr) {
            return;
        }
        if (left->getSrcTy()->isIntegerTy(1)) {
            if (comparison.getPredicate() == CmpInst::ICMP_NE && isa<Constant>(right) &&
                cast<Constant>(right)->isNullValue()) {
                replace(comparison, left->getOperand(0));
            }
            return;
        }
        if (isa<ZExtInst>(left)) {
            comparison.setPredicate(comparison.getUnsignedPredicate());
        }
        comparison.setOperand(0, left->getOperand(0));
        RecursivelyDeleteTriviallyDeadInstructions(left);
        comparison.setOperand(1, narrow_right);
        RecursivelyDeleteTriviallyDeadInstructions(right);
    }
}

/// `!` of a comparison is the opposite comparison.
void fold_negation(BinaryOperator& operation) {
    auto* comparison = dyn_cast<CmpInst>(operation.getOperand(0));
    const auto* mask = dyn_cast<ConstantInt>(operation.getOperand(1));
    if (operation.getOpcode() == Instruction::Xor && comparison != nullptr && comparison->hasOneUse() &&
        mask != nullptr && mask->isOne()) {
        comparison->setPredicate(comparison->getInversePredicate());
        replace(operation, comparison);
    }
}

/// Replaces `condition ? yes : no` at `place` with a diamond.
PHINode* choose_by_branch(Instruction& place, Value* condition, Value* yes, Value* no) {
    Instruction* then_end = nullptr;
    Instruction* else_end = nullptr;
    SplitBlockAndInsertIfThenElse(condition, &place, &then_end, &else_end);
    PHINode* result = IRBuilder<>(&place).CreatePHI(yes->getType(), 2);
    result->addIncoming(yes, then_end->getParent());
    result->addIncoming(no, else_end->getParent());
    place.replaceAllUsesWith(result);
    place.eraseFromParent();
    return result;
}

/// A block that only branches on the merged outcome of `&&` or `||` is replaced by direct branches.
void branch_directly(PHINode& outcome) {
    BasicBlock* block = outcome.getParent();
    auto* branch = dyn_cast<BranchInst>(outcome.getNextNode());
    if (&block->front() != &outcome || branch == nullptr || !outcome.hasOneUse() || outcome.user_back() != branch ||
        any_of(successors(block), [&](BasicBlock* next) { return next == block || isa<PHINode>(next->front()); })) {
        return;
    }
    for (BasicBlock* from : SmallVector<BasicBlock*>(outcome.blocks())) {
        Value* value = outcome.getIncomingValueForBlock(from);
        Instruction* jump = from->getTerminator();
        if (const auto* known = dyn_cast<ConstantInt>(value)) {
            jump->replaceSuccessorWith(block, branch->getSuccessor(known->isOne() ? 0 : 1));
        } else if (jump->getNumSuccessors() == 1) {
            IRBuilder<> builder(jump);
            builder.SetCurrentDebugLocation(branch->getDebugLoc());
            builder.CreateCondBr(value, branch->getSuccessor(0), branch->getSuccessor(1));
            jump->eraseFromParent();
        } else {
            continue;
        }
        outcome.removeIncomingValue(from, false);
    }
    if (pred_empty(block)) {
        DeleteDeadBlock(block);
    }
}

/// A branch that goes to `target` when `value` lies in `range`.
struct RangeTest {
    Value* value;
    ConstantRange range;
};

std::optional<RangeTest> test_leading_to(BasicBlock& block, const BasicBlock* target) {
    auto* branch = dyn_cast<BranchInst>(block.getTerminator());
    if (branch == nullptr || !branch->isConditional() || count(successors(&block), target) != 1) {
        return std::nullopt;
    }
    auto* comparison = dyn_cast<ICmpInst>(branch->getCondition());
    if (comparison == nullptr || !comparison->hasOneUse() || !isa<ConstantInt>(comparison->getOperand(1))) {
        return std::nullopt;
    }
    const ConstantRange taken = ConstantRange::makeExactICmpRegion(
        comparison->getPredicate(), cast<ConstantInt>(comparison->getOperand(1))->getValue());
    return RangeTest{comparison->getOperand(0), branch->getSuccessor(0) == target ? taken : taken.inverse()};
}

/// Makes the test in `second` cover that of its only predecessor too, if both lead to `target`.
void merge_with_previous_test(BasicBlock& second, BasicBlock* target) {
    BasicBlock* first = second.getSinglePredecessor();
    if (first == nullptr || first == &second || second.size() != 2 || any_of(target->phis(), [&](PHINode& phi) {
            return phi.getBasicBlockIndex(first) < 0 ||
                   phi.getIncomingValueForBlock(first) != phi.getIncomingValueForBlock(&second);
        })) {
        return;
    }
    // In `a || b || c || d`, only a and b are operands of one operator.
    if (const BasicBlock* before = first->getSinglePredecessor();
        before != nullptr && first->size() == 2 && is_contained(successors(before), target)) {
        return;
    }
    const auto one = test_leading_to(*first, target);
    const auto other = test_leading_to(second, target);
    if (!one || !other || one->value != other->value) {
        return;
    }
    const std::optional<ConstantRange> both = one->range.exactUnionWith(other->range);
    if (!both) {
        return;
    }
    auto* branch = cast<BranchInst>(second.getTerminator());
    CmpInst::Predicate predicate{};
    APInt limit;
    APInt offset;
    (branch->getSuccessor(0) == target ? *both : both->inverse()).getEquivalentICmp(predicate, limit, offset);
    IRBuilder<> builder(branch);
    Value* shifted = offset.isZero() ? one->value : builder.CreateAdd(one->value, builder.getInt(offset));
    replace(*cast<Instruction>(branch->getCondition()), builder.CreateICmp(predicate, shifted, builder.getInt(limit)));
    auto* earlier = cast<BranchInst>(first->getTerminator());
    replace(*cast<Instruction>(earlier->getCondition()), builder.getInt1(earlier->getSuccessor(0) == &second));
    ConstantFoldTerminator(first);
}

}  // namespace

void narrow_expressions(Function& function, int level) {
    for (Value* value : all_of_kind<TruncInst>(function)) {
        auto* cut = cast_or_null<TruncInst>(value);
        if (cut != nullptr && !cut->getType()->isIntegerTy(1)) {
            replace(*cut, narrowed(cut->getOperand(0), cut->getType(), *cut, level));
        }
    }
    for (Value* value : all_of_kind<ICmpInst>(function)) {
        if (value != nullptr) {
            narrow_comparison(*cast<ICmpInst>(value));
        }
    }
    for (Value* value : all_of_kind<BinaryOperator>(function)) {
        if (value != nullptr) {
            fold_negation(*cast<BinaryOperator>(value));
        }
    }
}

void branch_on_conditions(Function& function, int level) {
    for (Value* value : all_of_kind<ZExtInst>(function)) {
        if (value != nullptr) {
            RecursivelyDeleteTriviallyDeadInstructions(value);  // The front end leaves a dead zext beside each select.
        }
    }
    for (Value* value : all_of_kind<SelectInst>(function)) {
        auto* choice = cast<SelectInst>(value);
        choose_by_branch(*choice, choice->getCondition(), choice->getTrueValue(), choice->getFalseValue());
    }
    for (Value* value : all_of_kind<ZExtInst>(function)) {
        auto* widening = cast<ZExtInst>(value);
        if (level == 0 && widening->getSrcTy()->isIntegerTy(1) && isa<PHINode>(widening->getOperand(0))) {
            Type* type = widening->getType();
            choose_by_branch(*widening, widening->getOperand(0), ConstantInt::get(type, 1), ConstantInt::get(type, 0));
        }
    }
    // Outer conditions come last and expose the inner ones.
    const SmallVector<WeakVH> outcomes = all_of_kind<PHINode>(function);
    for (Value* value : reverse(outcomes)) {
        if (value != nullptr && value->getType()->isIntegerTy(1)) {
            branch_directly(*cast<PHINode>(value));
        }
    }
}

void reread_volatile_locals(Function& function) {
    for (Value* value : all_of_kind<StoreInst>(function)) {
        auto* store = cast<StoreInst>(value);
        auto* result = dyn_cast<BinaryOperator>(store->getValueOperand());
        if (store->isVolatile() && isa<AllocaInst>(store->getPointerOperand()) && result != nullptr &&
            result->getNextNode() == store && !result->hasOneUse()) {
            IRBuilder<> builder(store->getNextNode());
            result->replaceUsesWithIf(builder.CreateLoad(result->getType(), store->getPointerOperand(), true),
                                      [&](const Use& use) { return use.getUser() != store; });
        }
    }
}

void return_in_register(Function& function) {
    for (Value* value : all_of_kind<ReturnInst>(function)) {
        auto* result = dyn_cast_or_null<LoadInst>(cast<ReturnInst>(value)->getReturnValue());
        auto* slot = result != nullptr ? dyn_cast<AllocaInst>(result->getPointerOperand()) : nullptr;
        if (slot != nullptr && isAllocaPromotable(slot) && findDVRDeclares(slot).empty() &&
            findDbgDeclares(slot).empty()) {
            DominatorTree dominators(function);
            PromoteMemToReg({slot}, dominators);
        }
    }
}

void put_constants_last(Function& function) {
    for (Instruction& instruction : instructions(function)) {
        if (isa<ICmpInst>(instruction) && isa<Constant>(instruction.getOperand(0))) {
            cast<ICmpInst>(instruction).swapOperands();
        }
    }
}

void merge_range_tests(Function& function) {
    for (BasicBlock& block : function) {
        for (BasicBlock* target : SmallVector<BasicBlock*>(successors(&block))) {
            merge_with_previous_test(block, target);
        }
    }
}

}  // namespace boardless::compiler
