#include "sim/session/project/binary_choice.hpp"

#include "sim/program/linked/linked_file.hpp"
#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"
#include "sim/support/names.hpp"

namespace boardless {

namespace fs = std::filesystem;

fs::file_time_type saved_at(const fs::path& file) {
    std::error_code ignored;
    return fs::last_write_time(file, ignored);
}

void add_files_of(const BuildRequest& build, std::set<fs::path>& files) {
    std::set<fs::path> folders(build.include_folders.begin(), build.include_folders.end());
    for (const fs::path& source : build.sources) {
        files.insert(source);
        folders.insert(source.parent_path());
    }
    for (const fs::path& folder : folders) {
        std::error_code ignored;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
            if (to_lower(entry.path().extension().string()) == ".h") {
                files.insert(entry.path());
            }
        }
    }
    for (const BuildRequest& library : build.libraries) {
        add_files_of(library, files);
    }
}

fs::path find_binary(const fs::path& given, const std::optional<std::string>& configuration) {
    std::error_code ignored;
    if (!fs::exists(given, ignored)) {
        throw InputError(given, 0, "there is no such file or folder; name an .elf, a .hex or an MPLAB X folder");
    }
    if (!fs::is_directory(given, ignored)) {
        return given;
    }
    const fs::path builds = configuration ? given / "dist" / *configuration : given / "dist";
    std::set<std::pair<fs::file_time_type, fs::path>> found;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(builds, ignored)) {
        if (is_linked_file(entry.path())) {
            const fs::path elf = fs::path(entry.path()).replace_extension(".elf");
            found.emplace(saved_at(entry.path()), fs::exists(elf, ignored) ? elf : entry.path());
        }
    }
    if (found.empty()) {
        throw InputError(builds, 0,
                         "there is no .elf or .hex here; build the project in MPLAB X, or name the file itself");
    }
    return found.rbegin()->second;
}

}  // namespace boardless
