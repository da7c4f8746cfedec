#include "sim/compiler/charge/optimised.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "sim/compiler/charge/bit_fields.hpp"
#include "sim/compiler/charge/hoisting.hpp"
#include "sim/compiler/charge/induction.hpp"
#include "sim/compiler/charge/memory.hpp"
#include "sim/compiler/charge/operations.hpp"
#include "sim/compiler/charge/registers.hpp"
#include "sim/compiler/cycles.hpp"
#include "sim/compiler/shape/code_size.hpp"

namespace boardless::compiler {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;
using Space = Address::Space;

enum class Mode {
    Near,      ///< add _g
    Far,       ///< mov _g+2,w0
    Indirect,  ///< [Wn], [++Wn]
    Offset,    ///< [Wn+4]
    Indexed,   ///< [Wb+Wi]
};

bool is_accessed_through(const Use& use) {
    return isa<LoadInst>(use.getUser()) ||
           (isa<StoreInst>(use.getUser()) && use.getOperandNo() == StoreInst::getPointerOperandIndex());
}

/// Whether the GEP's last addition is left to the addressing mode of the accesses that use it.
bool is_addressing_mode(const GetElementPtrInst& element) {
    if (step_of(element).indexes.empty()) {
        return all_of(element.uses(),
                      [](const Use& use) { return is_accessed_through(use) || isa<GetElementPtrInst>(use.getUser()); });
    }
    return step_of(element).offset == 0 && all_of(element.uses(), [](const Use& use) {
               return is_accessed_through(use) && words_of(moved_value(*cast<Instruction>(use.getUser()))) == 1;
           });
}

/// The one user of `value`, if it follows in the same block with no store or call between.
const Instruction* next_user(const Instruction& value) {
    const Instruction* user = only_user(value);
    if (user == nullptr || user->getParent() != value.getParent() || isa<PHINode>(user)) {
        return nullptr;
    }
    for (const Instruction* between = value.getNextNode(); between != user; between = between->getNextNode()) {
        if (isa<StoreInst>(between) || is_real_call(*between)) {
            return nullptr;
        }
    }
    return user;
}

bool only_branches(const Value& comparison) {
    return all_of(comparison.users(), IsaPred<BranchInst>);
}

bool is_zero_test(const Instruction* instruction) {
    return isa_and_nonnull<ICmpInst>(instruction) && is_zero(instruction->getOperand(1)) && only_branches(*instruction);
}

bool is_remainder(const Instruction& division) {
    return division.getOpcode() == Instruction::SRem || division.getOpcode() == Instruction::URem;
}

/// `v / 10` and `v % 10` on words share one division.
bool has_quotient_at_hand(const Instruction& division, const DominatorTree& dominators) {
    const Value* dividend = division.getOperand(0);
    return words_of(&division) == 1 && !isa<Constant>(dividend) && any_of(dividend->users(), [&](const User* user) {
               const auto* other = cast<Instruction>(user);
               return other->isIntDivRem() && other->getOperand(0) == dividend &&
                      other->getOperand(1) == division.getOperand(1) && dominators.dominates(other, &division) &&
                      cycles_of(*other) > 1 &&
                      (cycles_of(*other) >= kDivide) == (operation_cost(division, 1).cycles >= kDivide) &&
                      !match(division.getOperand(1), m_Power2());
           });
}

class Optimised {
public:
    Optimised(Routine& routine, const Induction& induction, Registers& registers)
        : routine_(routine), induction_(induction), registers_(registers), constants_(routine, registers) {
        for (const Instruction* access : charge_globals_kept_in_registers(routine, registers)) {
            planned_[access] = {};
        }
        for (const Instruction& instruction : instructions(routine.function)) {
            if (const auto* store = dyn_cast<StoreInst>(&instruction); store != nullptr && !is_planned(store)) {
                plan_update_in_place(*store);
            } else if (is_zero_test(&instruction)) {
                plan_zero_test(cast<ICmpInst>(instruction));
            }
        }
    }

    void charge(Instruction& instruction) {
        const Cost cost = is_planned(&instruction) ? planned_.at(&instruction) : cost_of(instruction);
        add_cycles(instruction, cost.cycles);
        if (cost.loaded != nullptr) {
            constants_.load_for(instruction, *cost.loaded);
        }
        if (cost.estimated) {
            mark_estimated(instruction);
        }
        if (const Constant* base = base_to_load(instruction)) {
            constants_.load_for(instruction, *base);
        }
    }

private:
    bool is_planned(const Value* value) const { return planned_.contains(value); }

    Mode mode_of(const Instruction& access) const {
        if (const auto offset = induction_.walking_offset(access)) {
            return *offset == 0 ? Mode::Indirect : Mode::Offset;
        }
        const Address address = address_of(access);
        if (address.indexes.empty() && address.space != Space::Pointer) {
            return address.space == Space::Near ? Mode::Near : address.space == Space::Far ? Mode::Far : Mode::Offset;
        }
        const auto* element = dyn_cast<GetElementPtrInst>(getLoadStorePointerOperand(&access));
        if (element == nullptr || !is_addressing_mode(*element)) {
            return Mode::Indirect;
        }
        const Address step = step_of(*element);
        return !step.indexes.empty() ? Mode::Indexed : step.offset != 0 ? Mode::Offset : Mode::Indirect;
    }

    /// The address of a global that must be in a register for this instruction.
    const Constant* base_to_load(const Instruction& instruction) const {
        if (const auto* element = dyn_cast<GetElementPtrInst>(&instruction)) {
            const Address step = step_of(*element);
            const Address rest = address_of(step.base, element->getDataLayout());
            return !step.indexes.empty() && rest.indexes.empty() ? dyn_cast<Constant>(rest.base) : nullptr;
        }
        const bool far_byte = isa<LoadInst, StoreInst>(instruction) && !is_planned(&instruction) &&
                              mode_of(instruction) == Mode::Far && moved_value(instruction)->getType()->isIntegerTy(8);
        return far_byte ? dyn_cast<Constant>(getLoadStorePointerOperand(&instruction)) : nullptr;
    }

    /// `bset _g,#3`, `inc _g`, and `add _g` with the other operand in w0.
    void plan_update_in_place(const StoreInst& store) {
        const Mode mode = mode_of(store);
        if (const auto parts = parts_of_bit_write(store, routine_.level); !parts.empty()) {
            for (const Instruction* part : parts) {
                planned_[part] = {};
            }
            planned_[&store] = {mode == Mode::Near || mode == Mode::Indirect ? 1 : 2 + kStall};
            return;
        }
        const auto* update = dyn_cast<Instruction>(store.getValueOperand());
        if (mode != Mode::Near || update == nullptr || !is_alu(update) || !update->hasOneUse() ||
            words_of(update) > 1) {
            return;
        }
        for (const Use& operand : update->operands()) {
            const auto* old = dyn_cast<LoadInst>(operand);
            if (old != nullptr && old->getPointerOperand() == store.getPointerOperand() && next_user(*old) == update) {
                const bool literal = isa<Constant>(update->getOperand(1 - operand.getOperandNo()));
                planned_[old] = {};
                planned_[update] = {};
                planned_[&store] = {literal && !is_increment(update) ? 2U : 1U};
            }
        }
    }

    /// `btst`, `cp0 _g`, and the flags that an operation has just set.
    void plan_zero_test(const ICmpInst& test) {
        const auto* tested = dyn_cast<Instruction>(test.getOperand(0));
        if (tested == nullptr || tested->getParent() != test.getParent() || words_of(tested) > 1) {
            return;
        }
        const bool sign_just_set =
            tested->getNextNode() == &test && is_contained({CmpInst::ICMP_SLT, CmpInst::ICMP_SGE}, test.getPredicate());
        if (is_alu(tested) && (test.isEquality() || sign_just_set)) {
            planned_[&test] = {};
        }
        if (tested->hasOneUse() && match(tested, m_LShr(m_Load(m_Value()), m_SpecificInt(15)))) {
            planned_[tested] = {};  // The top bit-field is the sign.
            planned_[&test] = {};
        }
        const APInt* mask = nullptr;
        if (!tested->hasOneUse() || !match(tested, m_And(m_Value(), m_Power2(mask)))) {
            return;
        }
        planned_[tested] = {1};
        uint64_t bit = mask->getLimitedValue();
        const Value* source = tested->getOperand(0);
        if (const auto field = as_field_read(tested); field && field->shift != nullptr) {
            bit = field->mask_in_place;
            planned_[field->shift] = {};
            source = field->load;
        } else if (isa<ZExtInst, SExtInst>(source) && source->hasOneUse()) {
            planned_[source] = {};
            source = cast<Instruction>(source)->getOperand(0);
        }
        const auto* load = dyn_cast<LoadInst>(source);
        // At -O1 a loop has a long mask in a register by now, and so keeps `mov` and `and`.
        const bool mask_hoisted =
            routine_.level == 1 && bit > 31 && routine_.loops.getLoopFor(test.getParent()) != nullptr;
        if (load != nullptr && load->hasOneUse() && mode_of(*load) == Mode::Near) {
            planned_[load] = {1};
            planned_[tested] = {mask_hoisted ? 1U : 0U};
        }
    }

    /// Whether the load's user reads memory itself. The load then carries the cycle of both.
    bool is_memory_operand(const LoadInst& load) const {
        const Instruction* user = next_user(load);
        if (user == nullptr || words_of(&load) > 1 || is_planned(&load) || is_planned(user) ||
            routine_.absent.contains(user)) {
            return false;
        }
        const Mode mode = mode_of(load);
        if (isa<StoreInst>(user)) {
            const auto movable = [](Mode end) { return end == Mode::Indirect || end == Mode::Indexed; };
            return user->getOperand(0) == &load && movable(mode) && movable(mode_of(*user));
        }
        if (mode != Mode::Indirect && mode != Mode::Near) {
            return false;
        }
        if (is_zero_test(user) || is_increment(user)) {
            return true;
        }
        const bool byte_truth =
            isa<ICmpInst>(user) && cast<ICmpInst>(user)->isEquality() && is_zero(user->getOperand(1));
        if (isa<ZExtInst, SExtInst>(user) || byte_truth) {  // `ze [Wn]`
            return mode == Mode::Indirect && load.getType()->isIntegerTy(8);
        }
        if (!is_alu(user) && !(isa<ICmpInst>(user) && only_branches(*user))) {
            return false;
        }
        const Value* other = user->getOperand(user->getOperand(0) == &load ? 1 : 0);
        if (isa<Constant>(other) || (isa<LoadInst>(other) && user->getOperand(0) == &load)) {
            return false;
        }
        // `add _g,WREG` needs the other operand, and leaves the result, in w0.
        return mode == Mode::Indirect ||
               (user->getOpcode() != Instruction::Add && !isa<ICmpInst>(user) && other->hasOneUse());
    }

    /// A byte global that is needed for long, or while w0 is taken, is read through a pointer.
    bool is_kept_out_of_w0(const LoadInst& load) const {
        const bool has_arguments_or_result =
            !routine_.function.arg_empty() || !routine_.function.getReturnType()->isVoidTy();
        const Instruction* last = &load;
        if (isa_and_nonnull<ZExtInst, SExtInst>(only_user(load))) {
            last = only_user(load);
        }
        return any_of(last->users(), [&](const User* user) {
            const auto* use = cast<Instruction>(user);
            if (use->getParent() != load.getParent() || isa<PHINode>(use)) {
                return has_arguments_or_result || use->getParent()->getSinglePredecessor() != load.getParent();
            }
            return std::any_of(std::next(load.getIterator()), use->getIterator(), [&](const Instruction& between) {
                return is_real_call(between) || (isa<LoadInst, StoreInst>(between) && mode_of(between) == Mode::Near &&
                                                 moved_value(between)->getType()->isIntegerTy(8));
            });
        });
    }

    bool stalls(const LoadInst& load) const {
        if (induction_.walking_offset(load)) {
            return false;
        }
        const Address address = address_of(load);
        const auto computed_here = [&](const Value* value) {
            const auto* source = dyn_cast<Instruction>(value);
            return source != nullptr && source->getParent() == load.getParent() && !isa<PHINode>(source);
        };
        if (address.indexes.empty()) {
            const bool base_just_loaded =
                base_to_load(load) != nullptr && routine_.loops.getLoopFor(load.getParent()) == nullptr;
            return base_just_loaded || (isa<LoadInst>(address.base) && computed_here(address.base));
        }
        // The second access with one index finds it ready.
        const auto* element = dyn_cast<GetElementPtrInst>(load.getPointerOperand());
        const bool ready = element != nullptr && mode_of(load) == Mode::Indexed &&
                           routine_.loops.getLoopFor(load.getParent()) != nullptr &&
                           is_scaled_already(step_of(*element).indexes.back(), *element);
        const auto* row = element != nullptr ? dyn_cast<Instruction>(element->getPointerOperand()) : nullptr;
        if (row != nullptr && element->hasAllConstantIndices() &&
            (!computed_here(row) || row->getNextNode() != element)) {
            return false;  // A further member of an element whose address is there.
        }
        // A load is put off until its user's other operand is computed, which fills the gap.
        const Instruction* user = next_user(load);
        const bool put_off = user != nullptr && isa<BinaryOperator>(user) && isa<BinaryOperator>(user->getOperand(1)) &&
                             computed_here(user->getOperand(1)) &&
                             load.comesBefore(cast<Instruction>(user->getOperand(1)));
        return computed_here(load.getPointerOperand()) && !ready && !put_off;
    }

    Cost load_cost(const LoadInst& load) const {
        const bool byte_global = load.getType()->isIntegerTy(8) && mode_of(load) == Mode::Near;
        if (byte_global && !is_memory_operand(load) && is_kept_out_of_w0(load)) {
            return {2 + kStall};
        }
        return {words_of(&load) + (stalls(load) ? kStall : 0)};
    }

    Cost store_cost(const StoreInst& store) const {
        const Value* value = store.getValueOperand();
        const Mode mode = mode_of(store);
        const unsigned words = words_of(value);
        if (is_zero(value) && (mode == Mode::Near || mode == Mode::Indirect)) {
            return {words};  // clr
        }
        if (mode == Mode::Near && value->getType()->isIntegerTy(8) && isa<Constant>(value)) {
            return {2};  // Through w0, which no loop keeps for it.
        }
        return {words, dyn_cast<Constant>(value)};
    }

    /// Whether the operation writes its result to memory itself. The store then carries the cycle of both.
    bool is_stored_directly(const Instruction& operation) const {
        const auto* store = dyn_cast_or_null<StoreInst>(next_user(operation));
        return store != nullptr && is_alu(&operation) && words_of(&operation) == 1 && !is_planned(store) &&
               mode_of(*store) == Mode::Indirect;
    }

    Cost element_cost(const GetElementPtrInst& element) const {
        const Address step = step_of(element);
        unsigned cycles = step.indexes.empty() ? 1 : 0;
        for (const Address::Index& index : step.indexes) {
            cycles += 1 + (is_scaled_already(index, element) ? 0 : scaling_cycles(index.size, routine_.level));
        }
        const bool from_frame = isa<AllocaInst>(step.base) && !step.indexes.empty();
        return {cycles + (from_frame ? 1 : 0) - (is_addressing_mode(element) ? 1 : 0)};
    }

    bool is_scaled_already(const Address::Index& index, const GetElementPtrInst& element) const {
        return any_of(index.value->users(), [&](const User* user) {
            const auto* other = dyn_cast<GetElementPtrInst>(user);
            return other != nullptr && other != &element && !routine_.absent.contains(other) &&
                   other->getFunction() == element.getFunction() && routine_.dominators.dominates(other, &element) &&
                   any_of(step_of(*other).indexes, [&](const Address::Index& earlier) {
                       return earlier.value == index.value && earlier.size == index.size;
                   });
        });
    }

    Cost comparison_cost(const CmpInst& comparison) const {
        if (induction_.counts_down(comparison)) {
            return {};
        }
        if (routine_.absent.contains(comparison.getOperand(0))) {
            return {1};  // Of a walking pointer with its end.
        }
        return only_branches(comparison) ? flags_cost(comparison, routine_.level)
                                         : truth_value_cost(comparison, routine_.level);
    }

    Cost register_form_cost(const Instruction& instruction) const {
        if (induction_.is_stepped(instruction)) {
            return {isa<ZExtInst>(instruction) ? 0 : words_of(&instruction)};
        }
        if (induction_.is_walking_pointer(instruction)) {
            return {};
        }
        if (instruction.isIntDivRem() && has_quotient_at_hand(instruction, routine_.dominators)) {
            return {is_remainder(instruction) ? 2U : 0U};  // mul; sub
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
        Cost cost = operation_cost(instruction, routine_.level);
        if (instruction.getOpcode() == Instruction::Mul && !match(&instruction, m_c_Mul(m_Value(), m_Power2())) &&
            registers_.outlives_a_call(&instruction)) {
            ++cost.cycles;  // From the pair that `mul` writes to a saved register.
        }
        return cost;
    }

    Cost cost_of(const Instruction& instruction) {
        if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
            return load_cost(*load);
        }
        Cost cost = register_form_cost(instruction);
        const bool reads_memory = any_of(instruction.operands(), [&](const Value* operand) {
            return isa<LoadInst>(operand) && is_memory_operand(*cast<LoadInst>(operand));
        });
        if (reads_memory && is_stored_directly(instruction)) {
            planned_[only_user(instruction)] = {};  // All three are one instruction.
        }
        if (cost.cycles > 0 && (reads_memory || is_stored_directly(instruction))) {
            --cost.cycles;
        }
        return cost;
    }

    Routine& routine_;
    const Induction& induction_;
    const Registers& registers_;
    ConstantLoads constants_;
    /// Costs of the instructions that are part of an idiom.
    DenseMap<const Value*, Cost> planned_;
};

}  // namespace

void charge_optimised(Routine& routine, const Induction& induction, Registers& registers) {
    Optimised model(routine, induction, registers);
    for (Instruction& instruction : instructions(routine.function)) {
        if (!routine.absent.contains(&instruction)) {
            model.charge(instruction);
        }
    }
}

}  // namespace boardless::compiler
