#include "sim/engine/source/compiler/charge/unoptimised/bit_idioms.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "sim/engine/source/compiler/charge/bit_fields.hpp"
#include "sim/engine/source/compiler/charge/operations.hpp"
#include "sim/engine/source/compiler/charge/unoptimised/accesses.hpp"

namespace boardless::compiler {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

/// The comparison with zero that `value` feeds, if a branch tests it.
const ICmpInst* zero_test_of(const Value& value) {
    const auto* test = dyn_cast_or_null<ICmpInst>(only_user(value));
    return test != nullptr && test->isEquality() && is_zero(test->getOperand(1)) ? test : nullptr;
}

/// A value for a bit-field is first cut to the field's own type and widened again: [mov.b] and.b ze.
/// A value that is a byte or another bit-field needs less of that.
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

void plan_field_write(const StoreInst& store, PlannedCycles& planned) {
    const auto field = as_field_write(store);
    if (!field) {
        return;
    }
    const auto parts = parts_of_bit_write(store, 0);
    for (const Instruction* part : parts) {
        planned[part] = 0;
    }
    if (!parts.empty()) {
        planned[&store] = access_cycles(store, !address_of(store).is_fixed_near());
        return;
    }
    planned[field->old] = access_cycles(*field->old, true);
    Value* value = nullptr;
    const auto masked = m_And(m_Value(value), m_ConstantInt());
    if (match(field->insert, m_CombineOr(m_Shl(masked, m_ConstantInt()), masked))) {
        planned[field->merge] = 1 + narrowing_cycles(value);
    }
}

void plan_field_read(const Instruction& masking, const FieldRead& field, PlannedCycles& planned) {
    planned[field.load] = access_cycles(*field.load, true);
    const Instruction* widening = isa_and_nonnull<ZExtInst>(only_user(masking)) ? only_user(masking) : nullptr;
    if (widening != nullptr) {
        planned[widening] = 0;
    }
    if (zero_test_of(widening != nullptr ? *widening : masking) == nullptr) {
        planned[&masking] = field.shift != nullptr ? 2 : 3;  // [mov.b] and.b ze
        return;
    }
    // A test masks the field where it lies.
    planned[&masking] = field.mask_in_place > 31 ? 2 : 1;
    if (field.shift != nullptr) {
        planned[field.shift] = 0;
    }
}

void plan_mask_test(const Instruction& masking, PlannedCycles& planned) {
    if (zero_test_of(masking) == nullptr) {
        return;
    }
    if (match(&masking, m_And(m_Value(), m_SignMask())) ||
        match(&masking, m_LShr(m_Load(m_Value()), m_SpecificInt(15)))) {
        planned[&masking] = 0;  // A test of the sign.
    } else if (match(&masking, m_And(m_Value(), m_One()))) {
        planned[&masking] = 2;  // The result is narrowed to a truth value.
    }
}

}  // namespace

PlannedCycles plan_bit_idioms(const Function& function) {
    PlannedCycles planned;
    for (const Instruction& instruction : instructions(function)) {
        if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
            plan_field_write(*store, planned);
        } else if (const auto field = as_field_read(&instruction)) {
            plan_field_read(instruction, *field, planned);
        } else {
            plan_mask_test(instruction, planned);
        }
    }
    return planned;
}

}  // namespace boardless::compiler
