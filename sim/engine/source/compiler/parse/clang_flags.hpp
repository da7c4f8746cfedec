#pragma once

#include <string>
#include <vector>

#include "peripherals/device/device.hpp"
#include "sim/engine/source/module/build_request.hpp"

namespace boardless::compiler {

/// For Clang's driver: the command that compiles any one of the request's files, but for its name.
std::vector<std::string> clang_command(const BuildRequest& request, const Device& device);

/// Whether the warning that clang names so, as in "format", is one that only `-Wall` would give.
bool is_suspicion(std::string_view flag);

}  // namespace boardless::compiler
