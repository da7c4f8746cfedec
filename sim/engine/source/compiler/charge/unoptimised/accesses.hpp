#pragma once

// How unoptimised code reaches memory.

#include "sim/engine/source/compiler/charge/memory.hpp"

namespace boardless::compiler {

/// A byte global moves in one cycle only through w0. Otherwise it takes `mov #address` and a stall as well.
inline constexpr unsigned kByteBesideW0 = 1 + kStall;

/// Whether the value is a load of a byte global.
bool is_local_variable(const llvm::Value* value);
bool is_byte_global(const llvm::Instruction& access);
/// Whether a byte global must be loaded into another register than w0.
bool is_kept_out_of_w0(const llvm::LoadInst& load);

/// The cycles of putting an address in a register.
unsigned address_cycles(const Address& address);
/// The cycles of addressing and moving the datum of `access`, without those of computing its indexes.
unsigned access_cycles(const llvm::Instruction& access, bool reading);
/// The cycles of evaluating `value` once more.
unsigned repeat_cycles(const llvm::Value* value);

}  // namespace boardless::compiler
