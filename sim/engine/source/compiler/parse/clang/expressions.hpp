#pragma once

#include <clang/AST/Decl.h>

#include <vector>

namespace boardless::compiler {

/// Rewrites the expressions of a function's body for which Clang's code would not compute what XC16's does.
void adapt_expressions(clang::FunctionDecl& function);

/// Of a function's definition, for coverage: its heading, its end, and each line that computes or jumps.
std::vector<int> lines_with_code(const clang::FunctionDecl& function);

}  // namespace boardless::compiler
