#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include "sim/engine/source/compiler/link/source_places.hpp"
#include "sim/engine/source/compiler/lower/instructions.hpp"
#include "sim/engine/source/compiler/lower/target_address.hpp"

namespace boardless::compiler {
namespace {

using Opcode = llvm::Instruction::BinaryOps;

/// Division by zero traps and gives 0. The lowest number divided by -1 wraps.
llvm::Value* lower_division(Body& body, Opcode opcode, llvm::Value* dividend, llvm::Value* divisor) {
    llvm::Type* type = dividend->getType();
    llvm::Value* zero = llvm::Constant::getNullValue(type);
    const auto divide = [&]() -> llvm::Value* {
        if (opcode == Opcode::UDiv || opcode == Opcode::URem) {
            return body.CreateBinOp(opcode, dividend, divisor);
        }
        llvm::Value* negates = body.CreateICmpEQ(divisor, llvm::Constant::getAllOnesValue(type));
        llvm::Value* safe = body.CreateSelect(negates, llvm::ConstantInt::get(type, 1), divisor);
        llvm::Value* result = body.CreateBinOp(opcode, dividend, safe);
        return opcode == Opcode::SDiv ? body.CreateSelect(negates, body.CreateNeg(result), result) : result;
    };
    return body.usually(body.CreateIsNotNull(divisor), divide, [&] {
        body.request(abi::Request::DivideByZero);
        return zero;
    });
}

/// Only five bits of the count matter (six for 64 bits), so a word shifted by 16 to 31 is emptied.
llvm::Value* lower_shift(Body& body, Opcode opcode, llvm::Value* value, llvm::Value* count) {
    const unsigned bits = value->getType()->getIntegerBitWidth();
    const auto* known = llvm::dyn_cast<llvm::ConstantInt>(count);
    if (known != nullptr && known->getValue().ult(bits)) {
        return body.CreateBinOp(opcode, value, count);
    }
    const unsigned width = std::max<unsigned>(32, llvm::PowerOf2Ceil(bits));
    llvm::Type* wide = body.getIntNTy(width);
    llvm::Value* shifted = body.CreateBinOp(opcode, body.CreateIntCast(value, wide, opcode == Opcode::AShr),
                                            body.CreateAnd(body.CreateZExt(count, wide), width - 1));
    return body.CreateTrunc(shifted, value->getType());
}

llvm::Value* lower_binary(Body& body, llvm::BinaryOperator& operation) {
    llvm::Value* left = body.value(operation.getOperand(0));
    llvm::Value* right = body.value(operation.getOperand(1));
    if (operation.isIntDivRem()) {
        return lower_division(body, operation.getOpcode(), left, right);
    }
    return operation.isShift() ? lower_shift(body, operation.getOpcode(), left, right)
                               : body.CreateBinOp(operation.getOpcode(), left, right);
}

llvm::Value* lower_cast(Body& body, llvm::CastInst& cast) {
    llvm::Value* operand = body.value(cast.getOperand(0));
    llvm::Type* type = without_pointers(cast.getType());
    switch (cast.getOpcode()) {
        case llvm::Instruction::PtrToInt:
        case llvm::Instruction::IntToPtr:
        case llvm::Instruction::AddrSpaceCast:
            return body.CreateZExtOrTrunc(operand, type);
        case llvm::Instruction::FPToSI:
        case llvm::Instruction::FPToUI: {
            // Through 64 bits with saturation, so that a value out of range gives the same on every host.
            const bool needs_sign_bit = cast.getOpcode() == llvm::Instruction::FPToUI && type->isIntegerTy(64);
            const auto conversion = needs_sign_bit ? llvm::Intrinsic::fptoui_sat : llvm::Intrinsic::fptosi_sat;
            return body.CreateSExtOrTrunc(
                body.CreateIntrinsic(conversion, {body.getInt64Ty(), operand->getType()}, operand), type);
        }
        default:
            return body.CreateCast(cast.getOpcode(), operand, type);
    }
}

llvm::Value* lower_pure_intrinsic(Body& body, llvm::IntrinsicInst& call) {
    llvm::SmallVector<llvm::Value*> arguments;
    for (llvm::Value* argument : call.args()) {
        if (argument->getType()->isMetadataTy() || argument->getType()->isPointerTy()) {
            throw unsupported(call);
        }
        arguments.push_back(body.value(argument));
    }
    const llvm::Intrinsic::ID id = call.getIntrinsicID();
    if (id == llvm::Intrinsic::abs || id == llvm::Intrinsic::ctlz || id == llvm::Intrinsic::cttz) {
        arguments[1] = body.getFalse();  // Defined for every operand.
    }
    if (!call.doesNotAccessMemory() || call.getType()->isPointerTy()) {
        throw unsupported(call);
    }
    return body.CreateIntrinsic(call.getType(), id, arguments);
}

}  // namespace

llvm::Value* lower_computation(Body& body, llvm::Instruction& instruction) {
    const auto operand = [&](unsigned i) { return body.value(instruction.getOperand(i)); };
    if (instruction.getType()->isVectorTy()) {
        throw unsupported(instruction);
    }
    if (auto* binary = llvm::dyn_cast<llvm::BinaryOperator>(&instruction)) {
        return lower_binary(body, *binary);
    }
    if (auto* cast = llvm::dyn_cast<llvm::CastInst>(&instruction)) {
        return lower_cast(body, *cast);
    }
    if (auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction)) {
        return lower_pure_intrinsic(body, *intrinsic);
    }
    switch (instruction.getOpcode()) {
        case llvm::Instruction::GetElementPtr:
            return lower_element_address(body, llvm::cast<llvm::GEPOperator>(instruction));
        case llvm::Instruction::ICmp:
        case llvm::Instruction::FCmp:
            return body.CreateCmp(llvm::cast<llvm::CmpInst>(instruction).getPredicate(), operand(0), operand(1));
        case llvm::Instruction::Select:
            return body.CreateSelect(operand(0), operand(1), operand(2));
        case llvm::Instruction::FNeg:
            return body.CreateFNeg(operand(0));
        case llvm::Instruction::Freeze:
            return operand(0);
        case llvm::Instruction::ExtractValue:
            return body.CreateExtractValue(operand(0), llvm::cast<llvm::ExtractValueInst>(instruction).getIndices());
        case llvm::Instruction::InsertValue:
            return body.CreateInsertValue(operand(0), operand(1),
                                          llvm::cast<llvm::InsertValueInst>(instruction).getIndices());
        case llvm::Instruction::Fence:
            return nullptr;
        default:
            throw unsupported(instruction);
    }
}

llvm::Value* reinterpret(llvm::IRBuilder<>& builder, llvm::Value* value, llvm::Type* type) {
    if (value->getType() == type) {
        return value;
    }
    const unsigned from = value->getType()->getPrimitiveSizeInBits();
    const unsigned to = type->getPrimitiveSizeInBits();
    if (from == 0 || to == 0) {
        return llvm::Constant::getNullValue(type);
    }
    llvm::Value* bits = builder.CreateBitCast(value, builder.getIntNTy(from));
    return builder.CreateBitCast(builder.CreateZExtOrTrunc(bits, builder.getIntNTy(to)), type);
}

InputError unsupported(const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const std::string name = call != nullptr ? call->getCalledOperand()->getName().str() : instruction.getOpcodeName();
    return error_at(instruction, "boardless cannot compile this operation ('" + name + "'); write it in plain C");
}

}  // namespace boardless::compiler
