#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace boardless {

/// With forward slashes.
std::string portable_path(std::string_view written);

/// Finds `written` from `folder` as Windows would: either slash separates, and letter case does not matter, though
/// the exact spelling is preferred.
std::optional<std::filesystem::path> find_ignoring_case(const std::filesystem::path& folder, std::string_view written);

/// For a path from another machine, such as C:\Users\kim\game\lcd.h: its longest tail that exists below `folder`.
std::optional<std::filesystem::path> find_by_tail(const std::filesystem::path& folder, std::string_view written);

/// Whether it starts with a slash or a drive letter.
bool is_rooted(std::string_view written);

}  // namespace boardless
