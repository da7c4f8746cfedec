#include "sim/support/installation.hpp"

#include <unistd.h>

#include <cstdlib>
#include <vector>

#include "sim/support/files.hpp"
#include "sim/support/input_error.hpp"

namespace boardless {

namespace fs = std::filesystem;

namespace {

fs::path& chosen_root() {
    static fs::path root;
    return root;
}

fs::path find_root() {
    const fs::path program = fs::read_symlink("/proc/self/exe");
    for (fs::path folder = program; folder != folder.root_path();) {
        folder = folder.parent_path();
        if (fs::is_directory(folder / "share/boardless")) {
            return folder;
        }
    }
    throw InputError(program, 0, "share/boardless is missing beside this program; move the installation as a whole");
}

}  // namespace

fs::path installation_root() {
    if (chosen_root().empty()) {
        chosen_root() = find_root();
    }
    return chosen_root();
}

void set_installation_root(const fs::path& root) {
    chosen_root() = root;
}

fs::path cache_folder() {
    for (const auto& [variable, below] :
         {std::pair{"BOARDLESS_CACHE", "."}, {"XDG_CACHE_HOME", "boardless"}, {"HOME", ".cache/boardless"}}) {
        const char* base = std::getenv(variable);
        if (base != nullptr && *base != '\0') {
            fs::path folder = fs::absolute(fs::path(base) / below).lexically_normal();
            std::error_code ignored;
            fs::create_directories(folder, ignored);
            if (access(folder.c_str(), W_OK | X_OK) == 0) {
                return folder;
            }
        }
    }
    // With nowhere to keep a cache, every run compiles afresh.
    static const TemporaryFolder for_this_run;
    return for_this_run.path();
}

}  // namespace boardless
