#pragma once

#include <filesystem>

namespace boardless {

/// The folder that holds bin/, libexec/ and share/: the one given to set_installation_root(), else the nearest one
/// above the running program that has share/boardless.
std::filesystem::path installation_root();
/// For a program that lives outside the installation, such as a user's test executable.
void set_installation_root(const std::filesystem::path& root);

inline std::filesystem::path share_folder() {
    return installation_root() / "share/boardless";
}
inline std::filesystem::path libexec_folder() {
    return installation_root() / "libexec/boardless";
}

/// $BOARDLESS_CACHE, else boardless/ in the user's cache folder. It is made if it is missing.
std::filesystem::path cache_folder();

}  // namespace boardless
