#include "sim/engine/source/compiler/charge/optimised/optimised.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "sim/engine/source/compiler/charge/optimised/hoisting.hpp"
#include "sim/engine/source/compiler/charge/optimised/idioms.hpp"
#include "sim/engine/source/compiler/charge/optimised/induction.hpp"
#include "sim/engine/source/compiler/charge/registers.hpp"
#include "sim/engine/source/compiler/cycles.hpp"

namespace boardless::compiler {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

bool is_remainder(const Instruction& division) {
    return division.getOpcode() == Instruction::SRem || division.getOpcode() == Instruction::URem;
}

/// `v / 10` and `v % 10` on words share one division.
bool has_quotient_at_hand(const Instruction& division, const DominatorTree& dominators, int level) {
    const Value* dividend = division.getOperand(0);
    return words_of(&division) == 1 && !isa<Constant>(dividend) && any_of(dividend->users(), [&](const User* user) {
               const auto* other = cast<Instruction>(user);
               return other->isIntDivRem() && other->getOperand(0) == dividend &&
                      other->getOperand(1) == division.getOperand(1) && dominators.dominates(other, &division) &&
                      cycles_of(*other) > 1 &&
                      (cycles_of(*other) >= kDivide) == (operation_cost(division, level).cycles >= kDivide) &&
                      !match(division.getOperand(1), m_Power2());
           });
}

class Optimised {
public:
    Optimised(Routine& routine, const Induction& induction, Registers& registers)
        : routine_(routine),
          induction_(induction),
          registers_(registers),
          addressing_(routine, induction),
          constants_(routine, registers) {
        for (const Instruction* access : charge_globals_kept_in_registers(routine, registers)) {
            planned_[access] = {};
        }
        plan_idioms(routine, addressing_, planned_);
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
        const bool is_planned_access = isa<LoadInst, StoreInst>(instruction) && is_planned(&instruction);
        if (const Constant* base = is_planned_access ? nullptr : addressing_.base_to_load(instruction)) {
            constants_.load_for(instruction, *base);
        }
    }

private:
    bool is_planned(const Value* value) const { return planned_.contains(value); }

    /// Whether the load's user reads memory itself. The load then carries the cycle of both.
    bool is_memory_operand(const LoadInst& load) const {
        const Instruction* user = next_user(load);
        if (user == nullptr || words_of(&load) > 1 || is_planned(&load) || is_planned(user) ||
            routine_.absent.contains(user)) {
            return false;
        }
        const Mode mode = addressing_.mode_of(load);
        if (isa<StoreInst>(user)) {
            const auto movable = [](Mode end) { return end == Mode::Indirect || end == Mode::Indexed; };
            return user->getOperand(0) == &load && movable(mode) && movable(addressing_.mode_of(*user));
        }
        if (mode == Mode::Far && load.getType()->isIntegerTy(8) && is_zero_test(user)) {
            return true;  // cp0.b [Wn]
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
        if (isa<ICmpInst>(user) && mode == Mode::Near && load.getType()->isIntegerTy(8)) {
            return isa<LoadInst>(other) && other->hasOneUse() &&
                   addressing_.mode_of(*cast<LoadInst>(other)) == Mode::Near;  // cp.b _g
        }
        // `add _g,WREG` needs the other operand, and leaves the result, in w0.
        return mode == Mode::Indirect ||
               (user->getOpcode() != Instruction::Add && !isa<ICmpInst>(user) && other->hasOneUse());
    }

    /// Whether a store copies one byte global to another. That bypasses w0, so both need a pointer.
    bool is_byte_copy(const Instruction* store) const {
        const auto* load = isa_and_nonnull<StoreInst>(store) ? dyn_cast<LoadInst>(store->getOperand(0)) : nullptr;
        return load != nullptr && load->getType()->isIntegerTy(8) && addressing_.mode_of(*load) == Mode::Near &&
               addressing_.mode_of(*store) == Mode::Near;
    }

    Cost load_cost(const LoadInst& load) const {
        const bool byte_global = load.getType()->isIntegerTy(8) && addressing_.mode_of(load) == Mode::Near;
        const auto* test = dyn_cast_or_null<ICmpInst>(next_user(load));
        const auto* limit = test != nullptr ? dyn_cast<LoadInst>(test->getOperand(1)) : nullptr;
        if (is_byte_copy(next_user(load))) {
            return {2 + kStall};
        }
        if (byte_global && !is_memory_operand(load) && (limit == nullptr || !is_memory_operand(*limit)) &&
            addressing_.is_kept_out_of_w0(load)) {
            return {2 + kStall};
        }
        return {words_of(&load) + (addressing_.stalls(load) ? kStall : 0)};
    }

    Cost store_cost(const StoreInst& store) const {
        const Value* value = store.getValueOperand();
        const Mode mode = addressing_.mode_of(store);
        const unsigned words = words_of(value);
        if (is_zero(value) && (mode == Mode::Near || mode == Mode::Indirect)) {
            return {words};  // clr
        }
        if (is_byte_copy(&store)) {
            return {2};
        }
        if (mode == Mode::Near && value->getType()->isIntegerTy(8) && isa<Constant>(value)) {
            return {2};  // The constant goes through w0, and so is never hoisted.
        }
        return {words, dyn_cast<Constant>(value)};
    }

    /// Whether the operation writes its result to memory itself. The store then carries the cycle of both.
    bool is_stored_directly(const Instruction& operation) const {
        const auto* store = dyn_cast_or_null<StoreInst>(next_user(operation));
        return store != nullptr && is_alu(&operation) && !induction_.is_stepped(operation) &&
               words_of(&operation) == 1 && !is_planned(store) && addressing_.mode_of(*store) == Mode::Indirect;
    }

    Cost comparison_cost(const CmpInst& comparison) const {
        if (induction_.counts_down(comparison)) {
            return {};
        }
        if (routine_.absent.contains(comparison.getOperand(0))) {
            return {1};  // Compares a walking pointer with its end address.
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
        if (instruction.isIntDivRem() && has_quotient_at_hand(instruction, routine_.dominators, routine_.level)) {
            return {is_remainder(instruction) ? 2U : 0U};  // mul; sub
        }
        if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
            return store_cost(*store);
        }
        if (const auto* element = dyn_cast<GetElementPtrInst>(&instruction)) {
            return addressing_.element_cost(*element);
        }
        if (const auto* comparison = dyn_cast<CmpInst>(&instruction)) {
            return comparison_cost(*comparison);
        }
        Cost cost = operation_cost(instruction, routine_.level);
        if (instruction.getOpcode() == Instruction::Mul && !match(&instruction, m_c_Mul(m_Value(), m_Power2())) &&
            registers_.outlives_a_call(&instruction)) {
            ++cost.cycles;  // Moves the product out of its pair, to a callee-saved register.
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
            planned_[only_user(instruction)] = {};  // The load, the operation and the store are one instruction.
        }
        if (cost.cycles > 0 && (reads_memory || is_stored_directly(instruction))) {
            --cost.cycles;
        }
        return cost;
    }

    Routine& routine_;
    const Induction& induction_;
    const Registers& registers_;
    Addressing addressing_;
    ConstantLoads constants_;
    PlannedCosts planned_;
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
