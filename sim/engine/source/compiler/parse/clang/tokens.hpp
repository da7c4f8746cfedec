#pragma once

#include <clang/Lex/Preprocessor.h>

#include <vector>

#include "sim/engine/source/compiler/parse/clang/reporter.hpp"
#include "sim/engine/source/compiler/parse/unit.hpp"

namespace boardless::compiler {

/// Preprocesses the whole unit, and gives its tokens with XC16's syntax put in a form that Clang's parser takes:
/// attributes, pragmas, the operands of inline assembly and more. The unit gets what `#pragma config` says.
std::vector<clang::Token> preprocess(clang::Preprocessor& preprocessor, Reporter& reporter, Unit& unit);

}  // namespace boardless::compiler
