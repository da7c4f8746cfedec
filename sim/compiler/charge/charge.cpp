#include "sim/compiler/charge/charge.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "sim/compiler/conventions.hpp"
#include "sim/compiler/cycles.hpp"

namespace boardless::compiler {
namespace {

unsigned cost_of(const llvm::Instruction& instruction) {
    if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
        const llvm::StringRef name = call->getCalledOperand()->getName();
        return name.starts_with(kServicePrefix) || name == kDelayFunction ? 0 : 2;
    }
    if (llvm::isa<llvm::ReturnInst>(instruction)) {
        return 5;
    }
    if (instruction.isIntDivRem()) {
        return 20;
    }
    return llvm::isa<llvm::AllocaInst, llvm::PHINode>(instruction) ? 0 : 1;
}

}  // namespace

void charge(llvm::Module& unit, int /*level*/) {
    for (llvm::Function& function : unit) {
        for (llvm::Instruction& instruction : llvm::instructions(function)) {
            add_cycles(instruction, cost_of(instruction));
        }
    }
}

}  // namespace boardless::compiler
