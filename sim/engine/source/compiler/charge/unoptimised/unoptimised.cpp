#include "sim/engine/source/compiler/charge/unoptimised/unoptimised.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "sim/engine/source/compiler/charge/frames.hpp"
#include "sim/engine/source/compiler/charge/operations.hpp"
#include "sim/engine/source/compiler/charge/unoptimised/accesses.hpp"
#include "sim/engine/source/compiler/charge/unoptimised/bit_idioms.hpp"
#include "sim/engine/source/compiler/cycles.hpp"

namespace boardless::compiler {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;
using Space = Address::Space;

/// The local at [w14], the only one that can be an operand. Variables assigned in several places come first, then
/// the other locals, then the parameters.
const Value* first_slot_of(const Function& function) {
    const Value* best = nullptr;
    int best_rank = -1;
    for (const Instruction& local : function.getEntryBlock()) {
        if (!isa<AllocaInst>(local) || local.use_empty()) {
            continue;
        }
        SmallPtrSet<const BasicBlock*, 4> assigned_in;
        bool parameter = false;
        for (const User* user : local.users()) {
            if (const auto* store = dyn_cast<StoreInst>(user); store != nullptr && store->getOperand(1) == &local) {
                assigned_in.insert(store->getParent());
                parameter |= isa<Argument>(store->getValueOperand());
            }
        }
        const int rank = parameter ? 0 : assigned_in.size() > 1 ? 2 : 1;
        if (rank > best_rank) {
            best = &local;
            best_rank = rank;
        }
    }
    return best;
}

/// Whether a `++` or `--` that is still to be done stands between a comparison and its branch, as in `while (n--)`.
bool has_pending_increment(const Value* value) {
    const auto* instruction = dyn_cast<Instruction>(value);
    if (instruction == nullptr || isa<PHINode, CallInst>(instruction)) {
        return false;
    }
    return (isa<LoadInst>(instruction) && instruction->hasNUses(2)) ||
           any_of(instruction->operands(), has_pending_increment);
}

bool only_sets_flags(const CmpInst& comparison) {
    return isa_and_nonnull<BranchInst>(only_user(comparison)) && !has_pending_increment(&comparison);
}

bool is_pointer_increment(const Value* value) {
    const auto* element = dyn_cast<GetElementPtrInst>(value);
    return element != nullptr && step_of(*element).indexes.empty() && std::abs(step_of(*element).offset) <= 2 &&
           isa_and_nonnull<StoreInst>(only_user(*element)) && only_user(*element)->getOperand(0) == element;
}

class Unoptimised {
public:
    explicit Unoptimised(const Function& function)
        : first_slot_(first_slot_of(function)), planned_(plan_bit_idioms(function)) {}

    void charge(Instruction& instruction) const {
        if (const auto planned = planned_.find(&instruction); planned != planned_.end()) {
            add_cycles(instruction, planned->second);
            return;
        }
        const Cost cost = cost_of(instruction);
        add_cycles(instruction, cost.cycles + (cost.loaded != nullptr ? words_of(cost.loaded) : 0));
        if (cost.estimated) {
            mark_estimated(instruction);
        }
    }

private:
    bool is_first_slot(const Instruction& access) const {
        return getLoadStorePointerOperand(&access) == first_slot_ && !access.isVolatile();
    }

    /// Whether `user` reads the first slot itself, as in `add w0,[w14],w0`.
    bool takes_memory_operand(const Instruction& user, const LoadInst& load) const {
        if (planned_.contains(&user) || !is_first_slot(load)) {
            return false;
        }
        if (words_of(&load) > 1) {
            return user.getOpcode() == Instruction::Add || user.getOpcode() == Instruction::Sub;
        }
        if (const auto* element = dyn_cast<GetElementPtrInst>(&user)) {
            if (element->getPointerOperand() == &load) {
                return is_pointer_increment(element) || !step_of(*element).indexes.empty();
            }
            const Address address = address_of(element, user.getDataLayout());
            return address.space != Space::Pointer && !element->getResultElementType()->isAggregateType() &&
                   (address.indexes.size() > 1 || address.indexes.front().size == 1);
        }
        if (is_alu(&user)) {
            const bool has_literal = any_of(user.operands(), IsaPred<Constant>);
            return !has_literal || is_increment(&user) || operation_cost(user, 0).loaded != nullptr;
        }
        if (const auto* test = dyn_cast<ICmpInst>(&user)) {
            if (test->isEquality() && !only_sets_flags(*test)) {  // `ze` or `xor` reads it.
                return is_zero(test->getOperand(1)) ? load.getType()->isIntegerTy(8)
                                                    : !isa<Constant>(test->getOperand(1));
            }
            return user.getOperand(1) == &load && !isa<LoadInst>(user.getOperand(0));
        }
        if (isa<StoreInst>(user)) {
            return user.getOperand(0) == &load && !address_of(user).indexes.empty() && bits_of(load.getType()) == 16;
        }
        return isa<ZExtInst, SExtInst>(user) && load.getType()->isIntegerTy(8);
    }

    Cost load_cost(const LoadInst& load) const {
        const unsigned cycles = access_cycles(load, true);
        if (is_byte_global(load)) {
            return {cycles + (is_kept_out_of_w0(load) ? kByteBesideW0 : 0)};
        }
        if (!is_local_variable(&load)) {
            return {cycles};
        }
        // `i++` reads the variable once for its value and once to step it.
        const auto loads = count_if(
            load.users(), [&](const User* user) { return !takes_memory_operand(*cast<Instruction>(user), load); });
        return {cycles * static_cast<unsigned>(loads)};
    }

    /// Whether the instruction that makes the value also stores it, as in `inc [w14],[w14]`.
    bool is_stored_by_producer(const StoreInst& store) const {
        const Value* value = store.getValueOperand();
        const bool through_pointer = isa<LoadInst>(value) && address_of(*cast<LoadInst>(value)).space == Space::Pointer;
        return is_first_slot(store) && (is_alu(value) || through_pointer || isa<GetElementPtrInst>(value));
    }

    Cost store_cost(const StoreInst& store) const {
        const Value* value = store.getValueOperand();
        const Value* pointer = store.getPointerOperand();
        const Address address = address_of(store);
        if (isa<Argument>(value) && is_passed_on_stack(*cast<Argument>(value))) {
            return {};  // A parameter on the stack is not copied to the frame.
        }
        if (is_zero(value) && address.is_fixed_near()) {
            return {words_of(value)};  // clr
        }
        unsigned cycles = is_stored_by_producer(store) ? 0 : access_cycles(store, false);
        if (is_byte_global(store) && isa<LoadInst>(value) && !is_byte_global(*cast<LoadInst>(value))) {
            ++cycles;  // It was loaded into another register than w0.
        }
        const unsigned address_again = isa<GetElementPtrInst>(pointer) ? repeat_cycles(pointer) : 0;
        if (!pointer->hasOneUse()) {
            cycles += address_again;  // `a[i] |= x`
        }
        if (isa<Instruction>(value) && !value->hasOneUse() && !is_local_variable(value)) {
            cycles += address_again + access_cycles(store, true);  // The value of an assignment is read back.
        }
        if (is_zero(value)) {
            return {cycles + (words_of(value) + 1) / 2};  // `mul.uu w0,#0` clears two registers.
        }
        return {cycles, dyn_cast<Constant>(value)};
    }

    static Cost element_cost(const GetElementPtrInst& element) {
        const bool only_accessed = all_of(element.uses(), [](const Use& use) {
            return is_accessed_through(use) || isa<GetElementPtrInst>(use.getUser());
        });
        return {only_accessed ? 0 : address_cycles(address_of(&element, element.getDataLayout()))};
    }

    static Cost comparison_cost(const CmpInst& comparison) {
        if (only_sets_flags(comparison)) {
            return flags_cost(comparison, 0);
        }
        const bool branches = isa_and_nonnull<BranchInst>(only_user(comparison));
        Cost cost = truth_value_cost(comparison, 0);
        const bool to_byte =
            branches || any_of(comparison.users(), [](const User* user) { return user->getType()->isIntegerTy(8); });
        cost.cycles += (to_byte && comparison.isEquality() ? 1 : 0) + (branches ? 1 : 0);  // mov.b; cp0.b
        return cost;
    }

    Cost arithmetic_cost(const Instruction& operation) const {
        Cost cost = operation_cost(operation, 0);
        if (!isa<BinaryOperator>(operation)) {
            return cost;
        }
        const auto* load = dyn_cast<LoadInst>(operation.getOperand(0));
        if (load != nullptr && words_of(load) > 1 && takes_memory_operand(operation, *load)) {
            cost.loaded = dyn_cast<Constant>(operation.getOperand(1));  // No literal beside a memory operand.
        }
        const bool shortened = (operation.isIntDivRem() || operation.getOpcode() == Instruction::AShr) &&
                               isa<ZExtInst>(operation.getOperand(0)) && isa<Constant>(operation.getOperand(1));
        if (shortened && !isa_and_nonnull<TruncInst>(only_user(operation))) {
            cost.cycles += 2;  // `byte >> 3` is a byte again: mov.b; ze.
        }
        if (operation.isBitwiseLogicOp() && match(&operation, m_BinOp(m_ZExt(m_Cmp()), m_ZExt(m_Cmp())))) {
            cost.cycles += 3;  // Two truth values are joined as bytes: mov.b; mov.b; ze.
        }
        const auto shifted = m_Trunc(m_Shl(m_Value(), m_Unless(m_Constant())));
        if (match(&operation, m_BinOp(m_Load(m_Value()), m_CombineOr(shifted, m_Not(shifted))))) {
            cost.cycles += 2;  // `byte |= 1 << n` is done in signed char, with a `mov.b` there and back.
        }
        return cost;
    }

    Cost cost_of(const Instruction& instruction) const {
        if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
            return load_cost(*load);
        }
        if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
            return store_cost(*store);
        }
        if (const auto* element = dyn_cast<GetElementPtrInst>(&instruction)) {
            return element_cost(*element);
        }
        if (const auto* comparison = dyn_cast<CmpInst>(&instruction)) {
            return comparison_cost(*comparison);
        }
        return arithmetic_cost(instruction);
    }

    const Value* first_slot_;
    PlannedCycles planned_;
};

}  // namespace

void charge_unoptimised(Routine& routine) {
    const Unoptimised model(routine.function);
    for (Instruction& instruction : instructions(routine.function)) {
        model.charge(instruction);
    }
}

}  // namespace boardless::compiler
