#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <string>

#include "sim/support/cache/input_log.hpp"

namespace boardless {

/// Notices a change to anything that was read or looked for while it exists, by this process or by a fork of it.
/// Each input is compared with what its reader saw, so a save during a build counts too.
class FileWatch {
public:
    /// Call it before loading again. What has changed so far no longer counts.
    void begin_build();
    /// Cheap to call often: it looks at the files only now and then.
    bool has_changed();
    /// No file has been read, so no save could help.
    bool is_empty();

private:
    using Clock = std::chrono::steady_clock;

    /// A save that leaves the same bytes starts the run again too.
    bool was_saved_again();

    InputLog log_;
    Inputs inputs_;
    std::map<std::string, std::filesystem::file_time_type> save_times_;
    Clock::time_point next_look_;
};

}  // namespace boardless
