#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "peripherals/device/device.hpp"
#include "sim/engine/source/compiler/parse/messages.hpp"
#include "sim/engine/source/compiler/piece_cache.hpp"
#include "sim/engine/source/module/build_request.hpp"

namespace boardless::compiler {

struct FrontEndResult {
    std::vector<std::string> bitcode;  ///< One for each C file, in the request's order.
    Messages warnings;
    Messages config_pragmas;  ///< The text of each is what followed `#pragma config`.
    std::set<std::string> inputs;
};

bool is_assembly_file(const std::filesystem::path& source);

/// Runs clang over the C files. One that fails for something that XC16 accepts is compiled again with a workaround.
/// Other errors throw InputError. With `keeps_unused`, the bitcode also has the static functions that nothing calls.
FrontEndResult run_front_end(const BuildRequest& request, const Device& device, Inputs& inputs,
                             bool keeps_unused = false);

}  // namespace boardless::compiler
