#pragma once

// Where an access goes, and the costs that follow from that at every level.

#include "peripherals/device/device.hpp"
#include "sim/engine/source/compiler/charge/routine.hpp"

namespace llvm {
class MemIntrinsic;
}

namespace boardless::compiler {

/// base + offset + the sum of index * size.
struct Address {
    enum class Space {
        Near,     ///< A register or a scalar global, which an instruction can name.
        Far,      ///< A global array or struct, or a constant. Only a word `mov` can name it.
        Frame,    ///< A local.
        Pointer,  ///< Known only at run time.
    };
    struct Index {
        const llvm::Value* value;
        uint64_t size;
    };

    Space space = Space::Pointer;
    const llvm::Value* base = nullptr;
    int64_t offset = 0;
    llvm::SmallVector<Index, 2> indexes;

    bool is_global() const { return space == Space::Near || space == Space::Far; }
    bool is_fixed_near() const { return space == Space::Near && indexes.empty(); }
};

Address address_of(const llvm::Value* pointer, const llvm::DataLayout& layout);
/// The address that a load or a store accesses.
Address address_of(const llvm::Instruction& access);
/// What one GEP adds to its pointer operand.
Address step_of(const llvm::GetElementPtrInst& element);
/// Whether the use is as the address of a load or a store.
bool is_accessed_through(const llvm::Use& use);
/// The value that a load or a store moves.
const llvm::Value* moved_value(const llvm::Instruction& access);

/// A constant lies in flash and is read through PSV. Where a pointer leads is asked at run time.
void charge_psv_wait(llvm::LoadInst& load, const CoreInfo& core);

/// Struct copies and the initialisers of local arrays.
void charge_block_move(llvm::MemIntrinsic& move, int level);

}  // namespace boardless::compiler
