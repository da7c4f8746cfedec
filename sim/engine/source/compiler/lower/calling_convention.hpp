#pragma once

#include "sim/engine/source/compiler/lower/linked_program.hpp"

namespace boardless::compiler {

/// The host function's arguments before the firmware's own: the clock and the base of the stack frame.
inline constexpr unsigned kHiddenArguments = 2;

/// A struct of the clock and, unless it is void, the result.
llvm::StructType* host_result_type(llvm::Type* result);
llvm::Function* declare_host_function(LinkedProgram& program, const llvm::Function& function);

struct Call {
    llvm::Value* context;  ///< The caller's, for call chains. Null if the CPU itself calls.
    llvm::Value* clock;
    llvm::Value* stack;
    llvm::ArrayRef<llvm::Value*> arguments;
    llvm::Type* result;  ///< As the caller expects it.
};

/// Gives a value of host_result_type(call.result). Where caller and callee disagree about a type or about the number
/// of arguments, as old C allows, values are cut, zero-extended or taken as zero.
llvm::Value* emit_call(LinkedProgram& program, llvm::IRBuilder<>& builder, const llvm::Function& callee,
                       const Call& call);
/// The same, to the function at a 16-bit address; the CPU hears of an address at which there is none.
llvm::Value* emit_call_through(LinkedProgram& program, llvm::IRBuilder<>& builder, llvm::Value* address,
                               const Call& call);

}  // namespace boardless::compiler
