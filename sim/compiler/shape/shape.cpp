#include "sim/compiler/shape/shape.hpp"

namespace boardless::compiler {

// Every level keeps the shape of -O0 so far.
void shape(llvm::Module& /*unit*/, int /*level*/) {}

}  // namespace boardless::compiler
