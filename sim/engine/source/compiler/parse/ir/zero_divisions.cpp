// A division of constants by zero reaches us as a poison operand, on a line that clang has warned about.

#include <llvm/IR/InstIterator.h>

#include "sim/engine/source/compiler/parse/ir/dialect.hpp"

namespace boardless::compiler {
namespace {

void divide_for(llvm::Use& operand) {
    auto* user = llvm::cast<llvm::Instruction>(operand.getUser());
    auto* choice = llvm::dyn_cast<llvm::PHINode>(user);
    llvm::IRBuilder<> builder(choice != nullptr ? choice->getIncomingBlock(operand)->getTerminator() : user);
    builder.SetCurrentDebugLocation(user->getDebugLoc());
    // Not through CreateUDiv, which would fold it again.
    llvm::Value* result = builder.Insert(llvm::BinaryOperator::CreateUDiv(builder.getInt16(1), builder.getInt16(0)));
    llvm::Type* type = operand->getType();
    operand.set(builder.CreateCast(llvm::CastInst::getCastOpcode(result, false, type, false), result, type));
}

}  // namespace

void restore_divisions_by_zero(llvm::Module& unit, const Messages& clang_warnings) {
    for (const Message& warning : clang_warnings) {
        if (warning.flag != "-Wdivision-by-zero") {
            continue;
        }
        for (llvm::Function& function : unit) {
            for (llvm::Instruction& instruction : llvm::instructions(function)) {
                for (llvm::Use& operand : instruction.operands()) {
                    const llvm::Type* type = operand->getType();
                    if (!llvm::isa<llvm::PoisonValue>(operand) ||
                        !(type->isIntOrPtrTy() || type->isFloatingPointTy())) {
                        continue;
                    }
                    if (const SourcePlace place = place_of(instruction);
                        place.line == warning.place.line && place.file == warning.place.file) {
                        divide_for(operand);
                    }
                }
            }
        }
    }
}

}  // namespace boardless::compiler
