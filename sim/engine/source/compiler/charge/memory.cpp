#include "sim/engine/source/compiler/charge/memory.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

#include "sim/engine/source/compiler/conventions.hpp"
#include "sim/engine/source/compiler/cycles.hpp"

namespace boardless::compiler {
namespace {

using namespace llvm;

/// The PSV window is the upper half of the address space.
constexpr unsigned kPsvAddressBit = 15;
/// A block move up to this size is unrolled. A larger one runs under `repeat`.
constexpr unsigned kLargestUnrolledMove = 10;
constexpr unsigned kLargestUnrolledByteMove = 3;

/// Under `repeat`, only the first and the last PSV read stall, for two cycles each.
constexpr unsigned kRepeatedPsvWait = 4;

void add_step(Address& address, const GEPOperator& element, const DataLayout& layout) {
    for (auto step = gep_type_begin(element); step != gep_type_end(element); ++step) {
        const auto* constant = dyn_cast<ConstantInt>(step.getOperand());
        if (StructType* record = step.getStructTypeOrNull()) {
            address.offset += layout.getStructLayout(record)->getElementOffset(constant->getZExtValue());
        } else if (constant != nullptr) {
            address.offset += constant->getSExtValue() * static_cast<int64_t>(step.getSequentialElementStride(layout));
        } else {
            address.indexes.push_back({step.getOperand(), step.getSequentialElementStride(layout)});
        }
    }
    address.base = element.getPointerOperand();
}

/// XC16's default memory model keeps scalars near, and arrays and structs far.
Address::Space space_of(const Value* base) {
    if (const auto* global = dyn_cast<GlobalVariable>(base)) {
        const auto* record = dyn_cast<StructType>(global->getValueType());
        const bool one_word =
            record != nullptr && global->getDataLayout().getTypeAllocSize(global->getValueType()) <= 2;
        const bool scalar = one_word || !global->getValueType()->isAggregateType();
        return global->getSection() == kRegisterSection || (scalar && !global->isConstant()) ? Address::Space::Near
                                                                                             : Address::Space::Far;
    }
    if (isa<Constant>(base)) {
        return Address::Space::Far;
    }
    const auto* parameter = dyn_cast<Argument>(base);
    return isa<AllocaInst>(base) || (parameter != nullptr && parameter->hasByValAttr()) ? Address::Space::Frame
                                                                                        : Address::Space::Pointer;
}

const GlobalVariable* constant_behind(const Value* pointer) {
    const auto* global = dyn_cast<GlobalVariable>(getUnderlyingObject(pointer));
    return global != nullptr && global->isConstant() && global->getSection() != kRegisterSection ? global : nullptr;
}

/// How many of the first `count` units of `table` are not zero.
unsigned count_non_zero(const GlobalVariable& table, unsigned count, unsigned unit) {
    Type* type = Type::getIntNTy(table.getContext(), 8 * unit);
    unsigned found = 0;
    for (unsigned i = 0; i < count; ++i) {
        const Constant* value = ConstantFoldLoadFromConst(const_cast<Constant*>(table.getInitializer()), type,
                                                          APInt(32, uint64_t{i} * unit), table.getDataLayout());
        found += value == nullptr || !value->isNullValue() ? 1 : 0;
    }
    return found;
}

/// The front end has filled in what the source leaves out, so an initialiser that ends in a zero is taken for partial.
bool is_partial_initialiser(const GlobalVariable& table) {
    if (!table.hasPrivateLinkage()) {
        return false;
    }
    const Constant* last = table.getInitializer();
    if (const auto* text = dyn_cast<ConstantDataArray>(last); text != nullptr && text->isCString()) {
        return false;
    }
    while (last->getType()->isAggregateType() && !last->isNullValue()) {
        const Type* type = last->getType();
        last = last->getAggregateElement(
            (type->isArrayTy() ? type->getArrayNumElements() : type->getStructNumElements()) - 1);
    }
    return last->isNullValue();
}

unsigned block_move_cycles(const MemIntrinsic& move, unsigned bytes, int level) {
    const auto* copy = dyn_cast<MemTransferInst>(&move);
    const bool is_aligned =
        move.getDestAlign().valueOrOne() >= 2 && (copy == nullptr || copy->getSourceAlign().valueOrOne() >= 2);
    const unsigned unit = is_aligned && bytes % 2 == 0 ? 2 : 1;
    const unsigned count = bytes / unit;
    const bool is_local = isa<AllocaInst>(move.getDest());
    const unsigned clear = 2 + (is_local && bytes % 2 == 0 ? bytes / 2 : count);  // The address; repeat; clr.
    if (copy == nullptr) {
        return clear;
    }
    const GlobalVariable* table = constant_behind(copy->getSource());
    if (table != nullptr && is_partial_initialiser(*table)) {
        return clear + 2 * count_non_zero(*table, count, unit);  // The rest is stored one by one.
    }
    if (table != nullptr || bytes > (unit == 2 ? kLargestUnrolledMove : kLargestUnrolledByteMove)) {
        // Each address is loaded or put back, unless it was computed just for this; then repeat and mov.
        const auto ends = count_if(std::array{copy->getRawSource(), copy->getRawDest()},
                                   [](const Value* end) { return !isa<GetElementPtrInst>(end) || !end->hasOneUse(); });
        return static_cast<unsigned>(ends) + 1 + count + (table != nullptr ? kRepeatedPsvWait : 0);
    }
    const auto needs_address = [&](const Value* end) {
        return address_of(end, move.getDataLayout()).space != Address::Space::Pointer ? 1U : 0U;
    };
    return needs_address(copy->getSource()) + needs_address(copy->getDest()) + count +
           (level == 0 || unit == 1 ? count : 0);  // Bytes, and unoptimised words, take two instructions.
}

}  // namespace

Address address_of(const Value* pointer, const DataLayout& layout) {
    Address address;
    address.base = pointer;
    while (const auto* element = dyn_cast<GEPOperator>(address.base)) {
        add_step(address, *element, layout);
    }
    address.space = space_of(address.base);
    return address;
}

Address address_of(const Instruction& access) {
    return address_of(getLoadStorePointerOperand(&access), access.getDataLayout());
}

Address step_of(const GetElementPtrInst& element) {
    Address address;
    add_step(address, cast<GEPOperator>(element), element.getDataLayout());
    return address;
}

bool is_accessed_through(const Use& use) {
    return isa<LoadInst>(use.getUser()) ||
           (isa<StoreInst>(use.getUser()) && use.getOperandNo() == StoreInst::getPointerOperandIndex());
}

const Value* moved_value(const Instruction& access) {
    return isa<StoreInst>(access) ? access.getOperand(0) : &access;
}

void charge_psv_wait(LoadInst& load, const CoreInfo& core) {
    SmallVector<const Value*> objects;
    getUnderlyingObjects(load.getPointerOperand(), objects);
    // A PSV read stalls any instruction but `mov` twice as long. A user that costs 0 has the load as its operand.
    const Instruction* user = only_user(load);
    const bool is_operand = isa_and_nonnull<BinaryOperator, CmpInst, ZExtInst, SExtInst>(user) && cycles_of(*user) == 0;
    const unsigned wait = is_operand && core.window_wait > core.window_move_wait
                              ? core.window_wait
                              : core.window_move_wait * words_of(&load);
    if (all_of(objects, constant_behind)) {
        add_cycles(load, wait);
    } else if (any_of(objects, [](const Value* object) {
                   return space_of(object) == Address::Space::Pointer || constant_behind(object) != nullptr;
               })) {
        IRBuilder<> builder(&load);
        Value* in_window =
            builder.CreateLShr(builder.CreatePtrToInt(load.getPointerOperand(), builder.getInt16Ty()), kPsvAddressBit);
        spend_before(load, wait == 1 ? in_window : builder.CreateMul(in_window, builder.getInt16(wait)));
    }
}

void charge_block_move(MemIntrinsic& move, int level) {
    if (const auto* length = dyn_cast<ConstantInt>(move.getLength())) {
        add_cycles(move, block_move_cycles(move, length->getZExtValue(), level));
        return;
    }
    // The library's routine, taken to be a call around a loop of `mov.b`, `dec` and `bra`.
    add_cycles(move, kJump + kReturn);
    mark_estimated(move);
    IRBuilder<> builder(&move);
    Value* length = builder.CreateZExt(move.getLength(), builder.getInt64Ty());
    spend_before(move, builder.CreateMul(length, builder.getInt64(2 + kJump)));
}

}  // namespace boardless::compiler
