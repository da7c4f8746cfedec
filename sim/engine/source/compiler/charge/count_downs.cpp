#include "sim/engine/source/compiler/charge/count_downs.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "sim/engine/source/compiler/conventions.hpp"
#include "sim/engine/source/compiler/cycles.hpp"

namespace boardless::compiler {

using namespace llvm;

void expand_count_downs(Module& unit) {
    Function* mark = unit.getFunction(kCountDownMark);
    if (mark == nullptr) {
        return;
    }
    for (User* user : make_early_inc_range(mark->users())) {
        auto* call = cast<CallInst>(user);
        IRBuilder<> builder(call);
        Value* counter = call->getArgOperand(0);
        LoadInst* count = builder.CreateLoad(builder.getInt16Ty(), counter, true);
        add_cycles(*count, cycles_of(*call));  // The mark may carry other cycles, such as the prologue's.
        Value* full_passes = builder.CreateZExt(builder.CreateSub(count, builder.getInt16(1)), builder.getInt32Ty());
        builder.CreateCall(
            unit.getOrInsertFunction((kServicePrefix + "delay").str(), builder.getVoidTy(), builder.getInt32Ty()),
            builder.CreateAdd(builder.CreateMul(full_passes, call->getArgOperand(1)), call->getArgOperand(2)));
        builder.CreateStore(builder.getInt16(0), counter, true);
        call->eraseFromParent();
    }
    mark->eraseFromParent();
}

}  // namespace boardless::compiler
