#pragma once

#include <filesystem>
#include <string_view>

#include "sim/support/installation.hpp"

namespace boardless::compiler {

/// Where sim/engine/source/sdk's files lie once they are built.
struct SdkLayout {
    bool holds(std::string_view file) const { return file.starts_with(root.string() + '/'); }
    bool is_generated(std::string_view file) const { return file.starts_with(chip_headers.string() + '/'); }

    std::filesystem::path root = share_folder() / "sdk";
    std::filesystem::path flags = root / "xc16.cfg";
    std::filesystem::path standard_headers = root / "include";
    std::filesystem::path legacy_headers = root / "legacy";
    std::filesystem::path library = root / "libc";
    /// Only the front end sees this folder. Its files are generated from the chip's tables, in memory.
    std::filesystem::path chip_headers = root / "chip";
};

}  // namespace boardless::compiler
