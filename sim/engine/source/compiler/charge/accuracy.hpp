#pragma once

#include <array>

#include "sim/program/optimisation_level.hpp"
#include "sim/program/program.hpp"

namespace boardless::compiler {

/// The cost model's error on 38 programs that no rule was written for, by optimisation level.
/// docs/accuracy.md gives the method.
inline constexpr std::array<CostModel, 4> kCostModels{
    {{0, 2.4, 14.0}, {1, 6.0, 20.4}, {2, 7.3, 26.4}, {kSizeLevel, 4.9, 27.4}}};

}  // namespace boardless::compiler
