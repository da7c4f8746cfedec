#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sim/engine/source/compiler/parse/front_end.hpp"

namespace boardless::compiler {

/// Flags with which a plain Clang, such as clangd, reads the firmware. Writes the headers that it needs into `headers`.
std::vector<std::string> prepare_editor_view(const BuildRequest& request, const Device& device,
                                             const FrontEnd& front_end, const std::filesystem::path& headers);

}  // namespace boardless::compiler
