#include "sim/engine/source/compiler/charge/optimised/addressing.hpp"

#include "sim/engine/source/compiler/charge/optimised/induction.hpp"
#include "sim/engine/source/compiler/shape/code_size.hpp"

namespace boardless::compiler {

using namespace llvm;

namespace {

/// Whether the GEP's last addition is left to the addressing mode of the accesses that use it.
bool is_addressing_mode(const GetElementPtrInst& element) {
    if (step_of(element).indexes.empty()) {
        // `p[3]` is an addition, which two accesses share. `p->member` is not.
        return (element.hasOneUse() || element.getNumIndices() > 1 || step_of(element).offset == 0) &&
               all_of(element.uses(),
                      [](const Use& use) { return is_accessed_through(use) || isa<GetElementPtrInst>(use.getUser()); });
    }
    return step_of(element).offset == 0 && all_of(element.uses(), [](const Use& use) {
               return is_accessed_through(use) && words_of(moved_value(*cast<Instruction>(use.getUser()))) == 1;
           });
}

}  // namespace

Mode Addressing::mode_of(const Instruction& access) const {
    if (const auto offset = induction_.walking_offset(access)) {
        return *offset == 0 ? Mode::Indirect : Mode::Offset;
    }
    const Address address = address_of(access);
    if (address.indexes.empty() && address.space != Address::Space::Pointer) {
        return address.space == Address::Space::Near  ? Mode::Near
               : address.space == Address::Space::Far ? Mode::Far
                                                      : Mode::Offset;
    }
    const auto* element = dyn_cast<GetElementPtrInst>(getLoadStorePointerOperand(&access));
    if (element == nullptr || !is_addressing_mode(*element)) {
        return Mode::Indirect;
    }
    const Address step = step_of(*element);
    return !step.indexes.empty() ? Mode::Indexed : step.offset != 0 ? Mode::Offset : Mode::Indirect;
}

const Constant* Addressing::base_to_load(const Instruction& instruction) const {
    if (const auto* element = dyn_cast<GetElementPtrInst>(&instruction)) {
        const Address step = step_of(*element);
        const Address rest = address_of(step.base, element->getDataLayout());
        return !step.indexes.empty() && rest.indexes.empty() ? dyn_cast<Constant>(rest.base) : nullptr;
    }
    const bool far_byte = isa<LoadInst, StoreInst>(instruction) && mode_of(instruction) == Mode::Far &&
                          moved_value(instruction)->getType()->isIntegerTy(8);
    return far_byte ? dyn_cast<Constant>(getLoadStorePointerOperand(&instruction)) : nullptr;
}

bool Addressing::is_kept_out_of_w0(const LoadInst& load) const {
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

bool Addressing::stalls(const LoadInst& load) const {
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
    // A second access with the same index does not stall, since the index is scaled already.
    const auto* element = dyn_cast<GetElementPtrInst>(load.getPointerOperand());
    const bool ready = element != nullptr && mode_of(load) == Mode::Indexed &&
                       routine_.loops.getLoopFor(load.getParent()) != nullptr &&
                       is_scaled_already(step_of(*element).indexes.back(), *element);
    const auto* row = element != nullptr ? dyn_cast<Instruction>(element->getPointerOperand()) : nullptr;
    if (row != nullptr && element->hasAllConstantIndices() && (!computed_here(row) || row->getNextNode() != element)) {
        return false;  // The element's address was computed for an earlier member.
    }
    // A load is put off until its user's other operand is computed, which fills the gap.
    const Instruction* user = next_user(load);
    const bool put_off = user != nullptr && isa<BinaryOperator>(user) && isa<BinaryOperator>(user->getOperand(1)) &&
                         computed_here(user->getOperand(1)) && load.comesBefore(cast<Instruction>(user->getOperand(1)));
    return computed_here(load.getPointerOperand()) && !ready && !put_off;
}

Cost Addressing::element_cost(const GetElementPtrInst& element) const {
    const Address step = step_of(element);
    unsigned cycles = step.indexes.empty() ? 1 : 0;
    for (const Address::Index& index : step.indexes) {
        // A byte is scaled by `mul.b`, which wants it in w0 and the size in a register.
        const bool by_byte = isa<ZExtInst>(index.value) && !isPowerOf2_64(index.size) &&
                             routine_.loops.getLoopFor(element.getParent()) == nullptr;
        cycles +=
            1 +
            (is_scaled_already(index, element) ? 0 : scaling_cycles(index.size, routine_.level) + (by_byte ? 1 : 0));
    }
    const bool from_frame = isa<AllocaInst>(step.base) && !step.indexes.empty();
    // A row of a global stays an offset, so each access adds it to the column.
    const auto* row = dyn_cast<GetElementPtrInst>(step.base);
    const Loop* loop = routine_.loops.getLoopFor(element.getParent());
    if (row != nullptr && loop != nullptr && !loop->contains(row) && !step.indexes.empty() &&
        !row->hasAllConstantIndices() && isa<Constant>(row->getPointerOperand())) {
        ++cycles;
    }
    return {cycles + (from_frame ? 1 : 0) - (is_addressing_mode(element) ? 1 : 0)};
}

bool Addressing::is_scaled_already(const Address::Index& index, const GetElementPtrInst& element) const {
    return any_of(index.value->users(), [&](const User* user) {
        const auto* other = dyn_cast<GetElementPtrInst>(user);
        return other != nullptr && other != &element && !routine_.absent.contains(other) &&
               other->getFunction() == element.getFunction() && routine_.dominators.dominates(other, &element) &&
               any_of(step_of(*other).indexes, [&](const Address::Index& earlier) {
                   return earlier.value == index.value && earlier.size == index.size;
               });
    });
}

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

}  // namespace boardless::compiler
