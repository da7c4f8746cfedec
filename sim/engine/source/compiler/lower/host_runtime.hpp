#pragma once

#include <llvm/IR/IRBuilder.h>

#include <map>

#include "sim/engine/source/module/abi.hpp"
#include "sim/engine/source/module/manifest.hpp"

namespace boardless::compiler {

/// The host module's side of abi.hpp: its symbols, and its calls to the CPU.
class HostRuntime {
public:
    explicit HostRuntime(llvm::Module& host);

    llvm::GlobalVariable* memory() const { return memory_; }
    llvm::GlobalVariable* shadow() const { return shadow_; }
    llvm::GlobalVariable* pointer_slots() const { return pointer_slots_; }
    llvm::GlobalVariable* callers() const { return callers_; }
    llvm::GlobalVariable* watched() const { return watched_; }
    llvm::GlobalVariable* counters() const { return counters_; }
    llvm::GlobalVariable* stop_points() const { return stop_points_; }
    llvm::GlobalVariable* cells() const { return cells_; }
    /// The address of a member of abi::State.
    llvm::Value* state(llvm::IRBuilder<>& builder, std::size_t offset) const;

    /// Gives an abi::Reply. `operands` are the context, the clock and up to three more, all 64 bits wide.
    /// A `rare` call saves the caller's registers itself, so that it costs the common path nothing.
    llvm::Value* call(llvm::IRBuilder<>& builder, abi::Request request, llvm::ArrayRef<llvm::Value*> operands,
                      bool rare);

    /// Tells the host's optimiser that an access lies within `object` (null: the stack), and so touches no other.
    void tag_access(llvm::Instruction& access, const llvm::Value* object);

    /// Defines the symbols whose sizes are known last.
    void finish(const Manifest& manifest, llvm::ArrayRef<llvm::Constant*> entries);

    /// A function that only this module calls. A reset or a fault unwinds through it.
    llvm::Function* add_function(llvm::FunctionType* type, const llvm::Twine& name);

private:
    /// A function to call in place of that one, which does what State::watched_words says.
    llvm::Function* filter_stop_points(llvm::Function& request);
    llvm::GlobalVariable* add_symbol(const char* name, llvm::Type* element, std::size_t count);
    void resize(llvm::GlobalVariable*& symbol, std::size_t count);

    llvm::Module& host_;
    llvm::GlobalVariable* state_;
    llvm::GlobalVariable* memory_;
    llvm::GlobalVariable* shadow_;
    llvm::GlobalVariable* pointer_slots_;
    llvm::GlobalVariable* callers_;
    llvm::GlobalVariable* watched_;
    llvm::GlobalVariable* counters_;
    llvm::GlobalVariable* stop_points_;
    llvm::GlobalVariable* cells_;
    std::map<abi::Request, llvm::Function*> rare_calls_;
    std::map<const llvm::Value*, llvm::MDNode*> tags_;
};

}  // namespace boardless::compiler
