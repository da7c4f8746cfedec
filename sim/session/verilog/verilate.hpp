#pragma once

#include <memory>

#include "peripherals/core/part_type.hpp"
#include "sim/support/cache/shared_library.hpp"

namespace boardless {

/// The part's sources as a loaded shared object that keeps to design_abi.hpp. It shares the firmware's cache.
/// An error in the sources throws InputError at their line.
std::shared_ptr<const SharedLibrary> verilate(const PartSetup& setup);

}  // namespace boardless
