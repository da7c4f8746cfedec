#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "sim/support/cache/inputs.hpp"
#include "sim/support/cache/shared_library.hpp"

namespace boardless {

/// Compiled modules on disk. Files are renamed into place and checked against their digests when read, so runs may
/// share the folder, and a damaged entry is only a miss.
class ModuleCache {
public:
    /// Works in the empty folder `work`, writes the shared object `library`, and returns a description: any bytes,
    /// which are kept with the module. All that it reads goes into `inputs`, even if it then throws.
    using Builder = std::function<std::string(const std::filesystem::path& work, const std::filesystem::path& library,
                                              Inputs& inputs)>;

    struct Module {
        std::shared_ptr<const SharedLibrary> library;
        std::string description;
        Inputs inputs;
    };

    /// A part of a module, such as one file's object code, which outlives an edit elsewhere.
    struct Piece {
        std::string bytes;
        Inputs inputs;
    };

    static ModuleCache of_user();
    /// For a builder in another process, which is told the folder.
    static ModuleCache in(const std::filesystem::path& folder) { return {folder, UINTMAX_MAX}; }
    const std::filesystem::path& folder() const { return folder_; }

    // A `recipe` is all that decides the result, besides its inputs.

    /// The inputs also go to the InputLog.
    Module find_or_build(const std::string& recipe, const Builder& build) const;
    /// Nothing if there is no entry, or it is damaged, or its inputs have changed.
    std::optional<Piece> find_piece(const std::string& recipe) const;
    void keep_piece(const std::string& recipe, const Piece& piece) const;

private:
    ModuleCache(std::filesystem::path folder, std::uintmax_t size_limit);

    std::optional<Module> find_module(const std::string& recipe) const;
    Module build_module(const std::string& recipe, const Builder& build) const;
    /// Drops the files that were used longest ago until the folder is within its limit.
    void trim() const;

    std::filesystem::path entry_path(const std::string& recipe) const;
    /// Named by content, because the loader takes an equal path for a library that it has already loaded.
    std::filesystem::path library_path(const std::string& digest) const { return folder_ / (digest + ".so"); }

    std::filesystem::path folder_;
    std::uintmax_t size_limit_;
};

}  // namespace boardless
