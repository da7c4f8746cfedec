#pragma once

#include "sim/engine/binary/isa/instruction.hpp"

namespace boardless::isa {

/// If it neither branches, skips, stalls nor reads flash.
unsigned base_cycles(const Instruction& instruction, const CoreInfo& core);
/// What a branch adds when it is taken.
unsigned branch_cycles(const Instruction& instruction, const CoreInfo& core);
/// What reading flash through the window adds, outside a REPEAT.
unsigned window_cycles(const Instruction& instruction, const CoreInfo& core);
/// One if `next` reads through a pointer that `first` has only just written.
unsigned stall_cycles(const Instruction& first, const Instruction& next);

}  // namespace boardless::isa
