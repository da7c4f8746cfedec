#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "sim/module/firmware.hpp"

namespace boardless {

/// Compiled modules on disk. Files are renamed into place and checked against their digests when read, so runs may
/// share the folder, and a damaged entry is only a miss.
class ModuleCache {
public:
    ModuleCache(std::filesystem::path folder, std::uintmax_t size_limit);

    const std::filesystem::path& folder() const { return folder_; }

    /// Null if there is no entry, or it is damaged, or one of its inputs has changed.
    std::shared_ptr<const Firmware> find(const std::string& key) const;
    /// Keeps a module that was compiled from its inputs as they were at `started`, and drops the entries that were
    /// used longest ago until the folder is within its limit.
    std::shared_ptr<const Firmware> store(const std::string& key, Manifest manifest, const std::string& library,
                                          std::filesystem::file_time_type started) const;

private:
    std::filesystem::path entry_path(const std::string& key) const { return folder_ / (key + ".entry"); }
    /// Named by content, because the loader takes an equal path for a library that it has already loaded.
    std::filesystem::path library_path(const std::string& digest) const { return folder_ / (digest + ".so"); }
    void trim() const;

    std::filesystem::path folder_;
    std::uintmax_t size_limit_;
};

}  // namespace boardless
