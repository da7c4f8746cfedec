#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "sim/engine/source/compiler/link/source_places.hpp"
#include "sim/engine/source/compiler/lower/instructions.hpp"
#include "sim/engine/source/compiler/lower/target_address.hpp"

namespace boardless::compiler {
namespace {

constexpr std::uint64_t kWidestAccess = 8;

/// One load or store of a scalar.
struct Access {
    std::uint64_t bytes;
    bool aligned;
    std::uint16_t bit_mask;
    bool is_named;  ///< It is to a variable or a register, and not through a number that was made a pointer.
    TargetAddress target;

    Access(Body& body, llvm::Type* type, llvm::Value* pointer, llvm::Align alignment, std::uint16_t bit, bool writes)
        : bytes(body.program().sizes.getTypeStoreSize(type)),
          aligned(bytes > 1 && alignment > 1),
          bit_mask(bit),
          is_named(llvm::isa<llvm::GlobalVariable>(llvm::getUnderlyingObject(pointer))),
          target(body, pointer, bytes, aligned, writes) {
        if (bytes > kWidestAccess) {
            throw error_at(body.source(), "boardless cannot compile this function: it has a vector wider than 64 bits");
        }
    }

    std::uint64_t shape() const {
        return bytes | (aligned ? abi::kShapeAligned : 0) | std::uint64_t{bit_mask} << abi::kShapeBitShift;
    }
};

/// A byte or word of one register, at an address that is known now.
struct RegisterPart {
    std::uint16_t address;
    std::uint16_t mask;
    unsigned shift;
};

std::optional<RegisterPart> register_part_of(Body& body, const Access& access) {
    const auto* known = llvm::dyn_cast<llvm::ConstantInt>(access.target.address());
    if (known == nullptr || known->getZExtValue() >= body.program().device.memory.ram_start) {
        return std::nullopt;
    }
    const std::uint16_t address = known->getZExtValue();
    const bool may_be_null = address < kWorkingRegistersEnd && !access.is_named;
    if (access.bytes + address % 2 > 2 || may_be_null) {
        return std::nullopt;
    }
    const unsigned shift = address % 2 * 8;
    const unsigned mask = access.bit_mask != 0 ? access.bit_mask : (1U << 8 * access.bytes) - 1;
    return RegisterPart{static_cast<std::uint16_t>(address & ~1U), static_cast<std::uint16_t>(mask << shift), shift};
}

void write_register(Body& body, const RegisterPart& part, llvm::Value* bits) {
    llvm::Value* address = body.getInt32(part.address);
    llvm::Value* mask = body.getInt32(part.mask);
    llvm::Value* value = body.CreateShl(body.CreateZExt(bits, body.getInt32Ty()), part.shift);
    body.request(abi::Request::WriteRegister, {address, mask, value});
}

/// Calls `visit` with the number, type, pointer and alignment of each member of a struct or array value.
void for_each_member(Body& body, llvm::Type* type, llvm::Value* pointer, llvm::Align alignment,
                     llvm::function_ref<void(unsigned, llvm::Type*, llvm::Value*, llvm::Align)> visit) {
    const std::uint64_t count = type->isStructTy() ? type->getStructNumElements() : type->getArrayNumElements();
    for (unsigned i = 0; i < count; ++i) {
        const llvm::SmallVector<llvm::Value*> indexes{body.getInt16(0), body.getInt32(i)};
        auto* member = llvm::GetElementPtrInst::Create(type, pointer, indexes);
        body.define(*member, lower_element_address(body, *llvm::cast<llvm::GEPOperator>(member)));
        const std::int64_t offset = body.program().sizes.getIndexedOffsetInType(type, indexes);
        visit(i, member->getResultElementType(), member, llvm::commonAlignment(alignment, offset));
        member->deleteValue();
    }
}

/// Packed bit-fields that run on past 64 bits are one integer to clang. Null for any other type.
llvm::ArrayType* as_bytes(Body& body, llvm::Type* type) {
    const std::uint64_t bytes = type->isIntegerTy() ? body.program().sizes.getTypeStoreSize(type).getFixedValue() : 0;
    return bytes > kWidestAccess ? llvm::ArrayType::get(body.getInt8Ty(), bytes) : nullptr;
}

void request_block_operation(Body& body, llvm::MemIntrinsic& operation) {
    const abi::Request request = llvm::isa<llvm::MemSetInst>(operation) ? abi::Request::Fill : abi::Request::Copy;
    body.request(request, {body.value(operation.getArgOperand(0)), body.value(operation.getArgOperand(1)),
                           body.CreateZExtOrTrunc(body.value(operation.getLength()), body.getInt16Ty())});
}

}  // namespace

llvm::Value* lower_load(Body& body, llvm::Type* type, llvm::Value* pointer, llvm::Align alignment,
                        std::uint16_t bit_mask) {
    llvm::Type* host_type = without_pointers(type);
    if (type->isAggregateType()) {
        llvm::Value* whole = llvm::Constant::getNullValue(host_type);
        for_each_member(body, type, pointer, alignment, [&](unsigned i, llvm::Type* part, llvm::Value* at, auto align) {
            whole = body.CreateInsertValue(whole, lower_load(body, part, at, align), i);
        });
        return whole;
    }
    if (llvm::ArrayType* pieces = as_bytes(body, type)) {
        llvm::Value* whole = llvm::Constant::getNullValue(type);
        for_each_member(
            body, pieces, pointer, alignment, [&](unsigned i, llvm::Type* part, llvm::Value* at, auto align) {
                whole = body.CreateOr(whole, body.CreateShl(body.CreateZExt(lower_load(body, part, at, align), type),
                                                            std::uint64_t{8} * i));
            });
        return whole;
    }
    const Access access(body, type, pointer, alignment, bit_mask, false);
    if (const std::optional<RegisterPart> part = register_part_of(body, access)) {
        llvm::Value* word =
            body.request(abi::Request::ReadRegister, {body.getInt16(part->address), body.getInt16(part->mask)});
        return reinterpret(body, body.CreateLShr(word, part->shift), host_type);
    }
    llvm::Type* bits = body.getIntNTy(8 * access.bytes);
    const auto plain = [&] {
        llvm::LoadInst* load = body.CreateAlignedLoad(bits, access.target.host_pointer(), llvm::Align());
        access.target.tag(*load);
        return load;
    };
    const auto checked = [&] {
        access.target.report_bounds();
        return body.CreateTrunc(
            body.request(abi::Request::Load, {access.target.address(), body.getInt64(access.shape())}), bits);
    };
    return reinterpret(body, body.usually(access.target.is_plain(), plain, checked), host_type);
}

void lower_store(Body& body, llvm::Value* host_value, llvm::Type* type, llvm::Value* pointer, llvm::Align alignment,
                 std::uint16_t bit_mask) {
    if (type->isAggregateType()) {
        for_each_member(body, type, pointer, alignment, [&](unsigned i, llvm::Type* part, llvm::Value* at, auto align) {
            lower_store(body, body.CreateExtractValue(host_value, i), part, at, align);
        });
        return;
    }
    if (llvm::ArrayType* pieces = as_bytes(body, type)) {
        for_each_member(body, pieces, pointer, alignment,
                        [&](unsigned i, llvm::Type* part, llvm::Value* at, auto align) {
                            lower_store(body, body.CreateTrunc(body.CreateLShr(host_value, std::uint64_t{8} * i), part),
                                        part, at, align);
                        });
        return;
    }
    const Access access(body, type, pointer, alignment, bit_mask, true);
    llvm::Value* bits = reinterpret(body, host_value, body.getIntNTy(8 * access.bytes));
    if (const std::optional<RegisterPart> part = register_part_of(body, access)) {
        write_register(body, *part, bits);
        return;
    }
    const auto plain = [&] {
        llvm::Value* at = access.target.host_pointer();
        llvm::Value* stored = bits;
        if (bit_mask != 0) {
            llvm::LoadInst* old = body.CreateAlignedLoad(bits->getType(), at, llvm::Align());
            access.target.tag(*old);
            stored = body.CreateXor(old, body.CreateAnd(body.CreateXor(old, bits), bit_mask));
        }
        access.target.tag(*body.CreateAlignedStore(stored, at, llvm::Align()));
        return nullptr;
    };
    const auto checked = [&] {
        access.target.report_bounds();
        body.request(abi::Request::Store, {access.target.address(), body.getInt64(access.shape()), bits});
        return nullptr;
    };
    body.usually(access.target.is_plain(), plain, checked);
}

void lower_block_operation(Body& body, llvm::MemIntrinsic& operation) {
    const auto* length = llvm::dyn_cast<llvm::ConstantInt>(operation.getLength());
    if (length == nullptr || length->isZero()) {
        request_block_operation(body, operation);
        return;
    }
    const std::uint64_t bytes = length->getZExtValue();
    const TargetAddress to(body, operation.getRawDest(), bytes, false, true);
    std::optional<TargetAddress> from;
    if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&operation)) {
        from.emplace(body, copy->getRawSource(), bytes, false, false);
    }
    const auto plain = [&] {
        if (from) {
            body.CreateMemMove(to.host_pointer(), llvm::Align(), from->host_pointer(), llvm::Align(), bytes);
        } else {
            body.CreateMemSet(to.host_pointer(), body.value(operation.getArgOperand(1)), bytes, llvm::Align());
        }
        return nullptr;
    };
    const auto checked = [&] {
        to.report_bounds();
        if (from) {
            from->report_bounds();
        }
        request_block_operation(body, operation);
        return nullptr;
    };
    body.usually(from ? body.CreateAnd(to.is_plain(), from->is_plain()) : to.is_plain(), plain, checked);
}

// A va_list is a pointer that walks down over arguments of whole words.
llvm::Value* lower_next_argument(Body& body, llvm::VAArgInst& instruction) {
    llvm::Value* list = instruction.getPointerOperand();

    const std::uint64_t bytes = llvm::alignTo(body.program().sizes.getTypeAllocSize(instruction.getType()), 2);
    llvm::Value* address =
        body.CreateSub(lower_load(body, list->getType(), list, llvm::Align(2)), body.getInt16(bytes));
    lower_store(body, address, list->getType(), list, llvm::Align(2));
    return body.CreateAlignedLoad(without_pointers(instruction.getType()), body.in_memory(address), llvm::Align());
}

}  // namespace boardless::compiler
