#pragma once

#include <clang/Lex/Preprocessor.h>

#include "peripherals/device/device.hpp"

namespace boardless::compiler {

/// xc.h has three macros for each field of each register, such as _T1CON_TON_MASK. Reading all ten thousand would add a
/// third to a small file's time, so this defines only those whose names occur, from the place where xc.h would.
std::unique_ptr<clang::PPCallbacks> make_field_macros(clang::Preprocessor& preprocessor, const Device& device);

}  // namespace boardless::compiler
