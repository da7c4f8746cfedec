#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>

#include "sim/engine/source/module/build_request.hpp"

namespace boardless {

/// `given` itself, or for an MPLAB X folder the newest build in its dist/: the .elf, where there is also a .hex.
/// Throws InputError.
std::filesystem::path find_binary(const std::filesystem::path& given, const std::optional<std::string>& configuration);

/// A file that is missing counts as older than any other.
std::filesystem::file_time_type saved_at(const std::filesystem::path& file);

/// Adds the sources, and the headers beside them and in the include folders.
void add_files_of(const BuildRequest& build, std::set<std::filesystem::path>& files);

}  // namespace boardless
