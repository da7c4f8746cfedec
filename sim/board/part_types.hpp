#pragma once

#include <vector>

#include "peripherals/core/part_type.hpp"

namespace boardless {

/// With `rtl`, the parts that have a Verilated twin are made with it.
std::vector<PartType> make_part_types(bool rtl);

}  // namespace boardless
