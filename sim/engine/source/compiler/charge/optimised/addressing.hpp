#pragma once

// How optimised code reaches memory, and what computing an address costs.

#include "sim/engine/source/compiler/charge/memory.hpp"
#include "sim/engine/source/compiler/charge/operations.hpp"

namespace boardless::compiler {

class Induction;

enum class Mode {
    Near,      ///< add _g
    Far,       ///< mov _g+2,w0
    Indirect,  ///< [Wn], [++Wn]
    Offset,    ///< [Wn+4]
    Indexed,   ///< [Wb+Wi]
};

class Addressing {
public:
    Addressing(const Routine& routine, const Induction& induction) : routine_(routine), induction_(induction) {}

    /// The addressing mode of a load or a store.
    Mode mode_of(const llvm::Instruction& access) const;
    /// The address of a global that must be in a register for this GEP or access. Null if there is none.
    const llvm::Constant* base_to_load(const llvm::Instruction& instruction) const;
    /// A byte global that is needed for long, or while w0 is taken, is read through a pointer.
    bool is_kept_out_of_w0(const llvm::LoadInst& load) const;
    /// Whether the load waits for its address.
    bool stalls(const llvm::LoadInst& load) const;
    Cost element_cost(const llvm::GetElementPtrInst& element) const;

private:
    bool is_scaled_already(const Address::Index& index, const llvm::GetElementPtrInst& element) const;

    const Routine& routine_;
    const Induction& induction_;
};

/// The one user of `value`, if it follows in the same block with no store or call between.
const llvm::Instruction* next_user(const llvm::Instruction& value);

}  // namespace boardless::compiler
