#include "sim/engine/source/compiler/charge/bit_fields.hpp"

#include <llvm/IR/PatternMatch.h>

namespace boardless::compiler {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

/// `value` if it is a load, used once, of what `store` then writes.
const LoadInst* old_value(const Value* value, const StoreInst& store) {
    const auto* load = dyn_cast<LoadInst>(value);
    const bool same = load != nullptr && load->getPointerOperand() == store.getPointerOperand() &&
                      load->getParent() == store.getParent();
    return same && load->hasOneUse() ? load : nullptr;
}

/// Whether `pointer` may lead to a struct's member.
bool may_be_member(const Value* pointer) {
    if (const auto* global = dyn_cast<GlobalVariable>(pointer)) {
        return global->getValueType()->isStructTy();
    }
    if (const auto* local = dyn_cast<AllocaInst>(pointer)) {
        return local->getAllocatedType()->isStructTy();
    }
    const auto* element = dyn_cast<GetElementPtrInst>(pointer);
    return element == nullptr || element->getSourceElementType()->isStructTy() ||
           element->getResultElementType()->isStructTy();
}

}  // namespace

std::optional<FieldWrite> as_field_write(const StoreInst& store) {
    const auto* merge = dyn_cast<BinaryOperator>(store.getValueOperand());
    Value* source = nullptr;
    Value* insert = nullptr;
    const APInt* keep = nullptr;
    if (merge == nullptr || !match(merge, m_Or(m_And(m_Value(source), m_APInt(keep)), m_Value(insert))) ||
        old_value(source, store) == nullptr || !(~*keep).isShiftedMask() || !may_be_member(store.getPointerOperand())) {
        return std::nullopt;
    }
    return FieldWrite{cast<LoadInst>(source), cast<Instruction>(merge->getOperand(0)), merge, insert,
                      (~*keep).popcount()};
}

SmallVector<const Instruction*, 3> parts_of_bit_write(const StoreInst& store, int level) {
    if (const auto field = as_field_write(store); field && field->width == 1 && isa<ConstantInt>(field->insert)) {
        return {field->old, field->clear, field->merge};
    }
    Value* value = store.getOperand(0);
    Value* source = nullptr;
    const APInt* mask = nullptr;
    const bool sets = match(value, m_Or(m_Value(source), m_Power2()));
    const bool clears = !sets && match(value, m_And(m_Value(source), m_APInt(mask))) && (~*mask).isPowerOf2();
    const bool toggles = !sets && !clears && match(value, m_Xor(m_Value(source), m_Power2()));
    if (level > 0 && (sets || clears || toggles) && value->hasOneUse() && old_value(source, store) != nullptr) {
        return {cast<Instruction>(source), cast<Instruction>(value)};
    }
    return {};
}

std::optional<FieldRead> as_field_read(const Value* value) {
    const auto* masking = dyn_cast<BinaryOperator>(value);
    Value* source = nullptr;
    const APInt* mask = nullptr;
    if (masking == nullptr || !match(masking, m_And(m_Value(source), m_APInt(mask))) || !mask->isMask() ||
        mask->getBitWidth() > 16) {
        return std::nullopt;
    }
    const APInt* count = nullptr;
    const auto* shift = match(source, m_LShr(m_Value(), m_APInt(count))) ? cast<Instruction>(source) : nullptr;
    const auto* load = dyn_cast<LoadInst>(shift != nullptr ? shift->getOperand(0) : source);
    // The front end gives a bit-field's mask the load's location. An `&` that the user wrote has its own.
    if (load == nullptr || load->getDebugLoc() != masking->getDebugLoc() || !may_be_member(load->getPointerOperand())) {
        return std::nullopt;
    }
    return FieldRead{load, shift, (shift != nullptr ? mask->shl(*count) : *mask).getZExtValue()};
}

}  // namespace boardless::compiler
