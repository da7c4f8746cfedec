#include "sim/support/windows_paths.hpp"

#include <algorithm>

#include "sim/support/names.hpp"

namespace boardless {

namespace fs = std::filesystem;

namespace {

std::optional<fs::path> find_entry(const fs::path& folder, const fs::path& name) {
    std::error_code error;
    if (fs::exists(folder / name, error)) {
        return folder / name;
    }
    // The least of several matches, so that the order of the folder's entries does not matter.
    std::optional<fs::path> found;
    const std::string wanted = to_lower(name.string());
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        if (to_lower(entry.path().filename().string()) == wanted && (!found || entry.path() < *found)) {
            found = entry.path();
        }
    }
    return found;
}

}  // namespace

std::string portable_path(std::string_view written) {
    std::string text(written);
    std::ranges::replace(text, '\\', '/');
    return text;
}

bool is_rooted(std::string_view written) {
    return written.starts_with('/') || written.starts_with('\\') || (written.size() > 1 && written[1] == ':');
}

std::optional<fs::path> find_ignoring_case(const fs::path& folder, std::string_view written) {
    std::optional<fs::path> place = folder;
    for (const fs::path& name : fs::path(portable_path(written)).lexically_normal()) {
        if (name.empty() || name == ".") {
            continue;
        }
        place = find_entry(*place, name);
        if (!place) {
            return std::nullopt;
        }
        if (name == "..") {
            place = fs::canonical(*place);
        }
    }
    return place;
}

std::optional<fs::path> find_by_tail(const fs::path& folder, std::string_view written) {
    const std::string text = portable_path(written);
    for (std::size_t slash = text.find('/'); slash != std::string::npos; slash = text.find('/', slash + 1)) {
        const std::string tail = text.substr(slash + 1);
        if (!tail.empty() && !is_rooted(tail)) {
            if (auto found = find_ignoring_case(folder, tail)) {
                return found;
            }
        }
    }
    return std::nullopt;
}

}  // namespace boardless
