#pragma once

// The cost model's published error. Free of LLVM, so that reports can quote it.

#include <array>

namespace boardless {

/// Distance from XC16's cycle counts, in percent, over the programs that the model was not tuned on.
struct ModelError {
    double mean_percent;
    double worst_percent;
};

/// By optimisation level. docs/accuracy.md gives the method.
inline constexpr std::array<ModelError, 3> kModelError{{{3, 10}, {6, 18}, {8, 25}}};

}  // namespace boardless
