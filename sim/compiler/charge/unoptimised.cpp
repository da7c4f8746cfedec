#include "sim/compiler/charge/unoptimised.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "sim/compiler/charge/bit_fields.hpp"
#include "sim/compiler/charge/frames.hpp"
#include "sim/compiler/charge/memory.hpp"
#include "sim/compiler/charge/operations.hpp"
#include "sim/compiler/cycles.hpp"
#include "sim/compiler/shape/code_size.hpp"

namespace boardless::compiler {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;
using Space = Address::Space;

/// A byte global moves in one cycle only through w0. Otherwise it takes `mov #address` and a stall as well.
constexpr unsigned kByteBesideW0 = 1 + kStall;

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

bool is_local_variable(const Value* value) {
    return isa<LoadInst>(value) && isa<AllocaInst>(cast<LoadInst>(value)->getPointerOperand());
}

bool is_byte_global(const Instruction& access) {
    return moved_value(access)->getType()->isIntegerTy(8) && address_of(access).is_fixed_near();
}

/// An array of 2, 4 or 8 bytes is treated like a scalar of that size, and reached through a pointer.
bool is_tiny_array(const Value* base) {
    const auto* global = dyn_cast<GlobalVariable>(base);
    return global != nullptr && global->getValueType()->isArrayTy() &&
           is_contained({2U, 4U, 8U}, global->getDataLayout().getTypeAllocSize(global->getValueType()).getFixedValue());
}

/// Scaling the indexes and adding them up.
unsigned index_cycles(const Address& address) {
    unsigned cycles = 0;
    for (const Address::Index& index : address.indexes) {
        cycles += scaling_cycles(index.size, 0) + 1;
    }
    return cycles;
}

/// Putting an address in a register.
unsigned address_cycles(const Address& address) {
    return index_cycles(address) + (address.space == Space::Pointer && address.offset == 0 ? 0 : 1);
}

/// Whether the last `add` gives way to [Wb+Wi], as it does for bytes with a computed index.
bool uses_indexed_mode(const Address& address, bool reading) {
    if (!address.is_global() || address.indexes.front().size != 1) {
        return false;
    }
    return address.indexes.size() > 1 ? reading : !isa<LoadInst>(address.indexes.front().value);
}

/// Reaching and moving the datum of `access`, without the cost of its indexes' values.
unsigned access_cycles(const Instruction& access, bool reading) {
    const Address address = address_of(access);
    const unsigned move = words_of(moved_value(access));
    const unsigned indirect_move = move + (reading ? kStall : 0);
    if (!address.indexes.empty()) {
        // A member's offset takes an `add` when a global is read or a local is written.
        const bool adds_offset = address.space == Space::Frame ? !reading : reading && address.offset != 0;
        const bool moves_base = address.is_global() && !uses_indexed_mode(address, reading);
        return index_cycles(address) + (moves_base ? 1 : 0) + (adds_offset ? 1 : 0) + indirect_move;
    }
    if (address.space == Space::Pointer) {
        // `p->member` is [Wn+offset], but `p[3]` is an addition.
        const auto* element = dyn_cast<GetElementPtrInst>(getLoadStorePointerOperand(&access));
        const bool adds = element != nullptr && element->getNumIndices() == 1 && address.offset != 0;
        return (adds ? 1 : 0) + indirect_move;
    }
    const bool byte = moved_value(access)->getType()->isIntegerTy(8);
    return address.space == Space::Far && (byte || is_tiny_array(address.base)) ? 1 + indirect_move : move;
}

/// Evaluating `value` once more.
unsigned repeat_cycles(const Value* value) {
    const auto* instruction = dyn_cast<Instruction>(value);
    if (instruction == nullptr || isa<PHINode, CallInst, AllocaInst>(instruction)) {
        return 0;
    }
    if (isa<LoadInst>(instruction) && !instruction->hasOneUse()) {
        return 0;  // `i++` in an index.
    }
    unsigned cycles = cycles_of(*instruction);
    if (isa<LoadInst>(instruction) && is_byte_global(*instruction)) {
        cycles += kByteBesideW0;  // The first result is in w0.
    }
    for (const Value* operand : instruction->operands()) {
        cycles += repeat_cycles(operand);
    }
    return cycles;
}

/// Whether `value` goes into an assignment to an array element, whose index XC16 computes first and holds in w0.
bool follows_computed_index(const Value& value) {
    const Value* part = &value;
    while (const Instruction* user = only_user(*part)) {
        if (isa<StoreInst>(user) && user->getOperand(0) == part) {
            return any_of(address_of(*user).indexes,
                          [](const Address::Index& index) { return !is_local_variable(index.value); });
        }
        if (isa<PHINode, CallInst>(user)) {
            break;
        }
        part = user;
    }
    return false;
}

/// Whether a byte global must be loaded into another register than w0.
bool is_kept_out_of_w0(const LoadInst& load) {
    const Instruction* user = only_user(load);
    const Instruction* before = load.getPrevNode();
    if (before != nullptr && isa<CastInst>(before)) {
        before = dyn_cast<Instruction>(before->getOperand(0));
    }
    if (user == nullptr || follows_computed_index(load) ||
        (before != nullptr && is_real_call(*before) && !before->use_empty())) {
        return true;
    }
    if (isa<CallInst>(user)) {
        return user->getOperand(0) != &load;
    }
    if (isa<ICmpInst>(user)) {
        const Value* limit = user->getOperand(1);
        return limit != &load && (!isa<Constant>(limit) || flags_cost(*cast<ICmpInst>(user), 0).loaded != nullptr);
    }
    return isa<StoreInst>(user) ||
           (is_alu(user) && user->getOperand(0) == &load && !isa<Constant>(user->getOperand(1)));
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

/// The comparison with zero that `value` feeds, if a branch tests it.
const ICmpInst* zero_test_of(const Value& value) {
    const auto* test = dyn_cast_or_null<ICmpInst>(only_user(value));
    return test != nullptr && test->isEquality() && is_zero(test->getOperand(1)) ? test : nullptr;
}

/// A value for a bit-field is first cut to the field's own type and widened again: [mov.b] and.b ze.
/// A byte or another field has paid for some of that.
unsigned narrowing_cycles(const Value* value) {
    if (as_field_read(value)) {
        return 0;
    }
    const bool from_byte = isa<ZExtInst>(value) && cast<ZExtInst>(value)->getSrcTy()->isIntegerTy(8);
    if (from_byte || (is_alu(value) && as_field_read(cast<Instruction>(value)->getOperand(0)))) {
        return 1;
    }
    return isa<LoadInst>(value) && !value->getType()->isIntegerTy(8) ? 3 : 2;
}

class Unoptimised {
public:
    explicit Unoptimised(Function& function) : first_slot_(first_slot_of(function)) {
        for (const Instruction& instruction : instructions(function)) {
            if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
                plan_field_write(*store);
            } else if (const auto field = as_field_read(&instruction)) {
                plan_field_read(instruction, *field);
            } else {
                plan_mask_test(instruction);
            }
        }
    }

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
    void plan_field_write(const StoreInst& store) {
        const auto field = as_field_write(store);
        if (!field) {
            return;
        }
        const auto parts = parts_of_bit_write(store, 0);
        for (const Instruction* part : parts) {
            planned_[part] = 0;
        }
        if (!parts.empty()) {
            planned_[&store] = access_cycles(store, !address_of(store).is_fixed_near());
            return;
        }
        planned_[field->old] = access_cycles(*field->old, true);
        Value* value = nullptr;
        const auto masked = m_And(m_Value(value), m_ConstantInt());
        if (match(field->insert, m_CombineOr(m_Shl(masked, m_ConstantInt()), masked))) {
            planned_[field->merge] = 1 + narrowing_cycles(value);
        }
    }

    void plan_field_read(const Instruction& masking, const FieldRead& field) {
        planned_[field.load] = access_cycles(*field.load, true);
        const Instruction* widening = isa_and_nonnull<ZExtInst>(only_user(masking)) ? only_user(masking) : nullptr;
        if (widening != nullptr) {
            planned_[widening] = 0;
        }
        if (zero_test_of(widening != nullptr ? *widening : masking) == nullptr) {
            planned_[&masking] = field.shift != nullptr ? 2 : 3;  // [mov.b] and.b ze
            return;
        }
        // A test masks the field where it lies.
        planned_[&masking] = field.mask_in_place > 31 ? 2 : 1;
        if (field.shift != nullptr) {
            planned_[field.shift] = 0;
        }
    }

    void plan_mask_test(const Instruction& masking) {
        if (zero_test_of(masking) == nullptr) {
            return;
        }
        if (match(&masking, m_And(m_Value(), m_SignMask())) ||
            match(&masking, m_LShr(m_Load(m_Value()), m_SpecificInt(15)))) {
            planned_[&masking] = 0;  // A test of the sign.
        } else if (match(&masking, m_And(m_Value(), m_One()))) {
            planned_[&masking] = 2;  // The result is narrowed to a truth value.
        }
    }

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
            return {};  // It stays where it is.
        }
        if (is_zero(value) && address.is_fixed_near()) {
            return {words_of(value)};  // clr
        }
        unsigned cycles = is_stored_by_producer(store) ? 0 : access_cycles(store, false);
        if (is_byte_global(store) && isa<LoadInst>(value)) {
            ++cycles;  // A copy does not pass through w0.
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
            return isa<GetElementPtrInst, LoadInst>(use.getUser()) ||
                   (isa<StoreInst>(use.getUser()) && use.getOperandNo() == StoreInst::getPointerOperandIndex());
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
    /// Cycles of the instructions that are part of an idiom.
    DenseMap<const Instruction*, unsigned> planned_;
};

}  // namespace

void charge_unoptimised(Routine& routine) {
    const Unoptimised model(routine.function);
    for (Instruction& instruction : instructions(routine.function)) {
        model.charge(instruction);
    }
}

}  // namespace boardless::compiler
